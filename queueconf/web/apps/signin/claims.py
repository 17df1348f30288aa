"""Turns the claims that an OpenID provider makes about a person into an `Identity`."""

import re
import unicodedata
from typing import Any, cast

from django.core.exceptions import ValidationError

from queueconf.web.apps.accounts.identity import (
    LONGEST_SUBJECT,
    LONGEST_USERNAME,
    EmailAddressField,
    Identity,
    group_names,
)
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.signin.environment import OidcProvider
from queueconf.web.apps.signin.reporting import ProviderError


def are_complete(claims: dict[str, Any], provider: OidcProvider) -> bool:
    """Returns whether the claims have all that is used, so that the user info endpoint need not be asked."""
    return all(_find(claims, name) is not None for name in (provider.username_claim, provider.groups_claim, "email"))


def are_enough(claims: dict[str, Any], provider: OidcProvider) -> bool:
    """Returns whether a sign-in can go on without the user info. It cannot if the user would lose groups by that."""
    if _find(claims, provider.username_claim) is None:
        return False
    account = User.objects.filter(issuer=provider.issuer, subject=claims["sub"]).first()
    return _find(claims, provider.groups_claim) is not None or not (account and account.provider_groups)


def identity_from_claims(claims: dict[str, Any], provider: OidcProvider) -> Identity:
    subject = claims["sub"]
    if len(subject) > LONGEST_SUBJECT or not subject.isprintable():
        raise ProviderError("The subject of its token is too long, or has control characters.")
    return Identity(provider.issuer, subject, _username(claims, provider), _groups(claims, provider), _email(claims))


def _username(claims: dict[str, Any], provider: OidcProvider) -> str:
    given = _find(claims, provider.username_claim)
    letters = unicodedata.normalize("NFKD", given if isinstance(given, str) else "")
    unaccented = "".join(letter for letter in letters if not unicodedata.combining(letter))
    if name := re.sub(r"[^A-Za-z0-9@.+_-]+", "-", unaccented).strip("-"):
        return name[:LONGEST_USERNAME]
    raise ProviderError(
        f"It sent no “{provider.username_claim}” that can be a username. "
        f"Set QUEUECONF_OIDC_USERNAME_CLAIM to one that it sent: {', '.join(sorted(claims))}."
    )


def _groups(claims: dict[str, Any], provider: OidcProvider) -> list[str]:
    given = _find(claims, provider.groups_claim)
    if given is None and _find(claims.get("_claim_names"), provider.groups_claim):
        raise ProviderError("It sent a link in place of your groups. Have it send only those that queueconf needs.")
    if given is None:
        return []
    names = given if isinstance(given, list) else [given]
    if not all(isinstance(name, str) for name in names):
        raise ProviderError(f"Its “{provider.groups_claim}” is not a list of names. See QUEUECONF_OIDC_GROUPS_CLAIM.")
    return group_names(names)


def _email(claims: dict[str, Any]) -> str:
    """Returns "" if the address is invalid, or if the provider says that it is not verified."""
    if claims.get("email_verified") in (False, "false"):
        return ""
    try:
        return cast(str, EmailAddressField().clean(claims.get("email")))
    except ValidationError:
        return ""


def _find(claims: Any, name: str) -> Any:
    """Looks up a claim. A dot leads into a nested claim, unless a claim has that whole name, as URL-like ones do."""
    if not isinstance(claims, dict):
        return None
    first, dot, rest = name.partition(".")
    return _find(claims.get(first), rest) if dot and name not in claims else claims.get(name)
