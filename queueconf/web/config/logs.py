"""One line for each request, and a format in which nothing that a user sends can pass for a line of its own."""

import logging
import re
import time
from collections.abc import Callable
from http import HTTPStatus

from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.utils.encoding import escape_uri_path

logger = logging.getLogger("queueconf.requests")

LONGEST_PATH = 300
# Django's own messages quote the path too.
ONE_TIME_LINK = re.compile(r"(welcome/+)[^\s/]+", re.IGNORECASE)


class Formatter(logging.Formatter):
    converter = staticmethod(time.gmtime)

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def formatMessage(self, record: logging.LogRecord) -> str:
        return _printable(super().formatMessage(record))

    def format(self, record: logging.LogRecord) -> str:
        """What follows the first line is a traceback. It is indented, since it may quote a user's text."""
        text = "\n    ".join(map(_printable, super().format(record).split("\n")))
        return ONE_TIME_LINK.sub(r"\1[hidden]", text)


def log_requests(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Leaves out the query, which holds the provider's code at sign-in and whatever people search for."""

    def middleware(request: HttpRequest) -> HttpResponse:
        started = time.monotonic()
        response = get_response(request)
        logger.log(
            _level(response.status_code),
            "%s %s status=%d ms=%d user=%s address=%s",
            request.method,
            escape_uri_path(request.path)[:LONGEST_PATH],
            response.status_code,
            1000 * (time.monotonic() - started),
            _username(request) or "-",
            request.META.get("REMOTE_ADDR") or "-",
        )
        return response

    return middleware


def _level(status: int) -> int:
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return logging.ERROR
    return logging.WARNING if status >= HTTPStatus.BAD_REQUEST else logging.INFO


def _username(request: HttpRequest) -> str:
    try:
        return request.user.get_username() if hasattr(request, "user") else ""
    except Error:
        return ""


def _printable(text: str) -> str:
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
