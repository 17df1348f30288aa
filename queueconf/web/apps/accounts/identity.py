"""Describes a person as single sign-on knows them, be that through an OpenID provider or an authenticating proxy."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from django import forms
from django.conf import settings

# The `issuer` of users who sign in through the proxy. An OpenID provider's issuer is a URL.
PROXY_ISSUER = "proxy"
LONGEST_SUBJECT = 255
LONGEST_USERNAME = 150


@dataclass(frozen=True)
class Identity:
    """A person whom single sign-on has authenticated.

    The issuer and the subject identify them. The username and the email address only fill in a new account.
    """

    issuer: str
    subject: str
    username: str
    groups: list[str]
    email: str = ""

    def __str__(self) -> str:
        return f"{self.subject} at {self.issuer}"


def group_names(given: Iterable[str]) -> list[str]:
    """Sorts the names, and drops the empty and the unprintable: PostgreSQL cannot store every string that JSON can."""
    return sorted({name for name in given if name and name.isprintable()})


def is_in_group(name: str, groups: Collection[str]) -> bool:
    """Returns whether `groups` has the named group.

    Keycloak names every group by its path. Among such names, "admins" matches "/admins", but never "/ops/admins".
    """
    if name in groups:
        return True
    return bool(name) and "/" not in name and f"/{name}" in groups and all(group.startswith("/") for group in groups)


def issuers_in_use() -> list[str]:
    issuers = [settings.SIGN_IN_PROVIDER.issuer] if settings.SIGN_IN_PROVIDER else []
    return [*issuers, PROXY_ISSUER] if settings.SIGN_IN_PROXY else issuers


class EmailAddressField(forms.EmailField):
    """Accepts only an address that is safe in a mail header, be it typed in or sent by a provider."""

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=254, required=False, **options)

    def run_validators(self, value: str) -> None:
        super().run_validators(value)
        # Django allows a quoted name with control characters in it, which no header can hold.
        if not value.isprintable() or '"' in value or "=?" in value:
            raise forms.ValidationError("Enter a valid email address.")
