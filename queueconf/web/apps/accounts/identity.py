"""Someone whom an OpenID provider or a proxy vouches for."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from django.conf import settings

# The issuer of those whom the proxy names. A provider's is a URL.
PROXY_ISSUER = "proxy"
LONGEST_SUBJECT = 255
LONGEST_USERNAME = 150


@dataclass(frozen=True)
class Identity:
    """The issuer and the subject say who it is. The username and the address only fill in a new account."""

    issuer: str
    subject: str
    username: str
    groups: list[str]
    email: str = ""


def group_names(given: Iterable[str]) -> list[str]:
    """PostgreSQL cannot store every string that JSON can hold."""
    return sorted({name for name in given if name and name.isprintable()})


def is_in_group(name: str, groups: Collection[str]) -> bool:
    """Keycloak names every group by its path. There admins stands for /admins, and never for /ops/admins."""
    if name in groups:
        return True
    return bool(name) and "/" not in name and f"/{name}" in groups and all(each.startswith("/") for each in groups)


def issuers_in_use() -> list[str]:
    provider = settings.SIGN_IN_PROVIDER
    return ([provider.issuer] if provider else []) + ([PROXY_ISSUER] if settings.SIGN_IN_PROXY else [])
