"""Runs the OpenID Connect authorization code flow. It is imported only where the `oidc` extra is installed.

mozilla-django-oidc starts the flow. The rest is here, because that library has no discovery, cannot use a site's own
CA, has only one way to send the client's secret, and checks neither issuer nor audience.
"""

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
from queueconf.web.apps.signin.reporting import ProviderError, error_code, logger
from queueconf.web.common.refusals import Refused

TIMEOUT_SECONDS = 10
# The ways to send the client's secret. The first is the specification's default.
BASIC, POST = "client_secret_basic", "client_secret_post"
_UNKNOWN_CLIENT = ("invalid_client", "unauthorized_client")


class ProviderMetadata(BaseModel):
    """The parts of the provider's discovery document that are used."""

    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str
    userinfo_endpoint: str | None = None
    token_endpoint_auth_methods_supported: list[str] = []


class TokenResponse(BaseModel):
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
    response: HttpResponse = _AuthorizationView(options).get(request)
    return response


def finish(request: HttpRequest, provider: OidcProvider, callback: str) -> Identity:
    """Handles the browser's return from the provider: redeems the code, verifies the token, and returns who it is."""
    state = request.session.get("oidc_states", {}).pop(request.GET.get("state"), None)
    if state:
        request.session.save()  # A state works once, whatever happens next.
    if "error" in request.GET:
        raise Refused(f"The sign-in provider did not let you in. It said: {error_code(request.GET['error'])}.")
    if not state or not request.GET.get("code"):
        raise Refused(
            "This sign-in was not started in this browser, or is over already. Start again. "
            "If that does not help, allow cookies, and check that QUEUECONF_URL is the address that you opened."
        )
    client = _ProviderClient(provider, _discover(provider))
    tokens = client.redeem(request.GET["code"], state["code_verifier"], callback)
    id_claims = client.verify_token(tokens.id_token)
    id_token.check(id_claims, provider, state["nonce"])
    if client.metadata.userinfo_endpoint and not claims.are_complete(id_claims, provider):
        id_claims = client.user_info(client.metadata.userinfo_endpoint, tokens, id_claims) | id_claims
    return claims.identity_from_claims(id_claims, provider)


class _AuthorizationView(OIDCAuthenticationRequestView):  # type: ignore[misc]
    """Gives the library its options directly, not in Django's settings, since the endpoints come from discovery."""

    def __init__(self, options: dict[str, Any]) -> None:
        self._options = options
        super().__init__()

    def get_settings(self, name: str, *default: Any) -> Any:
        return self._options.get(name, *default)


class _ProviderClient:
    def __init__(self, provider: OidcProvider, metadata: ProviderMetadata) -> None:
        self.provider, self.metadata = provider, metadata

    def redeem(self, code: str, verifier: str, callback: str) -> TokenResponse:
        """Exchanges the code for tokens.

        It tries each supported way to send the secret, since the metadata does not say which one this client must use.
        """
        form = {"grant_type": "authorization_code", "code": code, "code_verifier": verifier, "redirect_uri": callback}
        supported = self.metadata.token_endpoint_auth_methods_supported
        methods = [method for method in (BASIC, POST) if method in supported] or [BASIC]
        with _translating_errors("tokens"):
            for method in methods:
                response = self._ask_for_tokens(form, method)
                if response.status_code != 401 and _error_code_of(response) not in _UNKNOWN_CLIENT:
                    break
            response.raise_for_status()
            return TokenResponse.model_validate(response.json())

    def _ask_for_tokens(self, form: dict[str, str], method: str) -> requests.Response:
        name, secret = self.provider.client_id, self.provider.client_secret
        form, basic = form | {"client_id": name}, None
        if method == BASIC:
            basic = quote(name, safe=""), quote(secret, safe="")  # RFC 6749, 2.3.1
        else:
            form["client_secret"] = secret
        return _request("POST", self.metadata.token_endpoint, self.provider, data=form, auth=basic)

    def verify_token(self, token: str) -> dict[str, Any]:
        with _translating_errors("its keys"):
            keys = jwt.PyJWKSet.from_dict(_get(self.metadata.jwks_uri, self.provider))
        return id_token.decode(token, keys, self.provider)

    def user_info(self, endpoint: str, tokens: TokenResponse, id_claims: dict[str, Any]) -> dict[str, Any]:
        """Fetches the claims from the user info endpoint. Returns {} if it refuses and the ID token is enough."""
        with _translating_errors("the user's details"):
            bearer = {"Authorization": f"Bearer {tokens.access_token}"}
            response = _request("GET", endpoint, self.provider, headers=bearer)
            # ADFS and Entra ID refuse an access token that was issued for another resource.
            if response.status_code in (401, 403) and claims.are_enough(id_claims, self.provider):
                logger.warning("The sign-in provider refused its user info, so only the ID token counts.")
                return {}
            response.raise_for_status()
            is_signed = response.headers.get("Content-Type", "").lower().startswith("application/jwt")
            info = self.verify_token(response.text) if is_signed else response.json()
        if not isinstance(info, dict) or info.get("sub") != id_claims["sub"]:
            raise ProviderError("The details that it gave are not those of the user in its token.")
        return info


def _discover(provider: OidcProvider) -> ProviderMetadata:
    with _translating_errors("its configuration"):
        address = f"{provider.issuer.rstrip('/')}/.well-known/openid-configuration"
        found = ProviderMetadata.model_validate(_get(address, provider))
    if found.issuer != provider.issuer:
        raise ProviderError(f"It calls itself {found.issuer}, but QUEUECONF_OIDC_ISSUER is {provider.issuer}.")
    for endpoint in (found.authorization_endpoint, found.token_endpoint, found.jwks_uri, found.userinfo_endpoint):
        if endpoint is not None and not is_safe_address(endpoint):
            raise ProviderError(f"Its configuration names {endpoint}, which is no https address.")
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
def _translating_errors(what: str) -> Iterator[None]:
    """Raises a ProviderError in our own words, since the libraries' errors quote replies, which may hold tokens."""
    try:
        yield
    except (requests.RequestException, ValidationError, jwt.PyJWTError) as error:
        raise ProviderError(f"When it was asked for {what}, {_describe_failure(error)}.") from None


def _describe_failure(error: Exception) -> str:
    match error:
        case requests.exceptions.SSLError():
            return "the TLS handshake failed. If its certificate is from your own CA, set QUEUECONF_OIDC_CA_BUNDLE"
        case requests.Timeout():
            return f"it did not answer in {TIMEOUT_SECONDS} seconds"
        case requests.ConnectionError():
            return "it could not be reached"
        case requests.HTTPError(response=requests.Response() as response):
            code = _error_code_of(response)
            answer = f"it answered {response.status_code}, {code}" if code else f"it answered {response.status_code}"
            if code in _UNKNOWN_CLIENT:
                answer += ". Check QUEUECONF_OIDC_CLIENT_ID and QUEUECONF_OIDC_CLIENT_SECRET"
            return answer
        case ValidationError() if places := [str(problem["loc"][0]) for problem in error.errors() if problem["loc"]]:
            return f"its answer had no usable {', '.join(places)}"
    return "its answer could not be read"


def _error_code_of(response: requests.Response) -> str:
    try:
        return error_code(response.json()["error"])
    except (ValueError, LookupError, TypeError):
        return ""
