"""Reads the mail server and the webhook from the environment. No message repeats their URLs, which may hold secrets."""

import base64
import re
from dataclasses import dataclass, field
from email.utils import getaddresses
from urllib.parse import SplitResult, unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured

from queueconf.web.common.environment import is_visible_ascii, read_together, url_with_host

SMTP_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}
# The prefix and the length of a secret, as the Standard Webhooks specification has them.
SECRET_PREFIX = "whsec_"
KEY_BYTES = range(24, 65)


@dataclass(frozen=True)
class MailServer:
    scheme: str
    host: str
    port: int
    username: str
    password: str = field(repr=False)
    sender: str


@dataclass(frozen=True)
class Webhook:
    url: str = field(repr=False)
    key: bytes = field(repr=False)

    @property
    def origin(self) -> str:
        """Returns the part of the URL that may be shown. Many receivers keep a token in the path."""
        parts = urlsplit(self.url)
        return f"{parts.scheme}://{parts.netloc}"


def mail_server() -> MailServer | None:
    given = read_together({"url": "QUEUECONF_SMTP_URL", "sender": "QUEUECONF_MAIL_FROM"}, strip=False)
    if not given:
        return None
    url, sender = given["url"], given["sender"]
    parts = _parse_url(url)
    if not parts or parts.scheme not in SMTP_PORTS or parts.path.strip("/") or parts.query:
        raise ImproperlyConfigured(
            "QUEUECONF_SMTP_URL must look like smtp://host:25, smtp+starttls://user:password@host:587 or "
            "smtps://user:password@host:465. Percent-encode signs such as / ? # in the password."
        )
    username, password = unquote(parts.username or ""), unquote(parts.password or "")
    if bool(username) != bool(password) or not (username + password).isascii():
        raise ImproperlyConfigured("QUEUECONF_SMTP_URL must have both a user and a password, in ASCII, or neither.")
    if password and parts.scheme == "smtp":
        raise ImproperlyConfigured(
            "QUEUECONF_SMTP_URL would send its password unencrypted. Start it with smtp+starttls:// or smtps://."
        )
    addresses = " ".join(address for _, address in getaddresses([sender]))
    if not sender.isprintable() or not re.fullmatch(r"[\w.+=-]+@[\w.-]+", addresses, re.ASCII):
        raise ImproperlyConfigured(
            f"QUEUECONF_MAIL_FROM is “{sender}”. It must look like queues@example.com or Queues <queues@example.com>."
        )
    port = parts.port or SMTP_PORTS[parts.scheme]
    return MailServer(parts.scheme, parts.hostname or "", port, username, password, sender)


def webhook() -> Webhook | None:
    given = read_together({"url": "QUEUECONF_WEBHOOK_URL", "secret": "QUEUECONF_WEBHOOK_SECRET"}, strip=False)
    if not given:
        return None
    url, secret = given["url"], given["secret"]
    parts = _parse_url(url)
    if not parts or parts.scheme not in ("http", "https") or "@" in parts.netloc:
        raise ImproperlyConfigured(
            "QUEUECONF_WEBHOOK_URL must look like https://host/path, in ASCII, with no user or password."
        )
    try:
        key = base64.b64decode(secret.removeprefix(SECRET_PREFIX), validate=True)
    except ValueError:
        key = b""
    if not secret.startswith(SECRET_PREFIX) or len(key) not in KEY_BYTES:
        raise ImproperlyConfigured(
            f"QUEUECONF_WEBHOOK_SECRET must be {SECRET_PREFIX} and then {KEY_BYTES[0]} to {KEY_BYTES[-1]} random bytes "
            f"in base64. To make one: echo {SECRET_PREFIX}$(openssl rand -base64 32)"
        )
    return Webhook(url, key)


def _parse_url(url: str) -> SplitResult | None:
    parts = url_with_host(url)
    return parts if parts and not parts.fragment and is_visible_ascii(url) else None
