"""A pooler in transaction mode may give each query of an export to another connection."""

import json

from django.db import connection

from queueconf.web.apps.audit.models import Event
from queueconf.web.pages.review.audit.export import as_json_lines


def test_an_audit_export_survives_a_change_of_connection(stage):
    summaries = [str(number) for number in range(250)]
    Event.objects.bulk_create(Event(action="pooled", summary=summary) for summary in summaries)
    exported = []
    for line in as_json_lines(Event.objects.filter(action="pooled")):
        exported.append(json.loads(line)["summary"])
        if len(exported) % 50 == 0:
            connection.close()
    assert exported == summaries


def test_no_query_leaves_a_cursor_on_the_server(stage):
    Event.objects.bulk_create(Event(action="cursor") for _ in range(3))
    rows = Event.objects.iterator(chunk_size=1)
    next(rows)
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT name FROM pg_cursors WHERE is_holdable")
            assert cursor.fetchall() == []
    assert len(list(rows)) >= 2
