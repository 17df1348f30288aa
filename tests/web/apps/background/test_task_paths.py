"""A task is stored by its function's path. Whoever moves or renames one needs a migration, and this test says so."""

import gzip
import sqlite3
from contextlib import closing

from django.core.management import call_command
from django_tasks_db.models import DBTaskResult

from tests.paths import RELEASES
from tests.races.conftest import connected

PATHS_IN_0_1_0 = {
    "queueconf.web.changes.tasks.rebase_in_review": "rebase_in_review",
    "queueconf.web.live.turns.take_turn": "advance_apply",
    "queueconf.web.notices.tasks.deliver": "deliver",
    "queueconf.web.notices.tasks.schedule_emails": "schedule_emails",
}


def test_tasks_that_0_1_0_queued_find_their_functions(tmp_path, django_db_blocker):
    file = tmp_path / "queueconf.sqlite3"
    file.write_bytes(gzip.decompress((RELEASES / "0.1.0/queueconf.sqlite3.gz").read_bytes()))
    table = DBTaskResult._meta.db_table
    with closing(sqlite3.connect(file)) as database, database:
        ids = [row[0] for row in database.execute(f"SELECT id FROM {table} LIMIT 4")]
        database.executemany(f"UPDATE {table} SET task_path = ? WHERE id = ?", zip(PATHS_IN_0_1_0, ids, strict=True))
    with connected(f"sqlite:///{file}", django_db_blocker):
        call_command("migrate", verbosity=0)
        functions = [DBTaskResult.objects.get(id=task_id).task.name for task_id in ids]
    assert functions == list(PATHS_IN_0_1_0.values())
