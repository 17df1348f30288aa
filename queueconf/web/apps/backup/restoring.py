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
from queueconf.web.apps.live.models import AT_WORK, Apply, ApplyState
from queueconf.web.apps.notices.models import Delivery, DeliveryOutcome
from queueconf.web.common import schema
from queueconf.web.common.refusals import Refused

NOT_SENT = "It was waiting when a backup was made. That backup was restored, so it may have been sent already."
NOT_APPLIED = "It was under way when a backup was made. That backup was restored, so the cluster may be further along."
ACCESS_KEPT = "Passwords, roles, API tokens and one-time links are as they were then."


def check_restorable(path: Path) -> archive.BackupHeader:
    """It does not touch the database."""
    head = archive.verified_head(path)
    if schema.unknown(head.migrations):
        raise archive.too_new(path, head.version)
    return head


def restore(path: Path, head: archive.BackupHeader, *, replace: bool, keep_access: bool = False) -> list[str]:
    """All of it or nothing. Says, in sentences, where people have less access than the backup gave them."""
    # SQLite can alter tables within a transaction only if its checks were put off before that began.
    with schema.lock(), connection.constraint_checks_disabled(), transaction.atomic():
        replaced = read_access(head.made_at)
        _make_room(replace=replace)
        _migrate(head.migrations)
        _fill(path, tables_of(schema.state_after(head.migrations)))
        _migrate(schema.known())
        _cancel_pending_work()
        said = [ACCESS_KEPT] if keep_access else limit_access(replaced)
        record_event(
            None, "restore", f"restored the backup of {head.made_at:%Y-%m-%d %H:%M:%S} UTC", comment="\n".join(said)
        )
    return said


def _make_room(*, replace: bool) -> None:
    migrations, present = schema.applied(), connection.introspection.table_names()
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
    # By their prefix too, since this may be the way back from a later version, which has more tables.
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
    missing = set(wanted) - schema.applied()
    executor.migrate([], plan=[(each, False) for each in schema.in_order(executor.loader, missing)])


def _fill(path: Path, tables: dict[str, Table]) -> None:
    with closing(archive.read_entries(path)) as entries:
        try:
            for heading, rows in _by_table(entries):
                if heading.table not in tables or not tables[heading.table].has_columns(heading.columns):
                    raise archive.damaged(path, f"its table {heading.table} is not the one that its migrations make")
                tables[heading.table].fill(heading, rows)
            connection.check_constraints()
        except (IntegrityError, ValidationError, ValueError, TypeError) as error:
            raise Refused(f"The rows in {path} do not fit this database: {error}") from None


def _by_table(
    entries: Iterator[archive.TableHeader | archive.TableRow],
) -> Iterator[tuple[archive.TableHeader, Iterator[archive.TableRow]]]:
    heading = None

    def latest_heading(entry: archive.TableHeader | archive.TableRow) -> archive.TableHeader | None:
        nonlocal heading
        heading = entry if isinstance(entry, archive.TableHeader) else heading
        return heading

    for each, group in groupby(entries, latest_heading):
        if each is None:
            raise ValueError("a row comes before any table.")
        yield each, (entry for entry in group if isinstance(entry, list))


def _cancel_pending_work() -> None:
    """Its tasks are not in the backup, since the original may have done them since."""
    Delivery.objects.filter(outcome=DeliveryOutcome.WAITING).update(
        outcome=DeliveryOutcome.DROPPED, retry_at=None, problem=NOT_SENT
    )
    Apply.objects.filter(state__in=AT_WORK).update(state=ApplyState.PAUSED, remark=NOT_APPLIED)
