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

# These would let whoever reads the file sign in, or make a restored copy act by itself. All other models are saved.
EXCLUDED_MODELS = {
    "sessions.session",
    "background.signingkey",
    "background.heartbeat",
    "django_tasks_database.dbtaskresult",
    # These can be worked out again.
    "results.result",
}


def save(path: Path) -> None:
    with ExitStack() as until_written:
        with schema.lock():
            until_written.enter_context(_snapshot())
            migrations = schema.applied_migrations()
            if schema.FIRST not in migrations:
                raise Refused(f"There is no installation in {schema.database_name()}, so there is nothing to back up.")
            if schema.unknown_migrations(migrations):
                raise Refused("The database belongs to a later queueconf. Make the backup with that version.")
            all_tables = tables_of(schema.state_after(migrations)).values()
            tables = [table for table in all_tables if table.label not in EXCLUDED_MODELS]
            _block_migrations(tables)
        header = archive.BackupHeader(
            version=version("queueconf"), made_at=timezone.now(), migrations=sorted(migrations)
        )
        archive.write(path, header, _entries(tables))


def _entries(tables: Iterable[Table]) -> Iterator[archive.TableHeader | archive.TableRow]:
    for table in tables:
        yield table.header()
        yield from table.rows()


@contextmanager
def _snapshot() -> Iterator[None]:
    """Makes every read see the database as the first one did, without making any writer wait."""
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


def _block_migrations(tables: Iterable[Table]) -> None:
    """Makes migrations wait for the backup, since PostgreSQL's snapshots do not cover a table that one rewrites."""
    if connection.vendor == "postgresql":
        names = ", ".join(connection.ops.quote_name(table.name) for table in tables)
        with connection.cursor() as cursor:
            cursor.execute(f"LOCK TABLE {names} IN ACCESS SHARE MODE")
