"""Installs the database triggers that refuse to change or delete rows of the audit log.

The one exception is deleting the events of a cluster that the log records as purged. SQLite drops a table's triggers
when a migration rebuilds it, so such a migration must `remove` and then `add` them.
"""

from django.db.backends.base.base import BaseDatabaseWrapper

_REFUSAL = "'The audit log is only ever added to.'"
_PURGED = "SELECT purged_cluster FROM audit_event WHERE purged_cluster IS NOT NULL"
# For each table, the SQL condition under which a row may be deleted.
_DELETE_CONDITIONS = {
    "audit_event": f"EXISTS ({_PURGED} AND purged_cluster = OLD.cluster_id)",
    "audit_value": f"EXISTS (SELECT 1 FROM audit_event WHERE id = OLD.event_id AND cluster_id IN ({_PURGED}))",
}


def add(connection: BaseDatabaseWrapper) -> None:
    remove(connection)
    # The first migrations call this too, before the table audit_value and the column purged_cluster exist.
    tables = _DELETE_CONDITIONS if "audit_value" in connection.introspection.table_names() else {"audit_event": "FALSE"}
    statements_for = _for_sqlite if connection.vendor == "sqlite" else _for_postgresql
    _run(connection, [sql for table, may_delete in tables.items() for sql in statements_for(table, may_delete)])


def remove(connection: BaseDatabaseWrapper) -> None:
    if connection.vendor == "sqlite":
        triggers = [f"{table}_no_{operation}" for table in _DELETE_CONDITIONS for operation in ("update", "delete")]
        _run(connection, [f"DROP TRIGGER IF EXISTS {name}" for name in triggers])
    else:
        functions = ["audit_refuse", *(f"{table}_guard" for table in _DELETE_CONDITIONS)]
        _run(connection, [f"DROP FUNCTION IF EXISTS {name}() CASCADE" for name in functions])


def _for_sqlite(table: str, may_delete: str) -> list[str]:
    refuse = f"BEGIN SELECT RAISE(ABORT, {_REFUSAL}); END"
    return [
        f"CREATE TRIGGER {table}_no_update BEFORE UPDATE ON {table} {refuse}",
        f"CREATE TRIGGER {table}_no_delete BEFORE DELETE ON {table} WHEN NOT {may_delete} {refuse}",
    ]


def _for_postgresql(table: str, may_delete: str) -> list[str]:
    body = f"BEGIN IF TG_OP = 'DELETE' THEN IF {may_delete} THEN RETURN OLD; END IF; END IF; RAISE {_REFUSAL}; END"
    guard = f"EXECUTE FUNCTION {table}_guard()"
    return [
        f"CREATE OR REPLACE FUNCTION {table}_guard() RETURNS trigger LANGUAGE plpgsql AS $$ {body} $$",
        f"CREATE TRIGGER {table}_no_update BEFORE UPDATE OR TRUNCATE ON {table} FOR EACH STATEMENT {guard}",
        f"CREATE TRIGGER {table}_no_delete BEFORE DELETE ON {table} FOR EACH ROW {guard}",
    ]


def _run(connection: BaseDatabaseWrapper, statements: list[str]) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
