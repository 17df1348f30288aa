"""Lets an action ask the user to confirm or choose before it goes on.

An action calls `confirm` or `choose`, which raises `Question` and so rolls its transaction back. The middleware shows
the question as a form that posts the same data again, with the answer, and this time the call returns. So no page can
skip a question, however old it is. The API, the commands and the worker have nobody to ask, and just go on.
"""

import hashlib
from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django_htmx.http import reswap, retarget
from django_htmx.middleware import HtmxDetails

from queueconf.web.common.middleware import Handler
from queueconf.web.common.refusals import Refused

CANCEL = "Cancel"

_page_request: ContextVar[HttpRequest | None] = ContextVar("page_request", default=None)


@dataclass
class Question(Exception):
    heading: str
    text: str
    # The labels of the buttons, the likeliest first.
    answers: Sequence[str]
    danger: bool = False
    # Listed below the text.
    items: Sequence[str] = ()

    @property
    def field(self) -> str:
        """Names the answer's form field by a hash of the text, so that an answer counts only for what was read."""
        words = "\n".join([self.heading, self.text, *self.items])
        return "answer-" + hashlib.sha256(words.encode()).hexdigest()[:16]


def can_ask() -> bool:
    """Returns whether a page posted this request, so that there is someone to answer a question."""
    return _page_request.get() is not None


def choose(heading: str, text: str, answers: Sequence[str], *, danger: bool = False, items: Sequence[str] = ()) -> str:
    """Returns the answer that the user chose, or the first one where nobody can be asked."""
    request, question = _page_request.get(), Question(heading, text, answers, danger, items)
    if request is None:
        return answers[0]
    answer = request.POST.get(question.field, "")
    if answer == CANCEL:
        # This is posted only without JavaScript. A refusal brings the form back with what was typed.
        raise Refused("You cancelled, so nothing was done.")
    if answer not in answers:
        raise question
    return answer


def confirm(heading: str, text: str, *, button: str, danger: bool = False) -> None:
    choose(heading, text, [button], danger=danger)


class AskQuestions:
    """Middleware that lets actions see the answers in a POST, and shows the question that one of them raises."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.method != "POST" or request.path_info.startswith("/api/"):
            return self.get_response(request)
        token = _page_request.set(request)
        try:
            return self.get_response(request)
        finally:
            _page_request.reset(token)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Question):
            return None
        posted = [(name, values) for name, values in request.POST.lists() if name != "csrfmiddlewaretoken"]
        context = {"question": error, "posted": posted, "files": dict(request.FILES.lists()), "cancel": CANCEL}
        if not HtmxDetails(request):
            return render(request, "question.html", context)
        # With htmx, it opens as a dialog over the page, which stays as it is.
        return reswap(retarget(render(request, "question.html#dialog", context), "#question"), "innerHTML")
