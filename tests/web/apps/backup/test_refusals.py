"""What a backup or a restore refuses, and that it then leaves everything as it was."""

import gzip
import hashlib
import json
import re
import stat

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from queueconf.web.apps.audit.models import Event, record_event
from queueconf.web.apps.background.task_queue import delete_heartbeat, record_heartbeat
from queueconf.web.apps.backup import restoring, saving
from queueconf.web.apps.backup.tables import Table
from queueconf.web.common.refusals import Refused
from queueconf.web.config import startup
from tests.races.conftest import connected
from tests.web.apps.backup.databases import every_table, restore
from tests.web.serving import run, serving
from tests.web.tasks import eventually
from tests.web.visitor import Visitor

from_sqlite = pytest.mark.parametrize("source", ["sqlite"], indirect=True)


def unpacked(change):
    return lambda data: gzip.compress(change(gzip.decompress(data)), 1)


def resealed(old, new):
    """As if it had been written that way."""

    def change(text):
        assert old in text
        body = b"".join(text.replace(old, new, 1).splitlines(keepends=True)[:-1])
        return body + json.dumps({"sha256": hashlib.sha256(body).hexdigest()}, separators=(",", ":")).encode() + b"\n"

    return unpacked(change)


def altered(source, folder, change):
    (folder / "altered.gz").write_bytes(change(source.backup.read_bytes()))
    return folder / "altered.gz"


