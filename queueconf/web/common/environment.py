"""Reads the server's settings from environment variables, and refuses a bad value with a message. It writes nothing."""

import os
import re
import sys
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

SECRET_KEY_FILE = "secret-key"
SHORTEST_SECRET_KEY = 50
LOOPBACK = ("127.0.0.1", "localhost", "::1")
PREFIX = "QUEUECONF"
# Every setting whose name starts with QUEUECONF_, without that prefix.
VARIABLES = (
    *("DATA_DIR", "DEBUG", "HSTS", "LOG_LEVEL", "SECRET_KEY", "TRUSTED_PROXIES", "URL"),
    *("MAIL_FROM", "SMTP_URL", "WEBHOOK_SECRET", "WEBHOOK_URL"),
    *("ADMIN_GROUP", "LAPSE_DAYS", "REQUIRED_GROUP"),
    *("OIDC_CA_BUNDLE", "OIDC_CLIENT_ID", "OIDC_CLIENT_SECRET", "OIDC_ISSUER", "OIDC_SCOPES"),
    *("OIDC_GROUPS_CLAIM", "OIDC_USERNAME_CLAIM"),
    *("PROXY_GROUPS_HEADERS", "PROXY_SECRET", "PROXY_SIGN_IN_FROM", "PROXY_USER_HEADER"),
)
# Variables to ignore: those of the tests, and those that Kubernetes sets for a service named like queueconf.
NOT_SETTINGS = re.compile(
    r"QUEUECONF_(CORPUS|FUZZ|MERGES|ORACLES|REQUIRE_PROGRAMS|SALT_SEED|(\w+_)?(SERVICE_(HOST|PORT)|PORT_\d+)\w*)"
)

Network = IPv4Network | IPv6Network


def unknown_variables() -> list[str]:
    """Returns the variables that start with QUEUECONF_, or a near misspelling of that, but are not settings."""
    known = [f"{PREFIX}_{name}" for name in VARIABLES]
    return sorted(
        name
        for name, value in os.environ.items()
        if get_close_matches(name.upper().partition("_")[0], [PREFIX], cutoff=0.85)
        and name not in known
        and not NOT_SETTINGS.fullmatch(name)
        and not (name.endswith("_PORT") and value.startswith("tcp://"))
    )


def refuse_misspellings() -> None:
    """Refuses an unknown variable that resembles a setting. Any other may be a script's own, and is only logged."""
    for name in unknown_variables():
        if alike := get_close_matches(name.upper().partition("_")[2], VARIABLES, cutoff=0.75):
            raise ImproperlyConfigured(f"{name} is no setting of queueconf. Did you mean {PREFIX}_{alike[0]}?")


def data_dir() -> Path:
    if given := os.environ.get("QUEUECONF_DATA_DIR"):
        return Path(given).expanduser().resolve()
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Application Support" / "queueconf"
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "queueconf"


def choice(name: str, choices: Sequence[str], *, default: str) -> str:
    value = os.environ.get(name) or default
    if value.lower() not in choices:
        raise ImproperlyConfigured(f"{name} is “{value}”. It must be one of {', '.join(choices)}.")
    return value.lower()


def read_together(
    required: Mapping[str, str], optional: Mapping[str, str] = {}, *, strip: bool = True
) -> dict[str, str]:
    """Reads the variables of one feature. Returns those that are set, under the caller's keys for them.

    If any is set, all the required ones must be. `strip` is for secrets from files, which often end in a newline.
    """
    names = {**required, **optional}
    values = {key: os.getenv(name, "").strip() if strip else os.getenv(name, "") for key, name in names.items()}
    given = {key: value for key, value in values.items() if value}
    missing = [name for key, name in required.items() if key not in given]
    if given and missing:
        raise ImproperlyConfigured(f"{names[next(iter(given))]} is set, so {' and '.join(missing)} must be set too.")
    return given


def public_url() -> str:
    """Returns QUEUECONF_URL without a trailing slash, or "" if the server is reached only on loopback."""
    url = os.environ.get("QUEUECONF_URL", "").rstrip("/")
    parts = url_with_host(url)
    is_origin = (
        parts
        and parts.scheme in ("http", "https")
        and not (parts.path or parts.query or parts.fragment or parts.username)
    )
    if url and not is_origin:
        raise ImproperlyConfigured(
            f"QUEUECONF_URL is “{url}”. It must be a scheme and a host with no path, such as https://queues.example.com."
        )
    return url.lower()


