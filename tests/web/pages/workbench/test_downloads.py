import io
import json
import zipfile

import pytest

from queueconf.core.text.inputs import InputFile
from queueconf.schedulers.importing import import_spec
from queueconf.web.apps.clusters.actions import import_cluster
from tests.web.html import text_of, with_class
from tests.web.samples import setting, xml


def fetch(client, at, kind):
    response = client.get(f"/clusters/alpha/{at}/download/{kind}/")
    return response["Content-Disposition"].split('"')[1], response.content


def manifest(bundle):
    return json.loads(zipfile.ZipFile(io.BytesIO(bundle)).read("manifest.json"))


def test_only_the_name_marks_a_drafts_file(cast, editor):
    cast.draft()
    edited = xml({"root.prod.etl.user-limit-factor": "3"}).encode()
    assert fetch(editor, "changes/1", "native") == ("unapproved-capacity-scheduler.xml", edited)
    assert fetch(editor, "changes/1", "yaml")[0] == "unapproved-queues.yaml"


@pytest.mark.parametrize("at", ["changes/1", "revisions/1"])
def test_a_bundle_is_unapproved_until_it_is_approved_and_published(cast, editor, at):
    cast.approved()
    name, bundle = fetch(editor, at, "bundle")
    assert name.startswith("unapproved-alpha-")
    assert manifest(bundle)["approved"] is False


@pytest.mark.parametrize("at", ["changes/1", "revisions/2", "latest"])
def test_a_published_bundle_is_the_stored_one(cast, editor, monkeypatch, at):
    change = cast.published()
    monkeypatch.delattr("queueconf.core.bundle.build")
    name, bundle = fetch(editor, at, "bundle")
    record = manifest(bundle)
    assert name == "alpha-revision-2.zip"
    assert (record["approved"], record["revision"], record["base"], record["change"]) == (True, 2, 1, 1)
    assert [(each["user"], each["content"]) for each in record["approvals"]] == [("approver1", change.digest)]


def test_an_old_revision_downloads_as_it_was(cast, editor):
    cast.published()
    assert fetch(editor, "revisions/1", "native") == ("capacity-scheduler.xml", xml().encode())


def test_the_menu_says_when_the_file_would_not_start(cast, editor):
    cast.draft(setting("lots", name="capacity"))
    assert "would not start" in text_of(editor.get("/clusters/alpha/changes/1/"), with_class("menu"))
    assert "would not start" not in text_of(editor.get("/clusters/alpha/latest/queues/"), with_class("menu"))


def test_a_revisions_file_is_the_one_stored_at_publishing(cast, editor, monkeypatch):
    cast.published()
    monkeypatch.setattr(cast.latest.content.scheduler, "write", lambda spec: {"capacity-scheduler.xml": b"newer"})
    assert fetch(editor, "revisions/2", "native")[1] == xml({"root.prod.etl.user-limit-factor": "3"}).encode()


def test_several_files_come_together(cast, site_admin):
    main = b'<configuration xmlns:xi="http://www.w3.org/2001/XInclude"><xi:include href="more.xml"/></configuration>'
    spec = import_spec([InputFile("capacity-scheduler.xml", main), InputFile("more.xml", xml().encode())])
    import_cluster(cast.site_admin, "split", spec)
    data = site_admin.get("/clusters/split/revisions/1/download/native/").content
    assert {"capacity-scheduler.xml", "more.xml"} <= set(zipfile.ZipFile(io.BytesIO(data)).namelist())
