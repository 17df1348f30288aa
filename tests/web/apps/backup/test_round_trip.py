"""From each kind of database into each."""

import gzip
import threading
import tracemalloc

import pytest
from django.conf import settings
from django.core.management import call_command
from django.db import connection, connections

from queueconf.core.workloads.jobs import Job
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.audit.models import Event
from queueconf.web.apps.backup import archive, restoring, saving
from queueconf.web.apps.backup.tables import Table
from queueconf.web.apps.changes.bundles import draft_bundle
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.clusters.models import Cluster
from queueconf.web.apps.job_replay.actions import add_job_list
from queueconf.web.apps.job_replay.models import JobList
from queueconf.web.apps.people import users
from tests.paths import RELEASES
from tests.races.conftest import connected
from tests.races.racer import connect
from tests.web.apps.audit.support import assert_database_refuses
from tests.web.apps.backup.databases import every_table, restore
from tests.web.cast import client_of
from tests.web.tasks import run_tasks

NOT_RESTORED = (
    "sessions.session",
    "django_tasks_database.dbtaskresult",
    "background.heartbeat",
    "background.signingkey",
)


def test_every_table_and_bundle_comes_back_and_nothing_starts_by_itself(source, target):
    restore(source.backup, keep_access=True)
    before, after = dict(source.tables), every_table()
    assert all(before[name] for name in NOT_RESTORED[:2])
    assert {each["outcome"] for each in before["notices.delivery"]} == {"waiting"}
    assert any(each["at"].microsecond for each in before["audit.event"])
    assert after["audit.event"].pop()["action"] == "restore"
    called_off = {"outcome": "dropped", "problem": restoring.NOT_SENT}
    before["notices.delivery"] = [each | called_off for each in before["notices.delivery"]]
    assert after == before | {name: [] for name in NOT_RESTORED}
    assert run_tasks() == 0

    admin = User.objects.get(username="admin1")
    client, names = client_of(admin), dict(Cluster.objects.values_list("pk", "name"))
    assert len(before["clusters.revision"]) == 9
    for each in before["clusters.revision"]:
        address = f"/clusters/{names[each['cluster_id']]}/revisions/{each['number']}/download/bundle/"
        assert client.get(address).content == each["bundle"]
    assert draft_bundle(Change.objects.latest("pk")) == source.draft_bundle

    # List 2 was deleted, and a link to it must not lead to another.
    assert add_job_list(admin, Cluster.objects.get(name="yarn"), "Next", [Job("analyst1")]).pk == 3
    assert_database_refuses("DELETE FROM audit_event")


def test_the_file_holds_neither_a_session_nor_the_secret_key(source):
    text = gzip.decompress(source.backup.read_bytes()).decode()
    assert "admin1" in text
    assert source.tables["sessions.session"][0]["session_key"] not in text
    assert settings.SECRET_KEY not in text


def test_it_is_of_one_moment_and_writers_do_not_wait(source, tmp_path, django_db_blocker, monkeypatch):
    def invite():
        connect(source.url)
        users.invite(User.objects.get(username="admin1"), "latecomer1")
        connections["default"].close()

    def rows(table, really=Table.rows):
        if table.name == "accounts_user":  # Its links have been read, and the log has not.
            writer = threading.Thread(target=invite)
            writer.start()
            writer.join(60)
            assert not writer.is_alive()
        return really(table)

    monkeypatch.setattr(Table, "rows", rows)
    with connected(source.url, django_db_blocker):
        saving.save(tmp_path / "backup.gz")
        assert Event.objects.latest("pk").summary == "invited latecomer1"
    assert b"latecomer1" not in gzip.decompress((tmp_path / "backup.gz").read_bytes())


def test_a_backup_of_older_tables_ends_up_as_an_upgrade_would_leave_them(target, tmp_path, django_db_blocker):
    old = tmp_path / "old"
    kept = min(RELEASES.glob("*/queueconf.sqlite3.gz"))
    old.write_bytes(gzip.decompress(kept.read_bytes()))
    with connected(f"sqlite:///{old}", django_db_blocker):
        call_command("migrate", "changes", "0001", verbosity=0)
        call_command("migrate", "clusters", "0002", verbosity=0)
        saving.save(tmp_path / "backup.gz")
        call_command("migrate", verbosity=0)
        upgraded = every_table()
    headings = [each for each in archive.read_entries(tmp_path / "backup.gz") if isinstance(each, archive.TableHeader)]
    assert "rebased_to" not in {each.table: each.columns for each in headings}["changes_approval"]
    restore(tmp_path / "backup.gz", keep_access=True)
    restored = every_table()
    for name in ("changes.change", "changes.approval", "clusters.cluster", "clusters.revision", "accounts.user"):
        assert restored[name] == upgraded[name] != []


def peak_of(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("source", ["sqlite"], indirect=True)
def test_memory_goes_by_the_largest_row_and_not_by_their_number(source, target, tmp_path, monkeypatch):
    rows, size = 60, 2**19
    restore(source.backup)
    model = JobList.objects.values().first() | {"id": None, "packed": bytes(size)}
    for _ in range(rows):
        JobList.objects.create(**model)
    peaks = []
    for module, name in ((archive, "write"), (restoring, "_load_rows")):
        really = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given, really=really: peaks.append(peak_of(lambda: really(*given))))
    saving.save(tmp_path / "backup.gz")
    restore(tmp_path / "backup.gz", replace=True)
    assert JobList.objects.count() == rows + 1
    assert len(peaks) == 2
    assert max(peaks) < rows * size / 3, connection.vendor
