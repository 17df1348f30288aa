import hashlib
import json
import zipfile
from pathlib import Path

import pytest

from queueconf.core.bundle import pack
from queueconf.core.bundle.verification import MAX_UNPACKED_BYTES
from tests.paths import FORMAT_1

MAIN = "capacity-scheduler.xml"


@pytest.fixture
def members(run):
    assert run("export one.xml --previous good.xml --to bundle -o bundle.zip").exit_code == 0
    with zipfile.ZipFile("bundle.zip") as zipped:
        return {name: zipped.read(name) for name in zipped.namelist()}


def faults(run, members):
    Path("other.zip").write_bytes(pack(members))
    result = run("verify other.zip --json")
    answer = json.loads(result.stdout)
    assert (result.exit_code, answer["intact"]) == (1, False)
    return [f"{each['file']} {each['message']}" for each in answer["faults"]]


def resealed(members, **claims):
    """With sums that fit, as someone who knows the format would leave it."""

    def sums(*but):
        return {name: hashlib.sha256(data).hexdigest() for name, data in members.items() if name not in but}

    manifest = json.loads(members["manifest.json"]) | claims | {"files": sums("manifest.json", "SHA256SUMS")}
    members["manifest.json"] = json.dumps(manifest).encode()
    return members | {"SHA256SUMS": "".join(f"{x}  {name}\n" for name, x in sums("SHA256SUMS").items()).encode()}


def test_a_zip_and_its_unpacked_folder_are_intact_and_that_proves_no_approval(run, members):
    zipfile.ZipFile("bundle.zip").extractall("unpacked")
    for result in (run("verify bundle.zip"), run("verify unpacked")):
        assert result.exit_code == 0
        assert "has not been approved" in result.stdout
        assert "Anyone can write a manifest" in result.stdout


def test_a_bundle_of_format_1_is_intact(run):
    result = run(["verify", str(FORMAT_1 / "bundle.zip")])
    assert (result.exit_code, "approved by approver" in result.stdout) == (0, True)


def test_any_member_that_is_altered_or_missing_is_named(run, members):
    assert any(name.startswith("rollout/") for name in members)
    for name in members.keys() - {"manifest.json", "SHA256SUMS"}:
        assert faults(run, members | {name: members[name] + b" "}) == [f"{name} was altered"]
        assert faults(run, {x: data for x, data in members.items() if x != name}) == [f"{name} is missing"]


def test_so_is_one_that_was_added(run, members):
    assert faults(run, members | {"rollout/run.sh": b""}) == ["rollout/run.sh is not in the manifest"]


def test_so_is_one_that_hides_behind_another(run, members):
    with zipfile.ZipFile("bundle.zip", "a") as zipped, pytest.warns(UserWarning, match="Duplicate"):
        zipped.writestr(MAIN, members[MAIN])
    assert f"{MAIN} is there more than once" in run("verify bundle.zip").stdout


def test_an_altered_manifest_is_noticed(run, members):
    claimed = members["manifest.json"].replace(b'"approved": false', b'"approved": true')
    assert "disagrees with SHA256SUMS" in faults(run, members | {"manifest.json": claimed})[0]


def test_a_resealed_bundle_must_still_agree_with_itself(run, members):
    edited = members | {"queues.yaml": members["queues.yaml"].replace(b"capacity: 100", b"capacity: 99")}
    [fault] = faults(run, resealed(edited))
    assert fault.startswith("queues.yaml is not the content")
    borrowed = resealed(members, approved=True, revision=2, approvals=[{"user": "a1", "at": "", "content": "0" * 64}])
    [fault] = faults(run, borrowed)
    assert fault.startswith("manifest.json")
    assert "a1 of other content" in fault


def test_importing_an_altered_bundle_says_what_was_read(run, members):
    Path("other.zip").write_bytes(pack(members | {MAIN: b"<configuration/>"}))
    assert f"{MAIN} was altered. Only its queues.yaml was read" in run("check other.zip").stderr
    assert not run("check bundle.zip").stderr


def test_a_bundle_with_steps_imports_without_loss_zipped_or_unpacked(run, members):
    zipfile.ZipFile("bundle.zip").extractall("unpacked")
    for source in ("bundle.zip", "unpacked"):
        run(f"export {source} --previous good.xml --to bundle -o again.zip")
        assert Path("again.zip").read_bytes() == Path("bundle.zip").read_bytes()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"<configuration/>", "cannot be read"),
        (pack({MAIN: b""}), "no manifest.json"),
        (pack({"manifest.json": b"[]"}), "not one that"),
    ],
    ids=["no zip", "another zip", "another manifest"],
)
def test_what_is_no_bundle_is_unreadable(run, content, cause):
    Path("other.zip").write_bytes(content)
    result = run("verify other.zip")
    assert (result.exit_code, cause in result.stderr) == (2, True)


def test_a_bomb_is_refused_unread(run):
    with zipfile.ZipFile("bomb.zip", "w") as zipped:
        zipped.writestr("manifest.json", b"{}")
        zipped.getinfo("manifest.json").file_size = MAX_UNPACKED_BYTES + 1
    assert "The limit is" in run("verify bomb.zip").stderr
