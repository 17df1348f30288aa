"""Real servers on one database: two instances that share only PostgreSQL, or one with two processes on SQLite."""

import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import pytest
from django.db.migrations.recorder import MigrationRecorder
from django_tasks_db.models import DBTaskResult

from queueconf.schedulers.registry import SCHEDULERS
from queueconf.web.apps.accounts.models import PasswordLink
from queueconf.web.apps.background.models import STARTING_WORKER_ID, Heartbeat, SigningKey
from queueconf.web.apps.backup.saving import save
from queueconf.web.apps.clusters.models import Cluster
from tests.races.conftest import connected
from tests.races.crowd import Crowd
from tests.races.editors import Editor
from tests.races.ledger import check, exported_keys, keys_set_by
from tests.races.stage import IS_FULL
from tests.races.team import Team
from tests.web.apps.backup.databases import KINDS, empty_database, restore
from tests.web.apps.notices.servers import SECRET, webhook_receiver
from tests.web.serving import QUEUECONF, environment, serving
from tests.web.tasks import eventually
from tests.web.visitor import Visitor

KILLS = 4 if IS_FULL else 1
on_postgresql = pytest.mark.parametrize("site", ["postgresql"], indirect=True)


class Site(NamedTuple):
    database: str
    folders: list
    instances: list
    receiver: Any

    @property
    def origins(self):
        return [each.url for each in self.instances]


@pytest.fixture(scope="module", params=KINDS)
def site(request, tmp_path_factory):
    """Its instances start at once, on an empty database, and are given no secret key."""
    root = tmp_path_factory.mktemp("site")
    program = root / "queueconf"
    program.write_text(f"#!{sys.executable}\n{Path(__file__).with_name('doomed.py').read_text()}")
    program.chmod(0o700)
    how_many, options = (2, ["--example"]) if request.param == "postgresql" else (1, ["--processes", "2"])
    folders = [tmp_path_factory.mktemp("instance") for _ in range(how_many)]
    with empty_database(request.param, root) as url, webhook_receiver() as receiver, ExitStack() as running:
        variables = {"QUEUECONF_WEBHOOK_URL": receiver.url, "QUEUECONF_WEBHOOK_SECRET": SECRET, "no_proxy": "*"}
        starts = [
            serving(each, *options, program=program, variables=variables | {"DATABASE_URL": url}) for each in folders
        ]
        with ThreadPoolExecutor(how_many) as pool:
            instances = list(pool.map(running.enter_context, starts))
        yield Site(url, folders, instances, receiver)


@pytest.fixture(autouse=True)
def _on_its_database(site, django_db_blocker, settings):
    with connected(site.database, django_db_blocker):
        agreed = SigningKey.objects.first()
        settings.SECRET_KEY = agreed.generated if agreed else (site.folders[0] / "data/secret-key").read_text()
        yield


def workers():
    return Heartbeat.live().exclude(worker_id=STARTING_WORKER_ID).count()


@on_postgresql
def test_instances_that_start_at_once_act_as_one(site):
    migrations = list(MigrationRecorder.Migration.objects.values_list("app", "name"))
    assert len(migrations) == len(set(migrations))
    assert Cluster.objects.exclude(name__startswith="cluster").count() == len(SCHEDULERS)
    assert len({(each / "data/secret-key").read_text() for each in site.folders}) == 2
    links = [each.first_admin_link for each in site.instances]
    (link,) = [each for each in links if PasswordLink.live(urlsplit(each).path.split("/")[2]).exists()]

    admin = Visitor(link, username="admin1")
    eventually(lambda: workers() == 2)
    for here, there in [site.origins, site.origins[::-1]] * 5:
        assert admin.open(f"{here}/notices/").post(f"{there}/notices/test-webhook/").url == f"{there}/notices/"
    eventually(lambda: not DBTaskResult.objects.exclude(status="SUCCESSFUL").exists())
    tests = [each.payload["id"] for each in site.receiver.calls if "test" in each.payload["type"]]
    assert len(tests) == len(set(tests)) == 10


@on_postgresql
def test_an_instance_with_another_key_is_refused(site, tmp_path):
    variables = environment(tmp_path / "data") | {"DATABASE_URL": site.database, "QUEUECONF_SECRET_KEY": "other " * 10}
    ended = subprocess.run([QUEUECONF, "serve", "--port", "0"], env=variables, capture_output=True, timeout=180)
    assert ended.returncode == 2
    assert b"has a different secret key" in ended.stderr
    assert not (tmp_path / "data").exists()


@on_postgresql
def test_another_wsgi_server_honours_the_sessions(site, tmp_path):
    team = Team()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = [QUEUECONF.with_name("gunicorn"), f"--bind=fd://{listener.fileno()}", "queueconf.web.wsgi"]
        variables = environment(tmp_path / "data") | {"DATABASE_URL": site.database, "HOME": str(tmp_path)}
        with subprocess.Popen(command, cwd=tmp_path, env=variables, pass_fds=[listener.fileno()]) as server:
            try:
                editor = Editor(team.editor, [f"http://127.0.0.1:{listener.getsockname()[1]}"])
                assert editor.edit(f"/clusters/{team.cluster.name}/latest/")
            finally:
                server.terminate()


def test_twenty_editors_lose_nothing_when_a_process_is_killed(site, tmp_path, django_db_blocker):
    eventually(lambda: workers() == len(site.instances))
    team, dooms = Team(), [folder / "doom" for folder in site.folders]
    crowd = Crowd(team, site.origins)
    with crowd.at_work():
        for _ in range(KILLS):
            for doom in dooms:
                doom.touch()
            crowd.work_until(lambda: not all(map(Path.exists, dooms)))
        for doom in dooms:
            doom.unlink(missing_ok=True)
        before_backup = crowd.all("saved")
        save(tmp_path / "backup.gz")
    eventually(lambda: workers() == len(site.instances))
    eventually(lambda: not DBTaskResult.objects.exclude(status="SUCCESSFUL").exists())

    saved, unanswered, published = map(crowd.all, ("saved", "unanswered", "published"))
    assert before_backup < saved <= stored_keys(team) <= saved | unanswered
    changes = {each.get_absolute_url(): each for each in team.cluster.changes.all()}
    assert len(published) == team.latest.number - 1 >= 2
    for address, number in published:
        assert changes[address].revision.number == number
        assert exported_keys(team.latest).items() >= keys_set_by(changes[address].edits).items()
    check(team.cluster)
    print({which: len(crowd.all(which)) for which in ("saved", "refused", "unanswered", "published")})

    with empty_database("sqlite", tmp_path) as url, connected(url, django_db_blocker):
        restore(tmp_path / "backup.gz")
        assert before_backup <= stored_keys(team)
        check(team.cluster)


def stored_keys(team):
    keys = [edit.at.name for each in team.cluster.changes.all() for edit in each.edits if "note-" in edit.at.name]
    assert len(keys) == len(set(keys))
    return set(keys)
