"""Tells when the database is at fault and queueconf is not: from an error that it gave, or by trying it.

It may be imported before Django is set up.
"""

import errno
import math
import sqlite3
import tempfile
import time
from enum import StrEnum
from pathlib import Path

from django.db import Error, InterfaceError, OperationalError, connection, transaction
from django.db.backends.utils import CursorWrapper

from queueconf.web.common.transactions import impatient_transaction

RETRY_AFTER_SECONDS = 10
# The room that a trial asks for. It is given back at once, before it reaches the disk.
_TRIAL_BYTES = 64 * 1024
_TRIAL_INTERVAL_SECONDS = 10
_TRIAL_WAIT_MILLISECONDS = 50
# It needs all that a write needs, and changes no row.
_EMPTY_WRITE = "UPDATE django_migrations SET name = name WHERE id < 0"

_room_found_at = -math.inf


class Outage(StrEnum):
    """Why the database cannot be used, in words that anyone may read."""

    READ_ONLY = "The database cannot be written: it is read-only."
    FULL = "The database cannot be written: its disk is full."
    BUSY = "The database is too busy to answer."
    UNREACHABLE = "The database cannot be reached. It may be restarting."
    DAMAGED = "The database cannot be used: its files are missing or damaged, or its disk is failing."


_BY_SQLITE_CODE = {
    sqlite3.SQLITE_READONLY: Outage.READ_ONLY,
    sqlite3.SQLITE_PERM: Outage.READ_ONLY,
    sqlite3.SQLITE_FULL: Outage.FULL,
    sqlite3.SQLITE_BUSY: Outage.BUSY,
    sqlite3.SQLITE_CANTOPEN: Outage.DAMAGED,
    sqlite3.SQLITE_IOERR: Outage.DAMAGED,
    sqlite3.SQLITE_CORRUPT: Outage.DAMAGED,
    sqlite3.SQLITE_NOTADB: Outage.DAMAGED,
}
# By PostgreSQL's error code, or its start.
_BY_SQLSTATE = {
    "08": Outage.UNREACHABLE,  # connection_exception
    "25006": Outage.READ_ONLY,  # read_only_sql_transaction
    "42501": Outage.READ_ONLY,  # insufficient_privilege
    "53100": Outage.FULL,  # disk_full
    "53300": Outage.BUSY,  # too_many_connections
    "55P03": Outage.BUSY,  # lock_not_available
    "57014": Outage.BUSY,  # query_canceled
    "57P": Outage.UNREACHABLE,  # admin_shutdown, crash_shutdown, cannot_connect_now
    "58": Outage.DAMAGED,  # system_error
}
_BY_ERRNO = {
    errno.ENOSPC: Outage.FULL,
    errno.EDQUOT: Outage.FULL,
    errno.EROFS: Outage.READ_ONLY,
    errno.EACCES: Outage.READ_ONLY,
    errno.EPERM: Outage.READ_ONLY,
}


def outage_behind(error: BaseException | None) -> Outage | None:
    """Returns the outage that led to an error, if one did. Django's sessions, for one, raise errors of their own."""
    while error is not None:
        if isinstance(error, Error) and (outage := _outage_of(error)):
            return outage
        error = error.__context__
    return None


def try_writing() -> None:
    """Raises a database error if a write would. It stores nothing, and hardly waits for another writer."""
    # On a full disk, a small write to SQLite's own file may still find a free page.
    if connection.vendor == "sqlite" and (cause := _folder_error()):
        raise OperationalError(f"{cause.strerror}.") from cause
    try:
        with impatient_transaction(milliseconds=_TRIAL_WAIT_MILLISECONDS), connection.cursor() as cursor:
            cursor.execute(_EMPTY_WRITE)
            if connection.vendor == "postgresql":
                _try_growing(cursor)
            transaction.set_rollback(True)
    except Error as error:
        if outage_behind(error) is not Outage.BUSY:
            raise


def start_afresh() -> None:
    """Forgets the last trial, and drops the connection: one that was opened on a read-only database may stay so."""
    global _room_found_at
    _room_found_at = -math.inf
    if not connection.in_atomic_block:
        connection.close()


def _outage_of(error: Error) -> Outage | None:
    cause = error.__cause__
    if connection.vendor == "sqlite":
        code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR):  # Neither says why.
            cause = _folder_error() or cause
        if isinstance(cause, OSError):
            return _BY_ERRNO.get(cause.errno or 0, Outage.DAMAGED)
        return _BY_SQLITE_CODE.get(code)
    if state := getattr(cause, "sqlstate", None):
        return next((outage for start, outage in _BY_SQLSTATE.items() if state.startswith(start)), None)
    return Outage.UNREACHABLE if isinstance(error, OperationalError | InterfaceError) else None


def _folder_error() -> OSError | None:
    """Tries to write a new file beside SQLite's."""
    try:
        with tempfile.TemporaryFile(dir=Path(connection.settings_dict["NAME"]).resolve().parent) as scratch:
            scratch.write(bytes(_TRIAL_BYTES))
    except OSError as error:
        return error
    return None


def _try_growing(cursor: CursorWrapper) -> None:
    """PostgreSQL finds a disk full only when a file has to grow. This leaves dead rows, so it is done seldom."""
    global _room_found_at
    if time.monotonic() - _room_found_at > _TRIAL_INTERVAL_SECONDS:
        cursor.execute("SELECT has_database_privilege(current_database(), 'TEMPORARY')")
        if cursor.fetchone()[0]:
            rows = _TRIAL_BYTES // 32
            cursor.execute(f"CREATE TEMPORARY TABLE queueconf_trial AS SELECT generate_series(1, {rows})")
        _room_found_at = time.monotonic()
