"""Restores a backup: makes the tables that it came from, fills them, and migrates them as an upgrade would."""

from collections.abc import Collection, Iterator
from contextlib import closing
from itertools import groupby
from pathlib import Path

from django.core.exceptions import ValidationError
from django.db import IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from queueconf.web.apps.audit.models import record_event
from queueconf.web.apps.background.models import HEARTBEAT_TIMEOUT, Heartbeat
from queueconf.web.apps.backup import archive
from queueconf.web.apps.backup.access import limit_access, read_access
from queueconf.web.apps.backup.tables import Table, tables_of
from queueconf.web.apps.live.models import ACTIVE_STATES, Apply, ApplyState
from queueconf.web.apps.notices.models import Delivery, DeliveryOutcome
from queueconf.web.common import schema
from queueconf.web.common.refusals import Refused

NOT_SENT = "It was waiting when a backup was made. That backup was restored, so it may have been sent already."
NOT_APPLIED = "It was under way when a backup was made. That backup was restored, so the cluster may be further along."
ACCESS_KEPT = "Passwords, roles, API tokens and one-time links are as they were then."


def check_restorable(path: Path) -> archive.BackupHeader:
    """Verifies the file and returns its header, without touching the database."""
    header = archive.verify(path)
    if schema.unknown_migrations(header.migrations):
        raise archive.too_new_error(path, header.version)
    return header


def restore(path: Path, header: archive.BackupHeader, *, replace: bool, keep_access: bool = False) -> list[str]:
    """Restores all of the backup or none of it. Returns sentences that say where people now have less access."""
    # SQLite can alter tables within a transaction only if its checks were put off before that began.
    with schema.lock(), connection.constraint_checks_disabled(), transaction.atomic():
        replaced = read_access(header.made_at)
        _drop_existing_tables(replace=replace)
        _migrate(header.migrations)
        _load_rows(path, tables_of(schema.state_after(header.migrations)))
        _migrate(schema.all_migrations())
        _cancel_pending_work()
        report = [ACCESS_KEPT] if keep_access else limit_access(replaced)
        record_event(
            None, "restore", f"restored the backup of {header.made_at:%Y-%m-%d %H:%M:%S} UTC", comment="\n".join(report)
        )
    return report


def _drop_existing_tables(*, replace: bool) -> None:
    migrations, present = schema.applied_migrations(), connection.introspection.table_names()
    if not present:
        return
    if schema.FIRST not in migrations:
        raise Refused(f"The tables in {schema.database_name()} are not queueconf's. Restore into an empty database.")
    if not replace:
        raise Refused(
            f"There is an installation in {schema.database_name()}. To delete all that it holds, add --replace."
        )
    if Heartbeat._meta.db_table in present and Heartbeat.live().exists():
        raise Refused(
            "A server or a worker is using the database. Stop them all first. "
            f"One that was killed counts for {HEARTBEAT_TIMEOUT.seconds} seconds more."
        )
    ours = {"django_migrations", *connection.introspection.django_table_names()}
    # Tables are matched by their app's prefix too, since the database may be a later version's, which has more.
    prefixes = tuple(f"{app}_" for app, _ in migrations)
    with connection.schema_editor() as editor:
        for name in present:
            if name in ours or name.startswith(prefixes):
                editor.execute(editor.sql_delete_table % {"table": editor.quote_name(name)})


def _migrate(wanted: Collection[schema.Migration]) -> None:
    def after_step(action: str, *_: object) -> None:
        # PostgreSQL does not alter a table while checks of its rows are outstanding.
        if action == "apply_success" and connection.vendor == "postgresql":
            connection.check_constraints()

    executor = MigrationExecutor(connection, after_step)
    missing = schema.in_dependency_order(executor.loader, set(wanted) - schema.applied_migrations())
    executor.migrate([], plan=[(migration, False) for migration in missing])


def _load_rows(path: Path, tables: dict[str, Table]) -> None:
    with closing(archive.read_entries(path)) as entries:
        try:
            for header, rows in _group_by_table(entries):
                table = tables.get(header.table)
                if table is None or not table.has_columns(header.columns):
                    raise archive.damaged_error(
                        path, f"its table {header.table} is not the one that its migrations make"
                    )
                table.fill(header, rows)
            connection.check_constraints()
        except (IntegrityError, ValidationError, ValueError, TypeError) as error:
            raise Refused(f"The rows in {path} do not fit this database: {error}") from None


def _group_by_table(
    entries: Iterator[archive.TableHeader | archive.TableRow],
) -> Iterator[tuple[archive.TableHeader, Iterator[archive.TableRow]]]:
    """Yields each header with the rows that follow it, without holding them in memory."""
    current = None

    def latest_header(entry: archive.TableHeader | archive.TableRow) -> archive.TableHeader | None:
        nonlocal current
        current = entry if isinstance(entry, archive.TableHeader) else current
        return current

    for header, group in groupby(entries, latest_header):
        if header is None:
            raise ValueError("a row comes before any table.")
        yield header, (entry for entry in group if isinstance(entry, list))


def _cancel_pending_work() -> None:
    """Drops waiting deliveries and pauses applies. Their tasks are not in the backup, and may have run since."""
    Delivery.objects.filter(outcome=DeliveryOutcome.WAITING).update(
        outcome=DeliveryOutcome.DROPPED, retry_at=None, problem=NOT_SENT
    )
    Apply.objects.filter(state__in=ACTIVE_STATES).update(state=ApplyState.PAUSED, remark=NOT_APPLIED)
