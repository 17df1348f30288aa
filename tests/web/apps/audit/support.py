"""Helpers for tests of the audit log."""

import json

import pytest
from django.db import DatabaseError, connection, transaction

LOG = "/clusters/alpha/audit/"


def assert_database_refuses(sql):
    with pytest.raises(DatabaseError, match="only ever added"), transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(sql)


def exported(client, **query):
    return [json.loads(line) for line in client.get(LOG, query | {"export": "jsonl"}).getvalue().splitlines()]
