"""Answers `/healthz`. As the first middleware, it does so for any Host header, over plain HTTP, and for anyone."""

import logging
from http import HTTPStatus

from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from queueconf.web.apps.accounts.models import User
from queueconf.web.common import outages

logger = logging.getLogger(__name__)


class AnswerHealthChecks(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if request.path_info not in ("/healthz", "/healthz/"):
            return None
        try:
            User.objects.exists()
            outages.try_writing()
        except Error as error:
            logger.error("The health check cannot use the database: %s", error)
            problem = outages.outage_behind(error) or "The database cannot be used."
            outages.start_afresh()
            response = _text_response(problem, HTTPStatus.SERVICE_UNAVAILABLE)
            response["Retry-After"] = outages.RETRY_AFTER_SECONDS
            return response
        return _text_response("ok", HTTPStatus.OK)


def _text_response(text: str, status: HTTPStatus) -> HttpResponse:
    headers = {"Cache-Control": "no-store", "Content-Length": str(len(text) + 1)}
    return HttpResponse(f"{text}\n", content_type="text/plain", status=status, headers=headers)
