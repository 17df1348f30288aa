"""A database that is read-only, full, locked or away. The first tests have SQLite act so, and the rest make it so."""

import os
import sqlite3
import subprocess
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from unittest import mock

import psycopg
import pytest
import requests
from django.db import connection
from psycopg.conninfo import conninfo_to_dict

from queueconf.web.common.outages import Outage
from tests.races.postgres import execute, postgres, programs_folder
from tests.web.api.support import FIRST_CHANGE, Program, error_of
from tests.web.cast import Cast, client_of
from tests.web.samples import PASSWORD
from tests.web.serving import QUEUECONF, environment, run, serving
from tests.web.tasks import eventually
from tests.web.visitor import Visitor

COMMENTS = f"{FIRST_CHANGE}/comments"


@pytest.fixture
def cast(transactional_db):
    """Outside a transaction, as a request is."""
    return Cast()


@contextmanager
def pragma(name, value):
    connection.close()
    with mock.patch.dict(connection.settings_dict["OPTIONS"], init_command=f"PRAGMA {name} = {value}"):
        try:
            yield
        finally:
            connection.close()


@contextmanager
def write_lock():
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as other:
        other.execute("BEGIN IMMEDIATE")
        yield other


def assert_reports(response, outage):
    assert (response.status_code, response.headers.get("Retry-After")) == (503, "10")
    assert outage in response.text


def test_a_read_only_database_is_reported_by_pages_the_api_and_the_health_check(cast):
    cast.draft()
    program, browser = Program(cast.editor), client_of(cast.editor, raise_request_exception=False)
    program.client.raise_request_exception = False
    with pragma("query_only", 1):
        assert_reports(browser.get("/healthz"), Outage.READ_ONLY)
        assert browser.get("/").status_code == 200
        assert_reports(browser.post("/sign-out/"), Outage.READ_ONLY)
        reply = program.post(COMMENTS, text="a")
    assert_reports(reply, Outage.READ_ONLY)
    assert Outage.READ_ONLY in error_of(reply, 503, "unavailable")
    assert browser.get("/healthz").status_code == 200


def test_a_session_that_cannot_be_saved_is_not_called_a_bad_request(cast, settings):
    browser = client_of(cast.editor)
    settings.SESSION_SAVE_EVERY_REQUEST = True
    with pragma("query_only", 1):
        assert_reports(browser.get("/"), Outage.READ_ONLY)


def test_another_database_error_is_still_a_fault_of_ours(db):
    browser = client_of(Cast().editor, raise_request_exception=False)
    connection.cursor().execute("ALTER TABLE clusters_cluster RENAME TO gone")
    assert browser.get("/").status_code == 500


def test_a_writer_fails_other_writers_in_the_end_but_never_the_health_check(cast, client):
    cast.draft()
    program = Program(cast.editor)
    program.client.raise_request_exception = False
    with write_lock() as other:
        # A check that waited would be here for a day.
        with pragma("busy_timeout", 86_400_000):
            assert client.get("/healthz").status_code == 200
            assert connection.cursor().execute("PRAGMA busy_timeout").fetchone() == (86_400_000,)
        with pragma("busy_timeout", 0):
            assert_reports(program.post(COMMENTS, text="a"), Outage.BUSY)
        other.rollback()
        version = other.execute("PRAGMA data_version").fetchone()
        assert client.get("/healthz").status_code == 200
        assert other.execute("PRAGMA data_version").fetchone() == version


@pytest.fixture
def small_disk(tmp_path):
    folder = tmp_path / "data"
    folder.mkdir()
    with mounted(folder):
        yield folder


@contextmanager
def mounted(folder):
    if os.geteuid() or subprocess.run(["mount", "-t", "tmpfs", "-o", "size=20m,mode=700", "tmpfs", folder]).returncode:
        pytest.skip("needs the right to mount a tmpfs")
    try:
        yield
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(folder):
    with suppress(OSError), (folder / "filler").open("wb") as file:
        file.write(bytes(21 << 20))
    yield
    (folder / "filler").unlink()


def get(served, path, **options):
    with requests.Session() as session:
        session.trust_env = False
        return session.get(served.url + path, timeout=60, **options)


def sign_in(served):
    with requests.Session() as session:
        session.trust_env = False
        session.get(f"{served.url}/sign-in/")
        fields = {"username": "admin1", "password": PASSWORD, "csrfmiddlewaretoken": session.cookies["queueconf_csrf"]}
        return session.post(f"{served.url}/sign-in/", fields, timeout=60)


