"""Provides the WSGI application, which guards the parsing that Django does outside any middleware."""

import codecs
import errno
import re
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.core.handlers.wsgi import WSGIHandler, WSGIRequest, get_script_name
from django.http import HttpRequest, HttpResponse, QueryDict
from django.http.multipartparser import MultiPartParserError
from django.utils.datastructures import MultiValueDict
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import parse_header_parameters

from queueconf.web.common import error_pages

# The key in request.META that marks a request to refuse. No header can set it, since theirs start with HTTP_.
MALFORMED = "queueconf.malformed"
# What Python's parser of header parameters raises, for an unknown charset or for pieces that are numbered wrongly.
_PARSE_ERRORS = (ValueError, TypeError, LookupError)
# Django decodes the query with whichever codec is named. Some are not for text, and some yield lone surrogates.
_CHARSETS = re.compile(r"utf-8|ascii|iso8859-\d+|cp125\d")
_PARSED_EARLY = ("CONTENT_TYPE", "CONTENT_LENGTH", "SCRIPT_NAME", "SCRIPT_URL", "REDIRECT_URL")


class Request(WSGIRequest):
    def parse_file_upload(self, META: Any, post_data: Any) -> "tuple[QueryDict, MultiValueDict[str, UploadedFile]]":
        try:
            return super().parse_file_upload(META, post_data)
        except _PARSE_ERRORS as error:
            raise MultiPartParserError("A part's header cannot be read.") from error
        except OSError as error:
            # A large upload goes to a temporary file, which gets its extension.
            if error.errno == errno.ENAMETOOLONG:
                raise MultiPartParserError("A file's name is too long.") from error
            raise


class Application(WSGIHandler):
    """Blanks what Django would fail on, and marks the request, so that it is refused and logged like any other."""

    request_class = Request

    def __call__(self, environ: dict[str, Any], start_response: Any) -> Any:
        if _is_malformed(environ):
            environ = environ | dict.fromkeys(_PARSED_EARLY, "") | {MALFORMED: True}
        return super().__call__(environ, start_response)


class RefuseMalformedRequests(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        return error_pages.malformed(request) if MALFORMED in request.META else None


def _is_malformed(environ: dict[str, Any]) -> bool:
    try:
        get_script_name(environ)
        _, parameters = parse_header_parameters(environ.get("CONTENT_TYPE", ""))
        return int(environ.get("CONTENT_LENGTH") or 0) < 0 or not _CHARSETS.fullmatch(_codec(parameters))
    except _PARSE_ERRORS:
        return True


def _codec(parameters: dict[str, str]) -> str:
    """Returns the name of the codec that Django will use."""
    try:
        return codecs.lookup(parameters["charset"]).name
    except LookupError:
        return "utf-8"
