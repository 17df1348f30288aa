"""Strict readers of the environment. None of them writes anything."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

SECRET_KEY_FILE = "secret-key"
SHORTEST_SECRET_KEY = 50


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


def public_url() -> str:
    """Without a trailing slash, or "" where people reach the server on loopback."""
    url = os.environ.get("QUEUECONF_URL", "").rstrip("/")
    if url and not _is_origin(url):
        raise ImproperlyConfigured(
            f"QUEUECONF_URL is “{url}”. It must be a scheme and a host with no path, such as https://queues.example.com."
        )
    return url.lower()


def secret_key() -> str:
    """Empty until the first start has made one. Django signs nothing with an empty key."""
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
    return config | {"CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}


def _is_origin(url: str) -> bool:
    try:
        parts = urlsplit(url)
        has_address = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    extras = (parts.path, parts.query, parts.fragment, parts.username)
    return parts.scheme in ("http", "https") and has_address and not any(extras)
