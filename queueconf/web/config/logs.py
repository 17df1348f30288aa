"""Logs one line for each request, and formats the log so that nothing a user sends can pass for a line of it.

Django imports this before the apps are loaded, so it must import nothing that needs a model.
"""

import logging
import re
import time
from collections.abc import Callable
from http import HTTPStatus

from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.utils.encoding import escape_uri_path

logger = logging.getLogger("queueconf.requests")

# Tokens are hidden in the formatter, and not in `log_requests`, since Django's own messages quote the path too.
ONE_TIME_LINK = re.compile(r"(welcome/+)[^\s/]+", re.IGNORECASE)


class Formatter(logging.Formatter):
    """Escapes unprintable characters, and hides the tokens of one-time links."""

    converter = staticmethod(time.gmtime)

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def formatMessage(self, record: logging.LogRecord) -> str:
        return _escape_unprintable(super().formatMessage(record))

    def format(self, record: logging.LogRecord) -> str:
        """Indents every line after the first. Those are a traceback, which may quote a user's text."""
        text = "\n    ".join(map(_escape_unprintable, super().format(record).split("\n")))
        return ONE_TIME_LINK.sub(r"\1[hidden]", text)


def log_requests(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Middleware that logs each request without its query, which may hold a sign-in code or what people search for."""

    def middleware(request: HttpRequest) -> HttpResponse:
        started = time.monotonic()
        response = get_response(request)
        logger.log(
            _level(response.status_code),
            "%s %s status=%d ms=%d user=%s address=%s",
            request.method,
            escape_uri_path(request.path)[:300],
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


def _escape_unprintable(text: str) -> str:
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)
