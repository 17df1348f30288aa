"""Makes a backup. It only reads the database, and does not migrate it."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from importlib.metadata import version
from pathlib import Path

from django.db import connection, transaction
from django.utils import timezone

from queueconf.web.apps.backup import archive
from queueconf.web.apps.backup.tables import Table, tables_of
from queueconf.web.common import schema
from queueconf.web.common.refusals import Refused

# Every other model is saved. These would let the file's reader sign in, or have a restored copy act by itself.
EXCLUDED_MODELS = {
    "sessions.session",
    "background.signingkey",
    "background.heartbeat",
    "django_tasks_database.dbtaskresult",
}


def save(path: Path) -> None:
    with ExitStack() as until_written:
        with schema.lock():
            until_written.enter_context(_snapshot())
            migrations = schema.applied()
            if schema.FIRST not in migrations:
                raise Refused(f"There is no installation in {schema.database_name()}, so there is nothing to back up.")
            if schema.unknown(migrations):
                raise Refused("The database belongs to a later queueconf. Make the backup with that version.")
            tables = [
                each for each in tables_of(schema.state_after(migrations)).values() if each.label not in EXCLUDED_MODELS
            ]
            _keep_in_shape(tables)
        head = archive.BackupHeader(version=version("queueconf"), made_at=timezone.now(), migrations=sorted(migrations))
        archive.write(path, head, _entries(tables))


def _entries(tables: Iterable[Table]) -> Iterator[archive.TableHeader | archive.TableRow]:
    for table in tables:
        yield table.heading()
        yield from table.rows()


@contextmanager
def _snapshot() -> Iterator[None]:
    """Every read sees the database as the first one did, and no writer has to wait."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")  # Django's own transactions take the write lock.
        try:
            yield
        finally:
            connection.rollback()


def _keep_in_shape(tables: Iterable[Table]) -> None:
    """PostgreSQL's snapshots do not cover a table that a migration rewrites, so migrations must wait."""
    if connection.vendor == "postgresql":
        names = ", ".join(connection.ops.quote_name(each.name) for each in tables)
        with connection.cursor() as cursor:
            cursor.execute(f"LOCK TABLE {names} IN ACCESS SHARE MODE")
