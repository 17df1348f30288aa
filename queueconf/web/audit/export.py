"""The log as CSV and as JSON lines, oldest first and a few events at a time."""

import codecs
import json
from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from queueconf.web.audit.models import Event
from queueconf.web.batches import rows_in_batches
from queueconf.web.tables.spreadsheet import csv_lines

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


def as_csv(events: QuerySet[Event]) -> Iterator[bytes]:
    yield codecs.BOM_UTF8 + csv_lines([COLUMNS])
    for row in _rows(events):
        yield csv_lines([["" if value is None else str(value) for value in row.values()]])


def as_json_lines(events: QuerySet[Event]) -> Iterator[bytes]:
    for row in _rows(events):
        yield json.dumps(row | {"edits": json.loads(row["edits"] or "[]")}).encode() + b"\n"


def _rows(events: QuerySet[Event]) -> Iterator[dict[str, Any]]:
    for values in rows_in_batches(events, COLUMNS.values(), 100):
        row = dict(zip(COLUMNS, values, strict=True))
        yield row | {"at": row["at"].isoformat()}


FORMATS = {"csv": as_csv, "jsonl": as_json_lines}
