"""Renders the error pages. They get no request context, so they need no database and echo nothing of the request."""

import sys
from http import HTTPStatus

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from queueconf.core.text.inputs import MAX_FILE_BYTES
from queueconf.web.common import outages


class OutagePage(HttpResponse):
    """Says that the database cannot be used. The API sends the same explanation as JSON."""

    def __init__(self, outage: outages.Outage) -> None:
        self.explanation = f"{outage} Try again in a moment, and if it lasts, tell whoever runs queueconf."
        page = _render_error(HTTPStatus.SERVICE_UNAVAILABLE, "The database is not available", self.explanation)
        super().__init__(page.content, status=page.status_code, headers={"Retry-After": outages.RETRY_AFTER_SECONDS})


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    # Django takes any failure to save a session for a sign-out in another tab.
    if page := _outage_page(exception):
        return page
    if not isinstance(exception, DisallowedHost):
        return malformed(request)
    explanation = "queueconf does not answer to this host name. Whoever runs it can set QUEUECONF_URL to it."
    return _render_error(HTTPStatus.BAD_REQUEST, "This request cannot be read", explanation)


def malformed(request: HttpRequest) -> HttpResponse:
    explanation = "The request was malformed or had too many parts. Reload the page and try again."
    return _render_error(HTTPStatus.BAD_REQUEST, "This request cannot be read", explanation)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _render_error(HTTPStatus.FORBIDDEN, "You may not do that", str(exception) or "Ask an admin for access.")


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    explanation = (
        "Nothing was changed. Go back, reload the page and send it again. If that does not help, "
        "allow cookies for this site, and check that QUEUECONF_URL is the address in your browser."
    )
    return _render_error(HTTPStatus.FORBIDDEN, "This form has expired", explanation)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    explanation = "There is no such page, or you have no role that lets you see it."
    return _render_error(HTTPStatus.NOT_FOUND, "Nothing here", explanation)


def too_large(request: HttpRequest) -> HttpResponse:
    explanation = f"That is more than queueconf takes at once. A file may have up to {MAX_FILE_BYTES >> 20} MB."
    return _render_error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "Too large", explanation)


def server_error(request: HttpRequest) -> HttpResponse:
    if page := _outage_page(sys.exception()):
        return page
    explanation = "The fault is in queueconf, not in what you did. The server's log has the details."
    return _render_error(HTTPStatus.INTERNAL_SERVER_ERROR, "Something went wrong", explanation)


def sign_in_failed(status: HTTPStatus, heading: str, explanation: str) -> HttpResponse:
    return _render_error(status, heading, explanation, "admin/signin/failed.html")


def _outage_page(error: BaseException | None) -> OutagePage | None:
    if (outage := outages.outage_behind(error)) is None:
        return None
    outages.start_afresh()
    return OutagePage(outage)


def _render_error(status: HTTPStatus, heading: str, explanation: str, template: str = "error.html") -> HttpResponse:
    context = {"status": status.value, "heading": heading, "explanation": explanation}
    return HttpResponse(render_to_string(template, context), status=status)
