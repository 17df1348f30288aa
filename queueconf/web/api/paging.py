"""Lists come a part at a time."""

from collections.abc import Sequence
from typing import Any, TypeVar

from django.db.models import QuerySet
from django.http import HttpRequest
from pydantic import BaseModel, Field

from queueconf.web.api.schemas import Paged

T = TypeVar("T")
LONGEST_PAGE = 500


class Paging(BaseModel):
    limit: int = Field(50, ge=1, le=LONGEST_PAGE, description="How many items to give at most.")
    offset: int = Field(0, ge=0, lt=10**9, description="How many to skip.")

    def cut(self, request: HttpRequest, listed: "Sequence[T] | QuerySet[Any, T]") -> tuple[list[T], Paged]:
        total, end = listed.count() if isinstance(listed, QuerySet) else len(listed), self.offset + self.limit
        query = request.GET.copy()
        query["offset"] = str(end)
        following = f"{request.path}?{query.urlencode()}" if end < total else None
        return list(listed[self.offset : end]), {"total": total, "next": following}
