"""Reads and inserts a table's rows as plain values that mean the same in SQLite and PostgreSQL."""

import base64
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.db import DataError, connection, models, transaction
from django.db.migrations.state import ProjectState
from django.db.models.functions import Cast, Length

from queueconf.web.apps.backup.archive import TableHeader, TableRow
from queueconf.web.common.batches import rows_in_batches
from queueconf.web.common.compressed import as_stored
from queueconf.web.common.refusals import Refused

# A batch is limited in bytes as well as in rows, since one row can hold a whole bundle.
BATCH_ROWS = 500
BATCH_BYTES = 2**20


class Table:
    """The database table of one model, as some set of migrations leaves it."""

    def __init__(self, model: type[models.Model]) -> None:
        self.name = model._meta.db_table
        self.label = model._meta.label_lower
        self._key_column = model._meta.auto_field.column if model._meta.auto_field else None
        self._quoted_name = connection.ops.quote_name(self.name)
        self._fields = {
            field.column: field
            for field in model._meta.local_fields
            if field.column and not isinstance(field, models.GeneratedField)
        }
        # This bypasses the model's own managers, which may hide rows or refuse to delete them.
        self._all: models.QuerySet[Any] = models.QuerySet(model)

    def header(self) -> TableHeader:
        return TableHeader(table=self.name, columns=list(self._fields), counter=self._counter())

    def has_columns(self, columns: Sequence[str]) -> bool:
        return sorted(columns) == sorted(self._fields)

    def rows(self) -> Iterator[TableRow]:
        size = min(BATCH_ROWS, 1 + BATCH_BYTES // self._widest_row())
        for row in rows_in_batches(self._all, map(_select_expression, self._fields.values()), size):
            yield [
                base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else value for value in row
            ]

    def fill(self, header: TableHeader, rows: Iterable[TableRow]) -> None:
        with connection.cursor() as cursor:
            if self._all.exists():  # A migration added rows, and the backup has newer copies of them.
                cursor.execute(f"DELETE FROM {self._quoted_name}")
        for batch in _batches(rows):
            self._insert(header.columns, batch)
        if header.counter:
            self._set_counter(header.counter)

    def _insert(self, columns: Sequence[str], rows: Sequence[TableRow]) -> None:
        """Inserts with plain SQL, since the ORM would stamp the rows with today's date."""
        names, places = ", ".join(map(connection.ops.quote_name, columns)), ", ".join(["%s"] * len(columns))
        values = [
            [_database_value(self._fields[name], value) for name, value in zip(columns, row, strict=True)]
            for row in rows
        ]
        try:
            with transaction.atomic(), connection.cursor() as cursor:
                cursor.executemany(f"INSERT INTO {self._quoted_name} ({names}) VALUES ({places})", values)
        except DataError as error:
            if len(rows) == 1:
                which, why = f"{columns[0]} {rows[0][0]}", str(error).splitlines()[0]
                raise Refused(f"This database cannot hold the row of {self.name} with {which}: {why}.") from None
            for row in rows:  # One at a time, to name the row that fails.
                self._insert(columns, [row])

    def _widest_row(self) -> int:
        unbounded = (models.TextField, models.BinaryField, models.JSONField)
        lengths = {
            f"longest_{column}": models.Max(Length(_select_expression(field)))
            for column, field in self._fields.items()
            if isinstance(field, unbounded)
        }
        return 1 + sum(filter(None, self._all.aggregate(**lengths).values()))

    def _counter(self) -> int | None:
        if self._key_column is None:
            return None
        with connection.cursor() as cursor:
            if connection.vendor == "sqlite":
                cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [self.name])
            else:
                cursor.execute(
                    "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))",
                    [self._quoted_name, self._key_column],
                )
            return cursor.fetchone()[0] or None

    def _set_counter(self, counter: int) -> None:
        with connection.cursor() as cursor:
            if connection.vendor == "sqlite":
                cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [self.name])
                cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [self.name, counter])
            else:
                cursor.execute(
                    "SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [self._quoted_name, self._key_column, counter]
                )


def tables_of(state: ProjectState) -> dict[str, Table]:
    all_models = state.apps.get_models(include_auto_created=True)
    tables = (Table(model) for model in all_models if model._meta.managed and not model._meta.proxy)
    return {table.name: table for table in sorted(tables, key=lambda table: table.name)}


def _select_expression(field: "models.Field[Any, Any]") -> models.Expression:
    """Selects JSON as its text, since Python has one None for both SQL's NULL and JSON's null."""
    if isinstance(field, models.JSONField):
        return Cast(field.attname, models.TextField())
    return models.ExpressionWrapper(models.F(field.attname), as_stored(field))


def _database_value(field: "models.Field[Any, Any]", value: object) -> Any:
    if value is None or isinstance(field, models.JSONField):
        return value
    return as_stored(field).get_db_prep_save(field.to_python(value), connection)


def _batches(rows: Iterable[TableRow]) -> Iterator[list[TableRow]]:
    batch, size = [], 0
    for row in rows:
        batch.append(row)
        size += sum(len(value) for value in row if isinstance(value, str))
        if len(batch) == BATCH_ROWS or size > BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
