"""The OpenID Connect code flow. mozilla-django-oidc starts it. It has no discovery, no say in TLS and one way to send
the secret, and checks neither issuer nor audience, so the rest is here. Only imported where the extra is installed."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import parse_qsl, quote

import jwt
import requests
from django.http import HttpRequest, HttpResponse
from mozilla_django_oidc.views import OIDCAuthenticationRequestView
from pydantic import BaseModel, ValidationError

from queueconf.integrations.tls import OwnCaAdapter
from queueconf.web.apps.accounts.identity import Identity
from queueconf.web.apps.signin import claims, id_token
from queueconf.web.apps.signin.environment import OidcProvider, is_safe_address
from queueconf.web.apps.signin.failures import ProviderFault, error_code
from queueconf.web.apps.signin.log import logger
from queueconf.web.common.refusals import Refused

TIMEOUT_SECONDS = 10
# The ways to send the client's secret. The first is the specification's default.
BASIC, POST = "client_secret_basic", "client_secret_post"
_UNKNOWN_CLIENT = ("invalid_client", "unauthorized_client")


class Metadata(BaseModel):
    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str
    userinfo_endpoint: str | None = None
    token_endpoint_auth_methods_supported: list[str] = []


class Tokens(BaseModel):
    id_token: str
    access_token: str


def begin(request: HttpRequest, provider: OidcProvider, callback: str) -> HttpResponse:
    """Keeps a state, a nonce and a PKCE verifier in the session, and sends the browser to the provider."""
    endpoint, _, query = _discover(provider).authorization_endpoint.partition("?")
    options = {
        "OIDC_OP_AUTHORIZATION_ENDPOINT": endpoint,
        "OIDC_AUTHENTICATION_CALLBACK_URL": "oidc-callback",
        "OIDC_AUTH_REQUEST_EXTRA_PARAMS": dict(parse_qsl(query)) | {"redirect_uri": callback},
        "OIDC_RP_CLIENT_ID": provider.client_id,
        "OIDC_RP_SCOPES": provider.scopes,
        "OIDC_USE_PKCE": True,
    }
    response: HttpResponse = _Start(options).get(request)
    return response


def finish(request: HttpRequest, provider: OidcProvider, callback: str) -> Identity:
    started = request.session.get("oidc_states", {}).pop(request.GET.get("state"), None)
    if started:
        request.session.save()  # A state works once, whatever happens next.
    if "error" in request.GET:
        raise Refused(f"The sign-in provider did not let you in. It said: {error_code(request.GET['error'])}.")
    if not started or not request.GET.get("code"):
        raise Refused(
            "This sign-in was not started in this browser, or is over already. Start again. "
            "If that does not help, allow cookies, and check that QUEUECONF_URL is the address that you opened."
        )
    client = _Client(provider, _discover(provider))
    tokens = client.redeem(request.GET["code"], started["code_verifier"], callback)
    said = client.verify_token(tokens.id_token)
    id_token.check(said, provider, started["nonce"])
    if client.metadata.userinfo_endpoint and not claims.are_complete(said, provider):
        said = client.user_info(client.metadata.userinfo_endpoint, tokens, said) | said
    return claims.identity(said, provider)


class _Start(OIDCAuthenticationRequestView):  # type: ignore[misc]
    """The library reads Django's settings, but the endpoints are known only once the provider has been asked."""

    def __init__(self, options: dict[str, Any]) -> None:
        self._options = options
        super().__init__()

    def get_settings(self, name: str, *default: Any) -> Any:
        return self._options.get(name, *default)


