"""The log as CSV and as JSON lines, oldest first and a few events at a time."""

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
_BATCH = 100


def as_csv(events: QuerySet[Event]) -> Iterator[bytes]:
    yield codecs.BOM_UTF8 + csv_lines([[*COLUMNS, "values"]])
    for row in _rows(events):
        row["values"] = json.dumps(row["values"], ensure_ascii=False) if row["values"] else ""
        yield csv_lines([["" if value is None else str(value) for value in row.values()]])


def as_json_lines(events: QuerySet[Event]) -> Iterator[bytes]:
    for row in _rows(events):
        yield json.dumps(row | {"edits": json.loads(row["edits"] or "[]")}).encode() + b"\n"


def _rows(events: QuerySet[Event]) -> Iterator[dict[str, Any]]:
    rows = (dict(zip(COLUMNS, each, strict=True)) for each in rows_in_batches(events, COLUMNS.values(), _BATCH))
    while some := list(islice(rows, _BATCH)):
        batch: dict[int, dict[str, Any]] = {
            row["id"]: row | {"at": row["at"].isoformat(), "values": []} for row in some
        }
        for value in Value.objects.filter(event__in=batch).order_by("pk").values("event", *LoggedValue._fields):
            batch[value.pop("event")]["values"].append(value)
        yield from batch.values()


FORMATS = {"csv": as_csv, "jsonl": as_json_lines}
