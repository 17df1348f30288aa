"""Logs sign-ins, sign-outs and failed attempts."""

import logging
from collections.abc import Mapping
from typing import Any

from django.http import HttpRequest

from queueconf.web.apps.accounts.models import User

logger = logging.getLogger("queueconf.sign-in")


def signed_in(request: HttpRequest, user: User, **_: Any) -> None:
    logger.info("%s signed in from %s.", user, _address(request))


def signed_out(request: HttpRequest, user: User | None, **_: Any) -> None:
    if user:
        logger.info("%s signed out from %s.", user, _address(request))


def password_failed(request: HttpRequest, credentials: Mapping[str, str], **_: Any) -> None:
    # A name that nobody has is often a password, typed in the wrong box.
    user = User.objects.filter(username__iexact=credentials["username"]).first()
    outcome = "Too many have failed, so it is throttled." if getattr(request, "axes_locked_out", False) else ""
    failed(request, f"The password for {user or 'an unknown user'} was not accepted. {outcome}".strip())


def failed(request: HttpRequest, why: str) -> None:
    logger.warning("A sign-in from %s failed: %s", _address(request), why)


def _address(request: HttpRequest) -> str:
    return request.META.get("REMOTE_ADDR") or "-"
