import gzip
import re
import sqlite3
import subprocess
from contextlib import closing

import pytest
from django.contrib.sessions.backends.db import SessionStore
from django.core.management import call_command
from django.db import connection
from django.db.models import BinaryField
from django.db.models.functions import Cast
from django_tasks_db.models import DBTaskResult

from queueconf.evaluation import cache
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.audit.models import Event
from queueconf.web.apps.backup.saving import save
from queueconf.web.apps.clusters.models import Cluster, Deletion
from queueconf.web.apps.lifecycle import actions, purging
from tests.races.conftest import connected
from tests.races.postgres import programs_folder
from tests.releases.population import populate
from tests.web.apps.backup.databases import KINDS, empty_database, every_table

# Each is only in the cluster yarn: a queue, a job list, a member, an address, a token, a traceback and a message.
WORDS = [b"root.prod.etl", b"A day", b"analyst1", b"unused.invalid:8090", b"<sched-conf/>", b"hunter2"]


@pytest.fixture(params=KINDS)
def url(request, tmp_path, django_db_blocker):
    with empty_database(request.param, tmp_path) as url, connected(url, django_db_blocker):
        if request.param == "sqlite":
            connection.cursor().execute("PRAGMA secure_delete=OFF")  # Some builds overwrite by themselves.
        call_command("migrate", verbosity=0)
        populate()
        yield url


def stored_bytes(url, folder):
    if connection.vendor == "sqlite":
        return b"".join(file.read_bytes() for file in folder.glob("queueconf.sqlite3*"))
    return subprocess.run([programs_folder() / "pg_dump", url], capture_output=True, check=True).stdout


def rows_of_others(cluster):
    others = Cluster.objects.exclude(pk=cluster.pk)
    return [
        list(rows.order_by("pk").values()) for each in others for rows in (each.revisions, each.changes, each.events)
    ]


def test_nothing_of_a_deleted_cluster_is_left_and_all_of_the_others_is(url, tmp_path):
    admin, cluster = User.objects.get(username="admin1"), Cluster.objects.get(name="yarn")
    subjects = purging.rows_by_task_path(cluster)
    own = {str(pk) for pk in subjects["queueconf.web.apps.notices.tasks.deliver"].values_list("pk", flat=True)}
    tasks = [each.pk for each in DBTaskResult.objects.all() if each.args_kwargs["args"][0] in own]
    DBTaskResult.objects.filter(pk__in=tasks).update(status="FAILED", traceback="KeyError: hunter2")
    session = SessionStore()
    session.update({"_messages": "hunter2", "other": 1})
    session.save()
    # What is stored compressed is looked for by a piece of it.
    bundle = cluster.revisions.values_list(Cast("bundle", BinaryField()), flat=True).latest("number")
    packed = [bundle[-100:-70], bytes(cluster.job_lists.get().packed)[10:40]]
    words = WORDS + [each if connection.vendor == "sqlite" else each.hex().encode() for each in packed]
    others, digest, before = rows_of_others(cluster), cluster.latest.content.digest, stored_bytes(url, tmp_path)
    assert [word for word in words if word not in before] == []
    assert cache.find(("content", digest))
    task_count = DBTaskResult.objects.count()

    if connection.vendor == "sqlite":
        # While a backup reads, the log cannot be emptied. The admin is told, and the worker finishes later.
        connection.cursor().execute("PRAGMA busy_timeout=0")
        with closing(sqlite3.connect(tmp_path / "queueconf.sqlite3")) as reader:
            reader.execute("BEGIN").execute("SELECT * FROM audit_event").fetchall()
            assert not actions.delete(admin, cluster, "yarn")
        assert purging.compact_after_deletions()
    else:
        assert actions.delete(admin, cluster, "yarn")

    after = stored_bytes(url, tmp_path)
    save(tmp_path / "backup.gz")
    backup = gzip.decompress((tmp_path / "backup.gz").read_bytes())
    assert [word for word in words if word in after + backup] == []
    assert not [row for rows in every_table().values() for row in rows if row.get("cluster_id") == cluster.pk]
    assert not cache.find(("content", digest))
    assert dict(SessionStore(session.session_key).items()) == {"other": 1}
    assert 0 < DBTaskResult.objects.count() <= task_count - len(tasks)
    assert set(DBTaskResult.objects.values_list("task_path", flat=True)) <= subjects.keys()
    assert rows_of_others(cluster) == others
    assert Deletion.objects.get().is_compacted
    assert re.match(r"admin1 deleted .* yarn .* 3 revisions", str(Event.objects.latest("pk")))
