"""How single sign-on fails: with a page and a line in the log that say the same."""

import re
from collections.abc import Callable
from functools import wraps
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse

from queueconf.web.apps.signin import log
from queueconf.web.common import error_pages
from queueconf.web.common.refusals import Refused

View = Callable[[HttpRequest], HttpResponse]


class ProviderFault(Exception):
    """Not the user's doing. The message calls the provider "it", and holds no code, token or secret."""


def explain_sign_in_failures(view: View) -> View:
    @wraps(view)
    def explaining(request: HttpRequest) -> HttpResponse:
        try:
            return view(request)
        except Refused as refusal:
            log.failed(request, str(refusal))
            return error_pages.sign_in_failed(HTTPStatus.FORBIDDEN, "You were not signed in", str(refusal))
        except ProviderFault as fault:
            why = f"The sign-in provider cannot be used. {fault}"
            log.failed(request, why)
            advice = "If this goes on, tell whoever runs queueconf."
            return error_pages.sign_in_failed(HTTPStatus.BAD_GATEWAY, "Single sign-on failed", f"{why} {advice}")

    return explaining


def error_code(given: object) -> str:
    """Anyone can make a link to the callback, so it shows no sentence that it was sent."""
    return given if isinstance(given, str) and re.fullmatch("[a-z_]{1,40}", given) else "an unknown error"
