import gzip
import sqlite3
from contextlib import closing

import pytest
from django.core.management import call_command
from django.db import connection

from queueconf.core.edits import SetValue, apply_edits
from queueconf.core.spec.model import Address, Section
from queueconf.core.text.inputs import InputFile
from queueconf.schedulers.importing import import_spec
from queueconf.schedulers.registry import DEFAULT_SCHEDULER as YARN
from queueconf.web.apps.audit.models import Event, record_event
from queueconf.web.apps.backup.saving import save
from queueconf.web.apps.changes.actions import drafting, publishing
from queueconf.web.apps.clusters.actions import import_cluster
from queueconf.web.apps.clusters.models import Revision
from queueconf.web.apps.uploads.actions import upload
from tests.bench import trees
from tests.races.conftest import connected
from tests.releases.test_releases import SETS
from tests.web.apps.backup.databases import KINDS, empty_database, restore
from tests.web.cast import Cast
from tests.web.samples import spec_of, wide_xml

LONG = '["naïve \\ 😀", "root.prod"]\r\n' * 1000


def stored(column, table):
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {column} FROM {table} ORDER BY id")
        return [value for (value,) in cursor.fetchall()]


@pytest.mark.parametrize("text", ["", "[]", "xz:", "xz:AAAA", LONG], ids=lambda text: text[:7])
def test_any_text_comes_back(db, text):
    record_event(None, "edit", "did", edits=text)
    assert Event.objects.get().edits == text
    assert len(*stored("edits", "audit_event")) < 1000


def test_a_search_finds_plain_text_and_nothing_in_base64(db):
    for text in (LONG, '["root.prod"]'):
        record_event(None, "edit", "did", edits=text)
    assert [event.edits for event in Event.objects.filter(edits__icontains="ROOT.prod")] == ['["root.prod"]']
    assert not Event.objects.filter(edits__icontains=stored("edits", "audit_event")[0][20:24])


def test_a_revision_is_stored_small(cast):
    revision = import_cluster(cast.site_admin, "wide", spec_of(wide_xml(100))).latest
    assert len(stored("bundle", "clusters_revision")[-1]) < len(revision.bundle) / 5
    assert len(stored("spec_json", "clusters_revision")[-1]) < len(revision.spec_json) / 5


def test_an_upgrade_compresses_the_revisions_and_going_back_unpacks_them(tmp_path, django_db_blocker):
    file = tmp_path / "queueconf.sqlite3"
    file.write_bytes(gzip.decompress((SETS[0] / "queueconf.sqlite3.gz").read_bytes()))
    with closing(sqlite3.connect(file)) as old:
        before = old.execute("SELECT spec_json, bundle FROM clusters_revision ORDER BY id").fetchall()
    with connected(f"sqlite:///{file}", django_db_blocker):
        call_command("migrate", "clusters", verbosity=0)
        assert list(Revision.objects.order_by("pk").values_list("spec_json", "bundle")) == before
        assert sum(map(len, stored("bundle", "clusters_revision"))) < sum(len(bundle) for _, bundle in before) / 3
        call_command("migrate", "clusters", "0004", verbosity=0)
        assert stored("bundle", "clusters_revision") == [bundle for _, bundle in before]
        assert stored("spec_json", "clusters_revision") == [spec for spec, _ in before]


def database_bytes():
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        else:
            cursor.execute("SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables")
        return cursor.fetchone()[0]


@pytest.mark.integration
@pytest.mark.parametrize("kind", KINDS)
def test_a_change_to_611_queues_adds_under_200_kb_and_is_restored_whole(kind, tmp_path, django_db_blocker):
    spec = trees.company(611)
    rules = Address(section=Section.SETTINGS, name="mapping-rule-json")
    rule_edit = [SetValue(at=rules, value=spec.settings[rules.name].replace("skip", "reject", 1))]

    def files(edits):
        written = YARN.write(apply_edits(spec, edits))
        return [InputFile(name, data + b"<!-- %d -->" % len(edits)) for name, data in written.items()]

    with empty_database(kind, tmp_path) as url, connected(url, django_db_blocker):
        call_command("migrate", verbosity=0)
        cast = Cast()
        cast.published()  # PostgreSQL gives each table and index its first pages.
        admin = cast.site_admin
        written = import_cluster(admin, "written", spec)
        imported = import_cluster(admin, "imported", import_spec(files([]), nodes=spec.nodes))

        def edit(edits):
            return drafting.start_draft(admin, written, edits, seen=written.revisions.latest("number").digest)

        growth, bundles = {}, {}
        for name, start in {
            "leaf": lambda: edit(trees.leaf_edit(spec)),
            "top level": lambda: edit(trees.TOP_LEVEL_EDIT),
            "rule": lambda: edit(rule_edit),
            "upload": lambda: upload(admin, imported, files(trees.leaf_edit(spec)), imported.latest)[0],
        }.items():
            before, change = database_bytes(), start()
            revision = publishing.bypass(admin, change, seen=change.digest, reason="To measure it")
            growth[name], bundles[revision.pk] = database_bytes() - before, revision.bundle
        assert max(growth.values()) <= 200_000, growth
        save(tmp_path / "backup.gz")
    (tmp_path / "other").mkdir()
    with empty_database(*set(KINDS) - {kind}, tmp_path / "other") as url, connected(url, django_db_blocker):
        restore(tmp_path / "backup.gz")
        assert dict(Revision.objects.filter(pk__in=bundles).values_list("pk", "bundle")) == bundles
