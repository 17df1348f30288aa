"""Provides the two kinds of transaction: that of an action, and that of a write which may be left undone."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import ParamSpec, TypeVar

from django.db import connection, transaction

from queueconf.evaluation.deferral import run_deferring

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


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
    """Runs a transaction that raises OperationalError if it has to wait longer than this for a lock."""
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