def assert_recovers(served):
    eventually(lambda: get(served, "/healthz").status_code == 200)
    assert "Clusters" in sign_in(served).text


def assert_does_not_start(folder, outage, **variables):
    command, env = [QUEUECONF, "serve", "--port", "0"], environment(folder / "data") | variables
    result = subprocess.run(command, env=env, capture_output=True, text=True, timeout=60)
    assert result.returncode == 2, result.stderr
    assert outage in result.stderr


@pytest.mark.integration
def test_sqlite_on_a_disk_that_fills_up_and_is_then_read_only(tmp_path, small_disk):
    with serving(tmp_path) as served:
        Visitor(served.first_admin_link, username="admin1")
        with filled(small_disk):
            assert_reports(get(served, "/healthz"), Outage.FULL)
            assert_reports(eventually(lambda: [each for each in [sign_in(served)] if not each.ok])[0], Outage.FULL)
        assert_recovers(served)
    with filled(small_disk):
        assert_does_not_start(tmp_path, Outage.FULL)
    subprocess.run(["mount", "-o", "remount,ro", small_disk], check=True)
    assert_does_not_start(tmp_path, Outage.READ_ONLY)


@pytest.mark.integration
def test_sqlite_whose_file_alone_is_read_only(tmp_path, small_disk):
    with serving(tmp_path):
        pass
    file = small_disk / "queueconf.sqlite3"
    subprocess.run(["mount", "--bind", "-o", "ro", file, file], check=True)
    assert_does_not_start(tmp_path, Outage.READ_ONLY)
    assert run("backup", "backup.gz", folder=tmp_path).returncode == 0


def socket_folder(url):
    return Path(conninfo_to_dict(url)["host"])


@contextmanager
def stopped(url):
    folder = socket_folder(url)
    owner = {"user": folder.stat().st_uid} if os.geteuid() == 0 else {}

    def control(*arguments):
        command = [programs_folder() / "pg_ctl", "-D", "data", "-l", "log", "--silent", *arguments]
        subprocess.run(command, cwd=folder, env={}, check=True, **owner)

    control("stop")
    try:
        yield lambda: control("restart")
    finally:
        if (folder / "data" / "postmaster.pid").exists():
            control("stop")


@pytest.mark.integration
def test_postgresql_that_is_locked_then_read_only_then_restarting(tmp_path):
    with postgres() as url, serving(tmp_path, variables={"DATABASE_URL": url}) as served:
        Visitor(served.first_admin_link, username="admin1")
        with psycopg.connect(url) as other:
            other.execute("LOCK TABLE accounts_user, django_migrations IN EXCLUSIVE MODE")
            assert get(served, "/healthz").status_code == 200

        execute(url, "ALTER SYSTEM SET default_transaction_read_only = on", "SELECT pg_reload_conf()")
        eventually(lambda: get(served, "/healthz").status_code != 200)
        assert_reports(get(served, "/healthz"), Outage.READ_ONLY)
        assert_reports(sign_in(served), Outage.READ_ONLY)
        assert_does_not_start(tmp_path, Outage.READ_ONLY, DATABASE_URL=url)
        execute(url, "ALTER SYSTEM RESET ALL")

        with stopped(url) as start:
            reply = get(served, "/api/v1/token", headers={"Authorization": "Bearer any"})
            for response in (get(served, "/healthz"), get(served, "/", cookies={"queueconf_session": "a" * 32}), reply):
                assert_reports(response, Outage.UNREACHABLE)
            assert reply.json()["error"]["code"] == "unavailable"
            start()
            assert_recovers(served)


@pytest.mark.integration
def test_postgresql_on_a_full_disk(tmp_path):
    with postgres() as url:
        (disk := socket_folder(url) / "disk").mkdir()
        with mounted(disk):
            os.chown(disk, disk.parent.stat().st_uid, -1)
            execute(url, f"CREATE TABLESPACE small LOCATION '{disk}'", "CREATE DATABASE own TABLESPACE small")
            variables = {"DATABASE_URL": url.removesuffix("postgres") + "own"}
            with serving(tmp_path, variables=variables) as served:
                Visitor(served.first_admin_link, username="admin1")
                with filled(disk):
                    eventually(lambda: not get(served, "/healthz").ok)
                    assert_reports(get(served, "/healthz"), Outage.FULL)
                    assert_does_not_start(tmp_path, Outage.FULL, **variables)
                assert_recovers(served)
