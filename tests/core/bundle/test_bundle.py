import io
import json
import subprocess
import zipfile
from dataclasses import replace
from unittest import mock

import pytest

from queueconf.core import bundle
from queueconf.core.edits import apply_edits
from queueconf.core.spec.model import SaltState, Spec
from queueconf.core.text.inputs import MAX_FILE_BYTES, InputError
from tests.paths import FORMAT_1
from tests.schedulers.yarn.files.samples import AWKWARD, MAIN_FILE, YARN, exported, imported, imported_folder
from tests.web.samples import setting, spec_of, xml

# Written once by format 1. Never regenerate them: they stand for the files that users have kept.
SPEC = imported(AWKWARD)
APPROVAL = bundle.Approval("approver", "2026-01-02T03:04:05Z", SPEC.digest())
APPROVED = bundle.ApprovalRecord(cluster="prod", revision=2, base=1, change=7, approvals=(APPROVAL,))


def opened(data):
    return zipfile.ZipFile(io.BytesIO(data))


def zipped(name, data, method):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", method) as writer:
        writer.writestr(name, data)
    return archive.getvalue()


def test_the_same_content_gives_the_same_bytes():
    data = bundle.build(YARN, SPEC, APPROVED)
    assert bundle.build(YARN, Spec.from_json(SPEC.to_json()), APPROVED) == data
    assert bundle.build(YARN, imported(data, "bundle.zip"), APPROVED) == data
    assert {(each.date_time, each.compress_type) for each in opened(data).infolist()} == {((1980, 1, 1, 0, 0, 0), 0)}


@pytest.mark.parametrize(("record", "approved"), [(APPROVED, True), (bundle.ApprovalRecord(), False)])
def test_a_bundle_says_whether_it_was_approved(record, approved):
    archive = opened(bundle.build(YARN, SPEC, record))
    manifest = json.loads(archive.read("manifest.json"))
    assert (manifest["approved"], manifest["content"]) == (approved, SPEC.digest())
    assert ("UNAPPROVED.txt" in archive.namelist()) != approved
    assert archive.read(MAIN_FILE) == AWKWARD.encode()


@pytest.mark.needs("sha256sum")
def test_sha256sum_checks_the_members(tmp_path):
    opened(bundle.build(YARN, SPEC, APPROVED)).extractall(tmp_path)
    command = ["sha256sum", "-c", "SHA256SUMS"]
    checked = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert [line.split(":")[0] for line in checked.stdout.splitlines()] == [MAIN_FILE, "queues.yaml", "manifest.json"]
    (tmp_path / MAIN_FILE).write_text("<configuration/>")
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 1


@pytest.mark.parametrize("name", ["queues.yaml", "bundle.zip"])
def test_files_of_format_1_open_with_the_same_digest_and_export(name):
    spec = imported((FORMAT_1 / name).read_bytes(), name)
    with zipfile.ZipFile(FORMAT_1 / "bundle.zip") as archive:
        assert spec.digest() == json.loads(archive.read("manifest.json"))["content"]
        assert exported(spec) == archive.read(MAIN_FILE)


def test_the_manifest_keeps_the_fields_of_format_1():
    with zipfile.ZipFile(FORMAT_1 / "bundle.zip") as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    spec, frozen = imported_folder(members), json.loads(members["manifest.json"])
    record = replace(APPROVED, approvals=(replace(APPROVAL, content=spec.digest()),))
    assert frozen["kind"] == "queueconf-bundle"
    assert json.loads(opened(bundle.build(YARN, spec, record)).read("manifest.json")).items() >= frozen.items()


def test_a_zip_bomb_is_refused():
    with pytest.raises(InputError, match="limit of 50 MB"):
        imported(zipped("queues.yaml", bytes(MAX_FILE_BYTES + 1), zipfile.ZIP_DEFLATED), "bomb.zip")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zipped("queues.yaml", b"", zipfile.ZIP_BZIP2), "method other than deflate"),
        (zipped(MAIN_FILE, AWKWARD, zipfile.ZIP_DEFLATED), "not a queueconf bundle"),
        (bundle.build(YARN, SPEC, APPROVED)[:-30], "cannot be read"),
    ],
    ids=["bzip2", "another zip", "cut off"],
)
def test_another_zip_gets_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        imported(data, "given.zip")


def test_each_spec_is_written_once_though_its_files_are_in_three_places(monkeypatch):
    old = spec_of(xml()).model_copy(update={"salt": SaltState()})
    new = apply_edits(old, setting("7"))
    attachments = bundle.RolloutAttachments(b"", YARN.plan(old, new), YARN.plan(new, old), "revision 1", old.digest())
    write = mock.Mock(wraps=YARN.write)
    monkeypatch.setattr(type(YARN), "write", write)
    archive = opened(bundle.build(YARN, new, APPROVED, attachments))
    assert write.call_count == 2
    copies = {archive.read(folder + MAIN_FILE) for folder in ("", "rollout/1-apply/", "salt/queueconf/files/")}
    assert copies == {YARN.write(new)[MAIN_FILE]}
    assert archive.read(f"rollback/1-apply/{MAIN_FILE}") == xml().encode()
