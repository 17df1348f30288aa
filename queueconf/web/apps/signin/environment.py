"""Reads and checks the settings of single sign-on from the environment."""

import os
import re
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

from queueconf.web.common.environment import LOOPBACK, Network, is_visible_ascii, networks, read_together, url_with_host

SECRET_HEADER = "X-Proxy-Secret"
SHORTEST_PROXY_SECRET = 32
# The secret in the manual's examples. It is refused, since anyone could send it.
EXAMPLE_SECRET = "replace-this-with-32-random-characters"
LONGEST_LAPSE_DAYS = 365


@dataclass(frozen=True)
class OidcProvider:
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    scopes: str = "openid profile email"
    username_claim: str = "preferred_username"
    groups_claim: str = "groups"
    ca_bundle: str = ""


@dataclass(frozen=True)
class SignInProxy:
    """The settings of a reverse proxy that authenticates users, and names them in headers."""

    addresses: list[Network]
    user_header: str
    groups_headers: tuple[str, ...]
    secret: str = field(repr=False)


def provider() -> OidcProvider | None:
    given = read_together(
        required={
            "issuer": "QUEUECONF_OIDC_ISSUER",
            "client_id": "QUEUECONF_OIDC_CLIENT_ID",
            "client_secret": "QUEUECONF_OIDC_CLIENT_SECRET",
        },
        optional={
            "scopes": "QUEUECONF_OIDC_SCOPES",
            "username_claim": "QUEUECONF_OIDC_USERNAME_CLAIM",
            "groups_claim": "QUEUECONF_OIDC_GROUPS_CLAIM",
            "ca_bundle": "QUEUECONF_OIDC_CA_BUNDLE",
        },
    )
    if not given:
        return None
    found = OidcProvider(**given)
    if not is_safe_address(found.issuer) or re.search(r"[?#@]|/\.well-known/", found.issuer):
        raise ImproperlyConfigured(
            "QUEUECONF_OIDC_ISSUER must look like https://sso.example.com/realms/staff, "
            "without /.well-known/openid-configuration. Only loopback may use http."
        )
    if "openid" not in found.scopes.split() or "," in found.scopes:
        raise ImproperlyConfigured(
            f"QUEUECONF_OIDC_SCOPES is “{found.scopes}”. It must include openid, with spaces between the scopes."
        )
    if found.ca_bundle and not (Path(found.ca_bundle).is_file() and os.access(found.ca_bundle, os.R_OK)):
        raise ImproperlyConfigured(f"QUEUECONF_OIDC_CA_BUNDLE is “{found.ca_bundle}”, which is no readable file.")
    if not find_spec("mozilla_django_oidc"):
        raise ImproperlyConfigured("QUEUECONF_OIDC_ISSUER needs the oidc extra. In a clone: pip install '.[oidc]'")
    return found


def proxy() -> SignInProxy | None:
    given = read_together(
        required={"addresses": "QUEUECONF_PROXY_SIGN_IN_FROM", "user": "QUEUECONF_PROXY_USER_HEADER"},
        optional={"groups": "QUEUECONF_PROXY_GROUPS_HEADERS", "secret": "QUEUECONF_PROXY_SECRET"},
    )
    if not given:
        return None
    groups = given.get("groups", "").replace(",", " ").split()
    return SignInProxy(
        networks("QUEUECONF_PROXY_SIGN_IN_FROM"),
        _check_header_name("QUEUECONF_PROXY_USER_HEADER", given["user"]),
        tuple(_check_header_name("QUEUECONF_PROXY_GROUPS_HEADERS", header) for header in groups),
        _check_proxy_secret(given.get("secret", "")),
    )


def lapse_days() -> int:
    given = os.environ.get("QUEUECONF_LAPSE_DAYS", "").strip() or "30"
    if not re.fullmatch("[0-9]{1,3}", given) or not 1 <= int(given) <= LONGEST_LAPSE_DAYS:
        raise ImproperlyConfigured(
            f"QUEUECONF_LAPSE_DAYS is “{given}”. It must be a whole number from 1 to {LONGEST_LAPSE_DAYS}."
        )
    return int(given)


def group(name: str) -> str:
    """Reads the variable `name`, which names a group of the provider's or the proxy's. Returns "" if it is not set."""
    value = os.environ.get(name, "").strip()
    trusted = proxy()
    if value and not (provider() or (trusted and trusted.groups_headers)):
        raise ImproperlyConfigured(f"{name} needs QUEUECONF_OIDC_ISSUER or QUEUECONF_PROXY_GROUPS_HEADERS.")
    return value


def is_safe_address(url: str) -> bool:
    parts = url_with_host(url)
    if parts is None or not is_visible_ascii(url):
        return False
    return parts.scheme == "https" or (parts.scheme == "http" and parts.hostname in LOOPBACK)


def _check_proxy_secret(secret: str) -> str:
    if secret in ("", EXAMPLE_SECRET):
        raise ImproperlyConfigured(
            "Proxy sign-in needs a QUEUECONF_PROXY_SECRET of your own, or any program at the proxy's address could "
            "sign in as anyone. Make one with `openssl rand -hex 32`, set it here, and have the proxy send it in the "
            f"header {SECRET_HEADER}."
        )
    if len(secret) < SHORTEST_PROXY_SECRET or not is_visible_ascii(secret):
        raise ImproperlyConfigured(
            f"QUEUECONF_PROXY_SECRET must have at least {SHORTEST_PROXY_SECRET} characters, in ASCII, and no space."
        )
    return secret


def _check_header_name(variable: str, name: str) -> str:
    # gunicorn drops a header with an underscore, which could pass for the one with a hyphen.
    if not re.fullmatch("[A-Za-z0-9-]+", name):
        raise ImproperlyConfigured(f"{variable} has “{name}”. A header's name has only letters, digits and hyphens.")
    return name