def networks(name: str) -> list[Network]:
    given = os.environ.get(name, "")
    try:
        found = [ip_network(entry) for entry in re.split(r"[,\s]+", given.strip()) if given]
    except ValueError as error:
        raise ImproperlyConfigured(
            f"{name} must list addresses or networks, such as 127.0.0.1,10.1.2.0/24: {error}."
        ) from None
    if any(network.prefixlen == 0 for network in found):
        raise ImproperlyConfigured(f"{name} is “{given}”, which would trust every client.")
    return found


def hsts() -> tuple[int, bool, bool]:
    """Returns the parts of QUEUECONF_HSTS: max-age in seconds, includeSubDomains and preload."""
    given = os.environ.get("QUEUECONF_HSTS", "")
    if not given:
        return 0, False, False
    age, *flags = (part.strip().lower() for part in given.rstrip("; ").split(";"))
    if not re.fullmatch(r"max-age=[1-9][0-9]{0,9}", age) or not set(flags) <= {"includesubdomains", "preload"}:
        raise ImproperlyConfigured(
            f"QUEUECONF_HSTS is “{given}”. It must look like max-age=31536000; includeSubDomains; preload, "
            "where the last two are optional."
        )
    if not (public_url().startswith("https:") and networks("QUEUECONF_TRUSTED_PROXIES")):
        raise ImproperlyConfigured("QUEUECONF_HSTS needs an https QUEUECONF_URL, and QUEUECONF_TRUSTED_PROXIES.")
    return int(age.removeprefix("max-age=")), "includesubdomains" in flags, "preload" in flags


def secret_key() -> str:
    """Returns the key from the variable or the data folder, or "" before the first start. Django signs nothing then."""
    source, key = "QUEUECONF_SECRET_KEY", os.environ.get("QUEUECONF_SECRET_KEY", "")
    if not key:
        file = data_dir() / SECRET_KEY_FILE
        if not file.exists():
            return ""
        source, key = str(file), file.read_text().strip()
    if len(key) < SHORTEST_SECRET_KEY:
        raise ImproperlyConfigured(f"The secret key in {source} must have at least {SHORTEST_SECRET_KEY} characters.")
    return key


def database() -> dict[str, Any]:
    sqlite = "django.db.backends.sqlite3"
    config: dict[str, Any] = {"ENGINE": sqlite, "NAME": data_dir() / "queueconf.sqlite3"}
    if url := os.environ.get("DATABASE_URL"):
        try:
            config = dict(dj_database_url.parse(url))
        except ValueError:
            config = {}
        if config.get("ENGINE") not in (sqlite, "django.db.backends.postgresql") or config["NAME"] in ("", ":memory:"):
            # The URL holds a password, so the message does not repeat it.
            raise ImproperlyConfigured(
                "DATABASE_URL must look like postgres://user:password@host/name or sqlite:////path/to/file."
            )
    if config["ENGINE"] == sqlite:
        # SQLite has no row locks. Taking the write lock at BEGIN makes actions wait in turn instead of failing.
        config["OPTIONS"] = {"transaction_mode": "IMMEDIATE", "timeout": 30, "init_command": "PRAGMA journal_mode=WAL"}
    else:
        # Otherwise a database that is away would hold each thread, and /healthz, for minutes.
        config["OPTIONS"] = {"connect_timeout": 10} | config.get("OPTIONS", {})
        # A pooler in transaction mode would lose a cursor between two fetches. Large tables go through batches.py.
        config["DISABLE_SERVER_SIDE_CURSORS"] = True
    return config | {"CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}


def url_with_host(url: str) -> SplitResult | None:
    """Parses a URL. Returns None if it has no host, or a port that cannot be used."""
    try:
        parts = urlsplit(url)
        return parts if parts.hostname and parts.port != 0 else None
    except ValueError:
        return None


def is_visible_ascii(text: str) -> bool:
    return bool(re.fullmatch("[!-~]+", text))
