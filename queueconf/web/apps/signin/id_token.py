"""The checks of OpenID Connect Core, 3.1.3.7."""

from typing import Any

import jwt

from queueconf.web.apps.signin.environment import OidcProvider
from queueconf.web.apps.signin.failures import ProviderFault

# None with a shared secret, and not "none".
ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"]
CLOCK_SKEW_SECONDS = 60
FAULTS: dict[type[Exception], str] = {
    jwt.ExpiredSignatureError: "has expired. Check the clocks of both servers",
    jwt.ImmatureSignatureError: "is not valid yet. Check the clocks of both servers",
    jwt.InvalidAudienceError: "is for another audience",
    jwt.InvalidIssuerError: "is from another issuer",
    jwt.InvalidSignatureError: "has a wrong signature",
}


def decode(token: str, keys: jwt.PyJWKSet, provider: OidcProvider) -> dict[str, Any]:
    try:
        return jwt.decode(
            token,
            _key_of(token, keys),
            ALGORITHMS,
            issuer=provider.issuer,
            audience=provider.client_id,
            leeway=CLOCK_SKEW_SECONDS,
        )
    except jwt.MissingRequiredClaimError as error:
        raise ProviderFault(f"Its token has no “{error.claim}”.") from None
    except jwt.PyJWTError as error:
        raise ProviderFault(f"Its token {FAULTS.get(type(error), 'cannot be read')}.") from None


def check(claims: dict[str, Any], provider: OidcProvider, nonce: str) -> None:
    """What an ID token must have beyond any other signed reply."""
    for name in ("sub", "exp", "iat"):
        if not claims.get(name):
            raise ProviderFault(f"Its token has no “{name}”.")
    if claims.get("nonce") != nonce:
        raise ProviderFault("Its token has the nonce of another sign-in, or none.")
    if claims.get("azp", provider.client_id) != provider.client_id:
        raise ProviderFault("Its token was issued to another client.")


def _key_of(token: str, keys: jwt.PyJWKSet) -> jwt.PyJWK:
    header = jwt.get_unverified_header(token)
    if header.get("alg") not in ALGORITHMS:
        raise ProviderFault("Its token is not signed with a public key. Have it use RS256.")
    for key in keys.keys:
        # A provider with one key need not name it.
        is_named = header.get("kid", key.key_id) == key.key_id
        if is_named and key.algorithm_name == header["alg"] and key.public_key_use != "enc":
            return key
    raise ProviderFault("Its token is signed with a key that it does not publish.")
