"""The one shape of the API's errors."""

from collections.abc import Sequence
from http import HTTPStatus

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from ninja.errors import AuthenticationError, HttpError, ValidationError

from queueconf.core.text.inputs import InputError
from queueconf.web.api.schemas import ErrorReply, Fault
from queueconf.web.common.middleware import Handler
from queueconf.web.common.refusals import Refused, Stale, Unchanged

JSON = "application/json"
MOST_FAULTS = 20
NOT_FOUND = "There is no such thing, or this token cannot see it."
STALE = "The change or the cluster has moved on since you read it, so nothing was done. Read it again."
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
}
_WITHOUT_AN_OPERATION = {
    400: ("unreadable", "The request is malformed, has too many parts, or names a host that queueconf does not serve."),
    404: ("not-found", "There is no such address. /api/v1/openapi.json lists them, and none ends in a slash."),
    405: ("method-not-allowed", "This address does not take that method. The Allow header says which it takes."),
    413: ("too-large", f"A request may have up to {settings.MAX_REQUEST_BYTES >> 20} MB."),
    500: ("server-error", "The fault is in queueconf, not in what you sent. The server's log has the details."),
}


class ApiError(Exception):
    def __init__(self, code: str, message: str, faults: Sequence[Fault] = ()) -> None:
        super().__init__(message)
        self.code, self.faults = code, list(faults)

    @classmethod
    def invalid(cls, *faults: Fault) -> "ApiError":
        shown = faults[:MOST_FAULTS]
        return cls("invalid", " ".join(f"{each['field']}: {each['message']}" for each in shown), shown)

    @property
    def reply(self) -> HttpResponse:
        body: ErrorReply = {"error": {"code": self.code, "message": str(self), "fields": self.faults}}
        headers = {"WWW-Authenticate": 'Bearer realm="queueconf"'} if self.code == "unauthenticated" else {}
        return JsonResponse(body, status=STATUSES[self.code], headers=headers)


def answer(request: HttpRequest, error: Exception | type[Exception]) -> HttpResponse:
    assert isinstance(error, Exception)
    return _translated(error).reply


def _translated(error: Exception) -> ApiError:
    match error:
        case ApiError():
            return error
        case AuthenticationError():
            return ApiError("unauthenticated", "Send a token, as “Authorization: Bearer TOKEN”.")
        # Ninja wraps whatever the parser raises.
        case HttpError(__cause__=Exception() as cause):
            return _translated(cause)
        case ValidationError():
            return ApiError.invalid(*(_fault(each["loc"], each["msg"]) for each in error.errors))
        case InputError():
            return ApiError("invalid", str(error))
        case PermissionDenied():
            return ApiError("forbidden", str(error))
        case Http404():
            return ApiError("not-found", NOT_FOUND)
        # Its own words are about a page.
        case Stale():
            return ApiError("stale", STALE)
        case Refused():
            return ApiError("unchanged" if isinstance(error, Unchanged) else "refused", str(error))
    raise error


def _fault(place: Sequence[str | int], message: str) -> Fault:
    """A place starts with the part of the request and, in a body, the view's name for it."""
    path = list(place[2:] if place[0] == "body" else place[1:])
    if path[:1] == ["edits"]:
        del path[2:3]  # The edit's op, which is not a field.
    text = message.removeprefix("Value error, ").rstrip(".")
    return {"field": ".".join(map(str, path))[:200] or "body", "message": f"{text[:500]}."}


def as_json(get_response: Handler) -> Handler:
    """Middleware for the errors that Django answers itself, with a page."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        known = _WITHOUT_AN_OPERATION.get(response.status_code)
        if known and request.path_info.startswith("/api/") and response.get("Content-Type") != JSON:
            response.content, response["Content-Type"] = ApiError(*known).reply.content, JSON
            response["Content-Length"] = len(response.content)
        return response

    return middleware
