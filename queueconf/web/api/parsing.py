"""Reads what a request brings, and refuses text that no database or file could hold."""

import codecs
import re
from collections.abc import Iterator
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest
from django.utils.datastructures import MultiValueDict
from ninja.parser import Parser
from pydantic import BaseModel, ConfigDict
from pydantic_core import from_json

from queueconf.core.text.inputs import MAX_FILE_BYTES, InputFile
from queueconf.web.api.errors import JSON, ApiError

MAX_JSON_BYTES = 2 * 1024 * 1024
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_HOLDS_UNSTORABLE = "Text cannot hold a NUL character or half of a surrogate pair."


class Body(BaseModel):
    """A misspelt field is an error, and never a default."""

    model_config = ConfigDict(extra="forbid")


class StrictParser(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        if request.content_type != JSON:
            raise ApiError("unreadable", f"Send this as JSON, with “Content-Type: {JSON}”.")
        if len(request.body) > MAX_JSON_BYTES:
            raise ApiError("too-large", f"JSON may have up to {MAX_JSON_BYTES >> 20} MB. Upload a file instead.")
        try:
            # Unlike the json module, this bounds depth and refuses lone surrogates.
            document = from_json(request.body.removeprefix(codecs.BOM_UTF8), allow_inf_nan=False)
        except ValueError as error:
            raise ApiError("unreadable", f"This is not JSON in UTF-8: {error}.") from None
        if any(map(_UNSTORABLE.search, _texts(document))):
            raise ApiError("unreadable", _HOLDS_UNSTORABLE)
        return document

    def parse_querydict(self, data: MultiValueDict[str, Any], list_fields: list[str], request: HttpRequest) -> Any:
        for name, values in data.lists():
            if any(map(_UNSTORABLE.search, _texts(values))):
                raise ApiError.invalid({"field": name, "message": _HOLDS_UNSTORABLE})
            if len(values) > 1 and name not in list_fields:
                raise ApiError.invalid({"field": name, "message": "Give it only once."})
        return super().parse_querydict(data, list_fields, request)


def input_file(upload: UploadedFile) -> InputFile:
    return InputFile(upload.name or "", upload.read(MAX_FILE_BYTES + 1))


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _texts(each)
