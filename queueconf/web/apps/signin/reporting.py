"""Reports how sign-ins end: each gets a line in the log, and a failure of single sign-on an error page too."""

import logging
import re
from collections.abc import Callable, Mapping
from functools import wraps
from http import HTTPStatus
from typing import Any

from django.contrib.auth import signals
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse

from queueconf.web.apps.accounts.models import User
from queueconf.web.common import error_pages
from queueconf.web.common.refusals import Refused

logger = logging.getLogger("queueconf.sign-in")

View = Callable[[HttpRequest], HttpResponse]


class ProviderError(Exception):
    """The provider failed, not the user. The message calls the provider "it", and holds no code, token or secret."""


@receiver(signals.user_logged_in)
def log_sign_in(request: HttpRequest, user: User, **_: Any) -> None:
    logger.info("%s signed in from %s.", user, _address(request))


@receiver(signals.user_logged_out)
def log_sign_out(request: HttpRequest, user: User | None, **_: Any) -> None:
    if user:
        logger.info("%s signed out from %s.", user, _address(request))


@receiver(signals.user_login_failed)
def log_wrong_password(request: HttpRequest, credentials: Mapping[str, str], **_: Any) -> None:
    # A name that nobody has is often a password, typed in the wrong box.
    user = User.objects.filter(username__iexact=credentials["username"]).first()
    outcome = "Too many have failed, so it is throttled." if getattr(request, "axes_locked_out", False) else ""
    _log_failure(request, f"The password for {user or 'an unknown user'} was not accepted. {outcome}".strip())


def explain_sign_in_failures(view: View) -> View:
    """Decorates a view, so that a refusal or a provider's error becomes an error page."""

    @wraps(view)
    def wrapper(request: HttpRequest) -> HttpResponse:
        try:
            return view(request)
        except Refused as refusal:
            _log_failure(request, str(refusal))
            return error_pages.sign_in_failed(HTTPStatus.FORBIDDEN, "You were not signed in", str(refusal))
        except ProviderError as error:
            why = f"The sign-in provider cannot be used. {error}"
            _log_failure(request, why)
            advice = "If this goes on, tell whoever runs queueconf."
            return error_pages.sign_in_failed(HTTPStatus.BAD_GATEWAY, "Single sign-on failed", f"{why} {advice}")

    return wrapper


def error_code(given: object) -> str:
    """Returns an OAuth error code only if it looks like one: anyone can link to the callback with a text of theirs."""
    return given if isinstance(given, str) and re.fullmatch("[a-z_]{1,40}", given) else "an unknown error"


def _log_failure(request: HttpRequest, why: str) -> None:
    logger.warning("A sign-in from %s failed: %s", _address(request), why)


def _address(request: HttpRequest) -> str:
    return request.META.get("REMOTE_ADDR") or "-"
