"""Verifies an ID token, as OpenID Connect Core, section 3.1.3.7, requires."""

from typing import Any

import jwt

from queueconf.web.apps.signin.environment import OidcProvider
from queueconf.web.apps.signin.reporting import ProviderError

# Only public-key algorithms: not those with a shared secret, and not "none".
ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"]
CLOCK_SKEW_SECONDS = 60
ERROR_CLAUSES: dict[type[Exception], str] = {
    jwt.ExpiredSignatureError: "has expired. Check the clocks of both servers",
    jwt.ImmatureSignatureError: "is not valid yet. Check the clocks of both servers",
    jwt.InvalidAudienceError: "is for another audience",
    jwt.InvalidIssuerError: "is from another issuer",
    jwt.InvalidSignatureError: "has a wrong signature",
}


def decode(token: str, keys: jwt.PyJWKSet, provider: OidcProvider) -> dict[str, Any]:
    """Returns the claims of a signed token, after checking its signature, issuer, audience and times."""
    try:
        return jwt.decode(
            token,
            _find_key(token, keys),
            ALGORITHMS,
            issuer=provider.issuer,
            audience=provider.client_id,
            leeway=CLOCK_SKEW_SECONDS,
        )
    except jwt.MissingRequiredClaimError as error:
        raise ProviderError(f"Its token has no “{error.claim}”.") from None
    except jwt.PyJWTError as error:
        raise ProviderError(f"Its token {ERROR_CLAUSES.get(type(error), 'cannot be read')}.") from None


def check(claims: dict[str, Any], provider: OidcProvider, nonce: str) -> None:
    """Checks what an ID token must have beyond what `decode` checks of any signed reply."""
    for name in ("sub", "exp", "iat"):
        if not claims.get(name):
            raise ProviderError(f"Its token has no “{name}”.")
    if claims.get("nonce") != nonce:
        raise ProviderError("Its token has the nonce of another sign-in, or none.")
    if claims.get("azp", provider.client_id) != provider.client_id:
        raise ProviderError("Its token was issued to another client.")


def _find_key(token: str, keys: jwt.PyJWKSet) -> jwt.PyJWK:
    header = jwt.get_unverified_header(token)
    if header.get("alg") not in ALGORITHMS:
        raise ProviderError("Its token is not signed with a public key. Have it use RS256.")
    for key in keys.keys:
        # A provider with one key need not name it.
        is_named = header.get("kid", key.key_id) == key.key_id
        if is_named and key.algorithm_name == header["alg"] and key.public_key_use != "enc":
            return key
    raise ProviderError("Its token is signed with a key that it does not publish.")
