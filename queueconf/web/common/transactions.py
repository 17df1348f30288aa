"""Provides the two kinds of transaction: that of an action, and that of a write which may be left undone."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import ParamSpec, TypeVar

from django.db import OperationalError, connection, transaction

from queueconf.evaluation.deferral import run_deferring

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

_POSTGRESQL_LOCK_NOT_AVAILABLE = "55P03"


class Busy(OperationalError):
    """Another transaction holds a lock that a write needs."""


def atomic_action(action: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    """Runs an action in a transaction that does no slow work.

    Where the action needs a value that is slow to make, it is rolled back, and is run again once the value is there.
    So it must have no effect outside the database until it has all such values.
    """
    attempt = transaction.atomic(action)

    @wraps(action)
    def run(*arguments: Arguments.args, **named: Arguments.kwargs) -> Value:
        return run_deferring(lambda: attempt(*arguments, **named))

    return run


@contextmanager
def impatient_transaction(*, milliseconds: int = 1) -> Iterator[None]:
    """Runs a transaction that raises Busy if it has to wait longer than this for a lock."""
    try:
        with _waiting_at_most(milliseconds):
            yield
    except OperationalError as error:
        is_sqlite_busy = getattr(error.__cause__, "sqlite_errorname", "").startswith("SQLITE_BUSY")
        if is_sqlite_busy or getattr(error.__cause__, "sqlstate", "") == _POSTGRESQL_LOCK_NOT_AVAILABLE:
            raise Busy(*error.args) from error
        raise


@contextmanager
def _waiting_at_most(milliseconds: int) -> Iterator[None]:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute(f"SET LOCAL lock_timeout = {milliseconds:d}")
                yield
            return
        usual = cursor.execute("PRAGMA busy_timeout").fetchone()[0]
        cursor.execute(f"PRAGMA busy_timeout = {milliseconds:d}")
        try:
            with transaction.atomic():
                yield
        finally:
            connection.cursor().execute(f"PRAGMA busy_timeout = {usual:d}")