class _Client:
    def __init__(self, provider: OidcProvider, metadata: Metadata) -> None:
        self.provider, self.metadata = provider, metadata

    def redeem(self, code: str, verifier: str, callback: str) -> Tokens:
        """The metadata says which methods the provider has, but not which one this client was registered with."""
        form = {"grant_type": "authorization_code", "code": code, "code_verifier": verifier, "redirect_uri": callback}
        offered = self.metadata.token_endpoint_auth_methods_supported
        with _asking("tokens"):
            for method in [each for each in (BASIC, POST) if each in offered] or [BASIC]:
                response = self._ask_for_tokens(form, method)
                if response.status_code != 401 and _error_in(response) not in _UNKNOWN_CLIENT:
                    break
            response.raise_for_status()
            return Tokens.model_validate(response.json())

    def _ask_for_tokens(self, form: dict[str, str], method: str) -> requests.Response:
        name, secret = self.provider.client_id, self.provider.client_secret
        form, basic = form | {"client_id": name}, None
        if method == BASIC:
            basic = quote(name, safe=""), quote(secret, safe="")  # RFC 6749, 2.3.1
        else:
            form["client_secret"] = secret
        return _request("POST", self.metadata.token_endpoint, self.provider, data=form, auth=basic)

    def verify_token(self, token: str) -> dict[str, Any]:
        with _asking("its keys"):
            keys = jwt.PyJWKSet.from_dict(_get(self.metadata.jwks_uri, self.provider))
        return id_token.decode(token, keys, self.provider)

    def user_info(self, endpoint: str, tokens: Tokens, said: dict[str, Any]) -> dict[str, Any]:
        """`said` is what the ID token holds."""
        with _asking("the user's details"):
            bearer = {"Authorization": f"Bearer {tokens.access_token}"}
            response = _request("GET", endpoint, self.provider, headers=bearer)
            # ADFS and Entra ID refuse an access token that was issued for another resource.
            if response.status_code in (401, 403) and claims.are_enough(said, self.provider):
                logger.warning("The sign-in provider refused its user info, so only the ID token counts.")
                return {}
            response.raise_for_status()
            is_signed = response.headers.get("Content-Type", "").lower().startswith("application/jwt")
            info = self.verify_token(response.text) if is_signed else response.json()
        if not isinstance(info, dict) or info.get("sub") != said["sub"]:
            raise ProviderFault("The details that it gave are not those of the user in its token.")
        return info


def _discover(provider: OidcProvider) -> Metadata:
    with _asking("its configuration"):
        address = f"{provider.issuer.rstrip('/')}/.well-known/openid-configuration"
        found = Metadata.model_validate(_get(address, provider))
    if found.issuer != provider.issuer:
        raise ProviderFault(f"It calls itself {found.issuer}, but QUEUECONF_OIDC_ISSUER is {provider.issuer}.")
    for endpoint in (found.authorization_endpoint, found.token_endpoint, found.jwks_uri, found.userinfo_endpoint):
        if endpoint is not None and not is_safe_address(endpoint):
            raise ProviderFault(f"Its configuration names {endpoint}, which is no https address.")
    return found


def _request(method: str, address: str, provider: OidcProvider, **options: Any) -> requests.Response:
    with requests.Session() as session:
        if provider.ca_bundle:
            session.mount("https://", OwnCaAdapter())
        return session.request(method, address, timeout=TIMEOUT_SECONDS, verify=provider.ca_bundle or True, **options)


def _get(address: str, provider: OidcProvider) -> dict[str, Any]:
    response = _request("GET", address, provider)
    response.raise_for_status()
    found = response.json()
    return found if isinstance(found, dict) else {}


@contextmanager
def _asking(what: str) -> Iterator[None]:
    """In our own words, since those of the libraries quote replies, which may hold codes and tokens."""
    try:
        yield
    except (requests.RequestException, ValidationError, jwt.PyJWTError) as error:
        raise ProviderFault(f"When it was asked for {what}, {_outcome(error)}.") from None


def _outcome(error: Exception) -> str:
    match error:
        case requests.exceptions.SSLError():
            return "the TLS handshake failed. If its certificate is from your own CA, set QUEUECONF_OIDC_CA_BUNDLE"
        case requests.Timeout():
            return f"it did not answer in {TIMEOUT_SECONDS} seconds"
        case requests.ConnectionError():
            return "it could not be reached"
        case requests.HTTPError(response=requests.Response() as response):
            return f"it answered {response.status_code}{_reason(response)}"
        case ValidationError() if places := [str(each["loc"][0]) for each in error.errors() if each["loc"]]:
            return f"its answer had no usable {', '.join(places)}"
    return "its answer could not be read"


def _reason(response: requests.Response) -> str:
    code = _error_in(response)
    if code in _UNKNOWN_CLIENT:
        return f", {code}. Check QUEUECONF_OIDC_CLIENT_ID and QUEUECONF_OIDC_CLIENT_SECRET"
    return f", {code}" if code else ""


def _error_in(response: requests.Response) -> str:
    try:
        return error_code(response.json()["error"])
    except (ValueError, LookupError, TypeError):
        return ""
