"""Turns every failure under /api/ into the same JSON error: a code, a message, and the fields at fault."""

from collections.abc import Sequence
from http import HTTPStatus

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from ninja.errors import AuthenticationError, HttpError, ValidationError

from queueconf.core.text.inputs import InputError
from queueconf.web.api.schemas import ErrorReply, Fault
from queueconf.web.common.error_pages import OutagePage
from queueconf.web.common.middleware import Handler
from queueconf.web.common.refusals import Refused, Stale, Unchanged

JSON = "application/json"
MOST_FAULTS = 20
STALE_MESSAGE = "The change or the cluster has moved on since you read it, so nothing was done. Read it again."
STATUSES = {
    "unreadable": HTTPStatus.BAD_REQUEST,
    "unauthenticated": HTTPStatus.UNAUTHORIZED,
    "forbidden": HTTPStatus.FORBIDDEN,
    "out-of-scope": HTTPStatus.FORBIDDEN,
    "not-found": HTTPStatus.NOT_FOUND,
    "method-not-allowed": HTTPStatus.METHOD_NOT_ALLOWED,
    "refused": HTTPStatus.CONFLICT,
    "stale": HTTPStatus.CONFLICT,
    "unchanged": HTTPStatus.CONFLICT,
    "too-large": HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    "invalid": HTTPStatus.UNPROCESSABLE_ENTITY,
    "server-error": HTTPStatus.INTERNAL_SERVER_ERROR,
    "unavailable": HTTPStatus.SERVICE_UNAVAILABLE,
}
# The code and the message for each status that Django answers without reaching an operation.
_DJANGO_ERRORS = {
    400: ("unreadable", "The request is malformed, has too many parts, or names a host that queueconf does not serve."),
    404: ("not-found", "There is no such address. /api/v1/openapi.json lists them, and none ends in a slash."),
    405: ("method-not-allowed", "This address does not take that method. The Allow header says which it takes."),
    413: ("too-large", f"A request may have up to {settings.MAX_REQUEST_BYTES >> 20} MB."),
    500: ("server-error", "The fault is in queueconf, not in what you sent. The server's log has the details."),
}


class ApiError(Exception):
    """An error to answer with. Its code is a key of STATUSES."""

    def __init__(self, code: str, message: str, faults: Sequence[Fault] = ()) -> None:
        super().__init__(message)
        self.code, self.faults = code, list(faults)

    @classmethod
    def invalid(cls, *faults: Fault) -> "ApiError":
        shown = faults[:MOST_FAULTS]
        return cls("invalid", " ".join(f"{fault['field']}: {fault['message']}" for fault in shown), shown)

    @property
    def response(self) -> HttpResponse:
        body: ErrorReply = {"error": {"code": self.code, "message": str(self), "fields": self.faults}}
        headers = {"WWW-Authenticate": 'Bearer realm="queueconf"'} if self.code == "unauthenticated" else {}
        return JsonResponse(body, status=STATUSES[self.code], headers=headers)


def handle_exception(request: HttpRequest, error: Exception | type[Exception]) -> HttpResponse:
    assert isinstance(error, Exception)
    return _to_api_error(error).response


def _to_api_error(error: Exception) -> ApiError:
    match error:
        case ApiError():
            return error
        case AuthenticationError():
            return ApiError("unauthenticated", "Send a token, as “Authorization: Bearer TOKEN”.")
        # Ninja wraps whatever the parser raises.
        case HttpError(__cause__=Exception() as cause):
            return _to_api_error(cause)
        case ValidationError():
            return ApiError.invalid(*(_field_fault(detail["loc"], detail["msg"]) for detail in error.errors))
        case InputError():
            return ApiError("invalid", str(error))
        case PermissionDenied():
            return ApiError("forbidden", str(error))
        case Http404():
            return ApiError("not-found", "There is no such thing, or this token cannot see it.")
        # The exception's own message is written for a page.
        case Stale():
            return ApiError("stale", STALE_MESSAGE)
        case Refused():
            return ApiError("unchanged" if isinstance(error, Unchanged) else "refused", str(error))
    raise error


def _field_fault(location: Sequence[str | int], message: str) -> Fault:
    """Converts one of Ninja's errors. `location` starts with the part of the request, then for a body its parameter."""
    path = list(location[2:] if location[0] == "body" else location[1:])
    if path[:1] == ["edits"]:
        del path[2:3]  # The edit's op, which is not a field.
    text = message.removeprefix("Value error, ").rstrip(".")
    return {"field": ".".join(map(str, path))[:200] or "body", "message": f"{text[:500]}."}


def as_json(get_response: Handler) -> Handler:
    """Middleware that replaces Django's own error pages under /api/ with JSON errors."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        known = _DJANGO_ERRORS.get(response.status_code)
        if isinstance(response, OutagePage):
            known = ("unavailable", response.explanation)
        if known and request.path_info.startswith("/api/") and response.get("Content-Type") != JSON:
            response.content, response["Content-Type"] = ApiError(*known).response.content, JSON
            response["Content-Length"] = len(response.content)
        return response

    return middleware
