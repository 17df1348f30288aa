"""Tells which migrations a database has, and provides the lock that a process takes to alter its tables.

It may be imported before Django is set up.
"""

import fcntl
import os
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from django.db import DEFAULT_DB_ALIAS, connection, connections, migrations
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.migrations.state import ProjectState

# An app's label, and the name of one of its migrations.
Migration = tuple[str, str]

# Every database of queueconf has this migration, which tells it from another Django project's.
FIRST = ("clusters", "0001_initial")
# The id of the lock on PostgreSQL. It must never change, since different versions have to exclude each other.
ADVISORY_LOCK = int.from_bytes(b"queuecnf")


def database_name() -> str:
    """Names the database for a message, so without its password."""
    name = connection.settings_dict["NAME"]
    return str(name) if connection.vendor == "sqlite" else f"the PostgreSQL database {name}"


def applied_migrations() -> set[Migration]:
    return set(MigrationRecorder(connection).applied_migrations())


def all_migrations() -> set[Migration]:
    return set(MigrationLoader(None).graph.nodes)


def unknown_migrations(applied: Collection[Migration]) -> set[Migration]:
    """Returns those of the given migrations that this version does not have, as after a downgrade."""
    loader = MigrationLoader(None)
    squashed = {key for migration in loader.disk_migrations.values() for key in migration.replaces}
    return set(applied) - loader.disk_migrations.keys() - squashed


def in_dependency_order(loader: MigrationLoader, wanted: Collection[Migration]) -> list[migrations.Migration]:
    graph = loader.graph
    ordered = dict.fromkeys(key for leaf in graph.leaf_nodes() for key in graph.forwards_plan(leaf))
    return [loader.get_migration(*key) for key in ordered if key in wanted]


def state_after(applied: Collection[Migration]) -> ProjectState:
    """Returns the models as the given migrations leave them."""
    state = ProjectState()
    for migration in in_dependency_order(MigrationLoader(None), applied):
        migration.mutate_state(state, preserve=False)
    return state


def lock() -> AbstractContextManager[None]:
    """Excludes all other processes that share the database. The lock ends with its process, and is not reentrant."""
    return _lock_folder() if connection.vendor == "sqlite" else _advisory_lock()


@contextmanager
def _lock_folder() -> Iterator[None]:
    """Locks SQLite's folder and not its file, since closing a descriptor of that would release SQLite's own locks."""
    folder = Path(connection.settings_dict["NAME"]).resolve().parent
    try:
        descriptor = os.open(folder, os.O_RDONLY)
    except OSError as error:
        raise ImproperlyConfigured(f"The database cannot be used: {folder}: {error.strerror}.") from None
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def _advisory_lock() -> Iterator[None]:
    """Takes a transaction-level lock, which is safe behind a pooler. That transaction needs a connection of its own."""
    with closing(connections[DEFAULT_DB_ALIAS].copy()) as lock_connection:
        lock_connection.set_autocommit(False)
        with lock_connection.cursor() as cursor:
            for limit in ("idle_in_transaction_session_timeout", "statement_timeout", "lock_timeout"):
                cursor.execute(f"SET LOCAL {limit} = 0")
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [ADVISORY_LOCK])
        yield
