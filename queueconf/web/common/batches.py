"""Reads a large table a few rows at a time, with a query for each batch.

QuerySet.iterator() needs a server-side cursor for that, which is lost behind a pooler such as PgBouncer.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import QuerySet


def rows_in_batches(objects: QuerySet[Any], columns: Iterable[Any], size: int) -> Iterator[list[Any]]:
    """Yields the rows in the order of their primary keys. A column is a field's name or an expression."""
    rows = objects.order_by("pk").values_list("pk", *columns)
    batch = list(rows[:size])
    while batch:
        yield from (values for _, *values in batch)
        batch = list(rows.filter(pk__gt=batch[-1][0])[:size])
