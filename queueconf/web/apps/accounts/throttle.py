"""Gives django-axes its callbacks. It counts wrong passwords for each username and address, and then locks out."""

import hashlib
from collections.abc import Mapping
from http import HTTPStatus
from ipaddress import IPv6Address, IPv6Network

from axes.utils import reset
from django.conf import settings
from django.http import HttpRequest, HttpResponse

from queueconf.web.common import error_pages
from queueconf.web.common.proxies import parse_address


def counted_name(request: HttpRequest, credentials: Mapping[str, str]) -> str:
    return _hashed_username(credentials["username"])


def counted_address(request: HttpRequest) -> str | None:
    """Returns the address under which failures are counted. For IPv6 that is the /64, which one machine can own."""
    address = parse_address(request.META.get("REMOTE_ADDR", ""))
    if isinstance(address, IPv6Address):
        address = IPv6Network((address, 64), strict=False).network_address
    return str(address) if address else None


def lockout_page(request: HttpRequest, response: HttpResponse, credentials: Mapping[str, str]) -> HttpResponse:
    seconds = int(settings.AXES_COOLOFF_TIME.total_seconds())
    explanation = (
        f"The password for this username was wrong {settings.AXES_FAILURE_LIMIT} times from your address. "
        f"No password is tried for it until {seconds // 60} minutes after the last of them. "
        "If you have forgotten yours, a site admin can give you a link, which works at once."
    )
    page = error_pages.sign_in_failed(HTTPStatus.TOO_MANY_REQUESTS, "Too many wrong passwords", explanation)
    page["Retry-After"] = str(seconds)
    return page


def lift_lockout(username: str) -> None:
    reset(username=_hashed_username(username))


def _hashed_username(username: str) -> str:
    """Hashes it, since people type passwords there. Upper case first, as PostgreSQL takes a dotless i for an i."""
    return hashlib.sha256(username.upper().lower().encode()).hexdigest()