FAULTS = {
    "empty": (lambda data: b"", "is not a backup"),
    "unpacked": (gzip.decompress, "is not a backup"),
    "another gzip": (lambda data: gzip.compress(b"{}\n"), "is not a backup"),
    "half": (lambda data: data[: len(data) // 2], "cut short"),
    "last byte": (lambda data: data[:-1], "cut short"),
    "twice": (lambda data: data * 2, "checksum"),
    "crlf": (unpacked(lambda text: text.replace(b"\n", b"\r\n")), "checksum"),
    "edited": (unpacked(lambda text: text.replace(b"editor1", b"editor2")), "checksum"),
    "no end": (unpacked(lambda text: text[: text.rindex(b'{"sha256"')]), "checksum"),
    "head alone": (unpacked(lambda text: text[:60]), "checksum"),
    "later format": (resealed(b'"format":1', b'"format":2'), "later queueconf"),
    "later tables": (resealed(b'"migrations":[', b'"migrations":[["clusters","9999_later"],'), "later queueconf"),
    "later app": (resealed(b'"migrations":[', b'"migrations":[["later","0001_initial"],'), "later queueconf"),
}


@from_sqlite
@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_file_is_refused_before_the_database_is_opened(source, tmp_path, fault):
    change, cause = FAULTS[fault]
    with pytest.raises(Refused, match=cause):
        restoring.check_restorable(altered(source, tmp_path, change))


@from_sqlite
def test_no_flipped_bit_goes_unnoticed(source, tmp_path):
    data = source.backup.read_bytes()
    for place in range(10, len(data), len(data) // 60):  # The first ten are gzip's own, and hold no data.
        flipped = data[:place] + bytes([data[place] ^ 4]) + data[place + 1 :]
        with pytest.raises(Refused, match="damaged"):
            restoring.check_restorable(altered(source, tmp_path, lambda _, flipped=flipped: flipped))


@from_sqlite
def test_what_is_there_is_replaced_only_when_asked_and_only_by_a_whole_backup(source, target, tmp_path):
    restore(source.backup)
    record_event(None, "mark", "came after the backup")
    with connection.cursor() as cursor:
        cursor.execute("CREATE TABLE clusters_of_a_later_version (id integer)")
        cursor.execute("CREATE TABLE unrelated (id integer)")
    before = every_table()
    with pytest.raises(Refused, match="add --replace"):
        restore(source.backup)
    record_heartbeat("worker1")
    with pytest.raises(Refused, match="Stop them all first"):
        restore(source.backup, replace=True)
    delete_heartbeat("worker1")
    without_its_author = resealed(b'\n[2,"!', b'\n[99,"!')
    with pytest.raises(Refused, match="do not fit"):
        restore(altered(source, tmp_path, without_its_author), replace=True)
    assert every_table() == before

    restore(source.backup, replace=True)
    assert not Event.objects.filter(action="mark").exists()
    assert {"unrelated", "clusters_of_a_later_version"} & set(connection.introspection.table_names()) == {"unrelated"}


@from_sqlite
@pytest.mark.parametrize("target", ["postgresql"], indirect=True)
def test_a_value_that_only_sqlite_can_hold_is_named(source, target, tmp_path):
    with pytest.raises(Refused, match=r"cannot hold the row of accounts_user with id 2: .*NUL"):
        restore(altered(source, tmp_path, resealed(b'"editor1"', rb'"editor\u00001"')))
    assert connection.introspection.table_names() == []


@from_sqlite
def test_the_database_of_another_program_is_never_used(source, target):
    with connection.cursor() as cursor:
        cursor.execute("CREATE TABLE shop_order (id integer)")
    with pytest.raises(Refused, match="not queueconf's"):
        restore(source.backup)
    MigrationRecorder(connection).record_applied("shop", "0001_initial")
    with pytest.raises(Refused, match="not queueconf's"):
        restore(source.backup, replace=True)
    assert connection.introspection.table_names() == ["django_migrations", "shop_order"]


@from_sqlite
def test_a_backup_replaces_only_a_backup_and_only_once_it_is_whole(source, tmp_path, django_db_blocker, monkeypatch):
    notes, earlier = tmp_path / "notes.txt", tmp_path / "backup.gz"
    notes.write_text("Mine")
    earlier.write_bytes(source.backup.read_bytes())
    with connected(source.url, django_db_blocker):
        with pytest.raises(Refused, match="is not a backup"):
            saving.save(notes)
        with monkeypatch.context() as patch:
            patch.setattr(Table, "rows", lambda table: 1 / 0)
            with pytest.raises(ZeroDivisionError):
                saving.save(earlier)
        assert earlier.read_bytes() == source.backup.read_bytes()
        saving.save(earlier)
    assert earlier.read_bytes() != source.backup.read_bytes()
    assert stat.S_IMODE(earlier.stat().st_mode) == 0o600
    assert (sorted(tmp_path.iterdir()), notes.read_text()) == ([earlier, notes], "Mine")


@pytest.mark.integration
def test_the_commands_move_a_running_installation_to_another_folder(tmp_path):
    (old := tmp_path / "old").mkdir()
    (new := tmp_path / "new").mkdir()
    file = tmp_path / "backup.gz"
    nothing = run("backup", file, folder=old)
    assert (nothing.returncode, "There is no installation" in nothing.stderr) == (2, True)
    with serving(old) as served:
        admin = Visitor(served.first_admin_link, username="admin1")
        assert run("backup", file, folder=old).returncode == 0
        eventually(lambda: "No worker" not in admin.open("/notices/").page.text_content())
        assert "Stop them all first" in run("restore", file, "--replace", folder=old).stderr
    (tmp_path / "cut.gz").write_bytes(file.read_bytes()[:-9])
    cut = run("restore", tmp_path / "cut.gz", folder=new)
    assert cut.returncode == 2
    assert re.fullmatch(r"Error: .*/cut\.gz .*cut short.*Nothing was changed\.\n", cut.stderr)
    assert "is a whole backup" in run("restore", file, "--check", folder=new).stdout
    assert list(new.iterdir()) == []
    restored = run("restore", file, folder=new).stdout
    assert re.match(r"Restored the backup of .* into .*/new/data/", restored)
    assert re.search(r"Put 1 account on hold.*run: queueconf recover-admin", restored, re.DOTALL)
    assert "admin1 is a site admin" in run("recover-admin", folder=new).stdout


@from_sqlite
def test_a_later_versions_database_is_left_alone_until_a_backup_replaces_it(source, target, tmp_path, monkeypatch):
    monkeypatch.setattr(startup, "configure", lambda: None)
    monkeypatch.setattr(startup, "load", lambda: None)
    restore(source.backup)
    MigrationRecorder(connection).record_applied("clusters", "9999_later")
    with pytest.raises(ImproperlyConfigured, match=r"a later queueconf.*clusters\.9999_later"):
        startup.start()
    with pytest.raises(Refused, match="a later queueconf"):
        saving.save(tmp_path / "backup.gz")
    restore(source.backup, replace=True)
    startup.start()
