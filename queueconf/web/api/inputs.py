"""Parses API requests strictly, and defines the fields and the paging that several operations share."""

import codecs
import re
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, TypeVar

from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.datastructures import MultiValueDict
from ninja.parser import Parser
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints
from pydantic_core import from_json

from queueconf.web.api.errors import JSON, ApiError
from queueconf.web.api.schemas import Paged
from queueconf.web.apps.clusters.models import Cluster, Revision
from queueconf.web.pages.review.changes.forms import LONGEST_COMMENT

T = TypeVar("T")

MAX_JSON_BYTES = 2 * 1024 * 1024
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_UNSTORABLE_MESSAGE = "Text cannot hold a NUL character or half of a surrogate pair."


class Body(BaseModel):
    """The base of every JSON body. It refuses unknown fields, so that a misspelt one does not fall back
    to a default.
    """

    model_config = ConfigDict(extra="forbid")


class StrictParser(Parser):
    """Refuses oversized JSON, repeated parameters, and text that no database or file could hold."""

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
        if any(map(_UNSTORABLE.search, _strings_in(document))):
            raise ApiError("unreadable", _UNSTORABLE_MESSAGE)
        return document

    def parse_querydict(self, data: MultiValueDict[str, Any], list_fields: list[str], request: HttpRequest) -> Any:
        for name, values in data.lists():
            if any(map(_UNSTORABLE.search, _strings_in(values))):
                raise ApiError.invalid({"field": name, "message": _UNSTORABLE_MESSAGE})
            if len(values) > 1 and name not in list_fields:
                raise ApiError.invalid({"field": name, "message": "Give it only once."})
        return super().parse_querydict(data, list_fields, request)


def _strings_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _strings_in([*value, *value.values()])
    elif isinstance(value, list):
        for item in value:
            yield from _strings_in(item)


def _require_one_line(text: str) -> str:
    if len(text.splitlines()) > 1:
        raise ValueError("A title is one line")
    return text


RevisionNumber = Annotated[int, Field(ge=1, lt=10**9)]
CommentText = Annotated[str, Field(max_length=LONGEST_COMMENT)]
Title = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200), AfterValidator(_require_one_line)]


# The body of a request that acts on a change, but only if the change is still as the caller read it.
class Seen(Body):
    digest: str = Field(
        pattern="^[0-9a-f]{64}$", description="The change's, as you read it. If it has another by now, nothing is done."
    )


def base_revision(cluster: Cluster, number: int) -> Revision:
    if revision := cluster.revisions.filter(number=number).first():
        return revision
    raise ApiError.invalid({"field": "base", "message": f"There is no revision {number}."})


class Paging(BaseModel):
    """The query parameters of every operation that returns a list."""

    limit: int = Field(50, ge=1, le=500, description="How many items to give at most.")
    offset: int = Field(0, ge=0, lt=10**9, description="How many to skip.")

    def paginate(self, request: HttpRequest, items: "Sequence[T] | QuerySet[Any, T]") -> tuple[list[T], Paged]:
        """Returns the requested items, and the fields "total" and "next" for the answer."""
        total = items.count() if isinstance(items, QuerySet) else len(items)
        end = self.offset + self.limit
        query = request.GET.copy()
        query["offset"] = str(end)
        next_url = f"{request.path}?{query.urlencode()}" if end < total else None
        return list(items[self.offset : end]), {"total": total, "next": next_url}
