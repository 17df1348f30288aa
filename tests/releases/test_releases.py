"""What earlier versions stored. The sets stand for users' data, so a released one is never made again."""

import gzip
import io
import json
import re
from pathlib import Path

import pytest
from django.core.management import call_command

from queueconf.core.bundle.verification import verify_zip
from queueconf.core.text.inputs import InputFile
from queueconf.schedulers.importing import import_spec
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.changes.actions import publishing
from queueconf.web.apps.changes.models import Change, ChangeState
from queueconf.web.apps.clusters.models import Cluster
from tests.paths import CHECKOUT
from tests.races.conftest import connected
from tests.releases.facts import facts
from tests.web.apps.backup.databases import empty_database, restore
from tests.web.cast import client_of, manifest_of
from tests.web.samples import PASSWORD

SETS = sorted(path.parent for path in Path(__file__).parent.glob("*/facts.json"))
SCHEDULERS = ("yarn", "gridengine", "mesos")
every_set = pytest.mark.parametrize("kept", SETS, ids=lambda folder: folder.name)


def facts_in(kept):
    return json.loads((kept / "facts.json").read_text())


def assert_it_says_the_same(kept):
    wanted, found = facts_in(kept), facts()
    assert {name: found.get(name) for name in wanted} == wanted


def test_there_is_a_set_with_every_scheduler_and_state():
    first = facts_in(SETS[0])
    for scheduler in SCHEDULERS:
        states = {fact["state"] for name, fact in first.items() if name.startswith(f"{scheduler} change")}
        assert states == {"draft", "in-review", "changes-requested", "approved", "published", "closed"}


@every_set
def test_it_holds_no_path_of_the_machine_that_made_it(kept):
    for file in kept.iterdir():
        data = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
        assert not re.findall(rb"/tmp/tmp\w+|/(?:home|Users|var/folders)/\w+|site-packages|\.py\b", data), file.name
        assert bytes(CHECKOUT) + b"/tests" not in data, file.name


@every_set
@pytest.mark.parametrize("scheduler", SCHEDULERS)
def test_its_files_open_with_the_same_digest(kept, scheduler):
    digest = facts_in(kept)[f"{scheduler} revision 2"]["content"]
    for name in ("queues.yaml", "bundle.zip"):
        data = (kept / f"{scheduler}-{name}").read_bytes()
        assert import_spec([InputFile(name, data)]).digest() == digest
    manifest, faults = verify_zip(io.BytesIO(data), "bundle.zip")
    assert (manifest.content, manifest.approved, list(faults)) == (digest, True, [])


@every_set
def test_its_database_is_migrated_and_work_goes_on(kept, tmp_path, django_db_blocker, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    file = tmp_path / "queueconf.sqlite3"
    file.write_bytes(gzip.decompress((kept / "queueconf.sqlite3.gz").read_bytes()))
    with connected(f"sqlite:///{file}", django_db_blocker):
        call_command("migrate", verbosity=0)
        assert_it_says_the_same(kept)
        admin = User.objects.get(username="admin1")
        assert admin.check_password(PASSWORD)
        client = client_of(admin)
        pages = [f"/clusters/{each}/{page}" for each in Cluster.objects.all() for page in ("", "revisions/", "audit/")]
        for page in [*pages, *(change.get_absolute_url() for change in Change.objects.all())]:
            assert client.get(page, follow=True).status_code == 200, page
        for change in Change.objects.filter(state=ChangeState.APPROVED):
            revision = publishing.publish(change.author, change, seen=change.digest)
            assert [each["user"] for each in manifest_of(revision)["approvals"]] == ["approver1"]


@every_set
@pytest.mark.parametrize("into", ["sqlite", "postgresql"])
def test_its_backup_restores(kept, into, tmp_path, django_db_blocker):
    with empty_database(into, tmp_path) as url, connected(url, django_db_blocker):
        restore(kept / "backup.gz")
        # Approvals count only once the hold has ended.
        User.objects.update(is_on_hold=False)
        assert_it_says_the_same(kept)
