"""Shows why single sign-on failed on an error page, and writes the same to the log."""

import re
from collections.abc import Callable
from functools import wraps
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse

from queueconf.web.apps.signin import log
from queueconf.web.common import error_pages
from queueconf.web.common.refusals import Refused

View = Callable[[HttpRequest], HttpResponse]


class ProviderError(Exception):
    """The provider failed, not the user. The message calls the provider "it", and holds no code, token or secret."""


def explain_sign_in_failures(view: View) -> View:
    """Decorates a view, so that a refusal or a provider's error becomes an error page."""

    @wraps(view)
    def wrapper(request: HttpRequest) -> HttpResponse:
        try:
            return view(request)
        except Refused as refusal:
            log.failed(request, str(refusal))
            return error_pages.sign_in_failed(HTTPStatus.FORBIDDEN, "You were not signed in", str(refusal))
        except ProviderError as error:
            why = f"The sign-in provider cannot be used. {error}"
            log.failed(request, why)
            advice = "If this goes on, tell whoever runs queueconf."
            return error_pages.sign_in_failed(HTTPStatus.BAD_GATEWAY, "Single sign-on failed", f"{why} {advice}")

    return wrapper


def error_code(given: object) -> str:
    """Returns an OAuth error code only if it looks like one: anyone can link to the callback with a text of theirs."""
    return given if isinstance(given, str) and re.fullmatch("[a-z_]{1,40}", given) else "an unknown error"
