"""Streams the audit log as CSV or JSON lines, oldest first. It reads in batches, since a log can be huge."""

import codecs
import json
from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.db.models import QuerySet

from queueconf.web.apps.audit.models import Event, Value
from queueconf.web.apps.audit.values import LoggedValue
from queueconf.web.common.batches import rows_in_batches
from queueconf.web.pages.common.spreadsheet import csv_lines

# The exported name of each column, with its field of Event.
COLUMNS = {
    "id": "pk",
    "at": "at",
    "cluster": "cluster__name",
    "actor": "actor",
    "action": "action",
    "change": "change_number",
    "summary": "summary",
    "comment": "comment",
    "edits": "edits",
    "token": "token",
}
_BATCH_SIZE = 100


def as_csv(events: QuerySet[Event]) -> Iterator[bytes]:
    yield codecs.BOM_UTF8 + csv_lines([[*COLUMNS, "values"]])
    for row in _event_rows(events):
        row["values"] = json.dumps(row["values"], ensure_ascii=False) if row["values"] else ""
        yield csv_lines([["" if value is None else str(value) for value in row.values()]])


def as_json_lines(events: QuerySet[Event]) -> Iterator[bytes]:
    for row in _event_rows(events):
        yield json.dumps(row | {"edits": json.loads(row["edits"] or "[]")}).encode() + b"\n"


def _event_rows(events: QuerySet[Event]) -> Iterator[dict[str, Any]]:
    """Yields each event as a dict of COLUMNS, with the values that it set under "values"."""
    rows = (dict(zip(COLUMNS, row, strict=True)) for row in rows_in_batches(events, COLUMNS.values(), _BATCH_SIZE))
    while next_rows := list(islice(rows, _BATCH_SIZE)):
        batch: dict[int, dict[str, Any]] = {
            row["id"]: row | {"at": row["at"].isoformat(), "values": []} for row in next_rows
        }
        for value in Value.objects.filter(event__in=batch).order_by("pk").values("event", *LoggedValue._fields):
            batch[value.pop("event")]["values"].append(value)
        yield from batch.values()


EXPORT_FORMATS = {"csv": as_csv, "jsonl": as_json_lines}
