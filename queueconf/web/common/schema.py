"""Which migrations a database has, and whose turn it is to alter it. It may be imported before Django is set up."""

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

# An app's label and a name.
Migration = tuple[str, str]

# Tells queueconf's database from another Django project's.
FIRST = ("clusters", "0001_initial")
# Every version must take the same one.
ADVISORY_LOCK = int.from_bytes(b"queuecnf")


def database_name() -> str:
    """For messages, so without the password."""
    name = connection.settings_dict["NAME"]
    return str(name) if connection.vendor == "sqlite" else f"the PostgreSQL database {name}"


def applied() -> set[Migration]:
    return set(MigrationRecorder(connection).applied_migrations())


def known() -> set[Migration]:
    return set(MigrationLoader(None).graph.nodes)


def unknown(had: Collection[Migration]) -> set[Migration]:
    loader = MigrationLoader(None)
    squashed = {each for migration in loader.disk_migrations.values() for each in migration.replaces}
    return set(had) - loader.disk_migrations.keys() - squashed


def in_order(loader: MigrationLoader, wanted: Collection[Migration]) -> list[migrations.Migration]:
    graph = loader.graph
    every = dict.fromkeys(each for leaf in graph.leaf_nodes() for each in graph.forwards_plan(leaf))
    return [loader.get_migration(*each) for each in every if each in wanted]


def state_after(had: Collection[Migration]) -> ProjectState:
    """The models as they were then."""
    state = ProjectState()
    for migration in in_order(MigrationLoader(None), had):
        migration.mutate_state(state, preserve=False)
    return state


def lock() -> AbstractContextManager[None]:
    """Among all processes that share the database. It ends with its process, and may not be taken twice."""
    return _lock_folder() if connection.vendor == "sqlite" else _advisory_lock()


@contextmanager
def _lock_folder() -> Iterator[None]:
    """Not the file, where closing a descriptor would release SQLite's own locks."""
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
    """A transaction's lock, which a connection pooler cannot hand on, and so on a connection of its own."""
    with closing(connections[DEFAULT_DB_ALIAS].copy()) as own:
        own.set_autocommit(False)
        with own.cursor() as cursor:
            for limit in ("idle_in_transaction_session_timeout", "statement_timeout", "lock_timeout"):
                cursor.execute(f"SET LOCAL {limit} = 0")
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [ADVISORY_LOCK])
        yield
