"""Shows a page's progress in its place, while the worker makes a result that the page needs."""

import math
from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any

from django.contrib.messages import get_messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django_htmx.http import reswap, retarget
from django_htmx.middleware import HtmxDetails

from queueconf.web.apps.results.runner import Pending, waiting_at_most
from queueconf.web.common.middleware import Handler
from queueconf.web.pages.workbench import navigation

# How long a request waits before it answers with the progress. Most results come sooner.
PATIENCE_SECONDS = 1.0
# The id of the element that asks for the page again.
_POLL = "ask-again"


def show_progress(get_response: Handler) -> Handler:
    """Middleware for a browser's GET of a whole page. Any other request waits for its results."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not _opens_page(request):
            return get_response(request)
        try:
            with waiting_at_most(PATIENCE_SECONDS):
                return get_response(request)
        except Pending as pending:
            return _progress_page(request, pending)

    return middleware


def waits_to_the_end(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Marks a view that sends a file. A page of progress would stay on the screen after the download."""

    @wraps(view)
    def patient(*arguments: Any, **named: Any) -> HttpResponse:
        with waiting_at_most(math.inf):
            return view(*arguments, **named)

    return patient


def _opens_page(request: HttpRequest) -> bool:
    if request.method != "GET" or request.path_info.startswith("/api/"):
        return False
    if htmx := HtmxDetails(request):
        return htmx.trigger == _POLL or (htmx.boosted and not htmx.target)
    return "text/html" in request.headers.get("Accept", "")


def _progress_page(request: HttpRequest, pending: Pending) -> HttpResponse:
    is_poll = HtmxDetails(request).trigger == _POLL
    route = (request.resolver_match and request.resolver_match.url_name) or ""
    visit = getattr(request, "visit", None)
    name, tab = navigation.name_and_tab(route, is_of_change=bool(getattr(visit, "change", None)))
    context = {"pending": pending, "visit": visit, "page_name": name, "section": tab}
    response = render(request, "waiting.html#card" if is_poll else "waiting.html", context, status=HTTPStatus.ACCEPTED)
    # The messages are for the page that is to come.
    get_messages(request).used = False  # type: ignore[union-attr]
    return reswap(retarget(response, "#waiting"), "outerHTML") if is_poll else response
