"""From files to an approved bundle, through the API alone."""

import hashlib
import io
import json
import re
import zipfile

import pytest

from queueconf.core.bundle.verification import verify_zip
from queueconf.schedulers.registry import SCHEDULERS
from queueconf.web.apps.clusters.actions import grant_role
from queueconf.web.apps.clusters.models import Cluster, Role
from tests.web.api.support import ALPHA, FIRST_CHANGE, LATEST, Program, error_of, ok, setting
from tests.web.samples import xml

GRID = SCHEDULERS["gridengine"].write(SCHEDULERS["gridengine"].example())
GPU = "gpu.q.queue"
# The files of a cluster, the same with one value altered, and that value's queue, name, and what it is then.
JOBS = {
    "yarn": (
        {"capacity-scheduler.xml": xml()},
        {"capacity-scheduler.xml": xml({"root.prod.etl.user-limit-factor": "3"})},
        ("root.prod.etl", "user-limit-factor", 3),
    ),
    "gridengine": (GRID, GRID | {GPU: re.sub(rb"\nslots .*", b"\nslots 6", GRID[GPU])}, ("gpu.q@gpu01", "slots", 6)),
    "mesos": (
        {"weights.json": '[{"role": "eng/web", "weight": 2}]'},
        {"weights.json": '[{"role": "eng/web", "weight": 5}]'},
        ("eng/web", "weight", 5),
    ),
}


@pytest.mark.parametrize("scheduler", SCHEDULERS)
def test_a_change_is_proposed_approved_published_and_downloaded(cast, root, ci, reviewer, scheduler):
    before, after, (path, name, value) = JOBS[scheduler]
    assert ok(root.upload("clusters", before, name="new"))["scheduler"] == scheduler
    for user, role in ((cast.editor, Role.EDITOR), (cast.approver, Role.APPROVER)):
        grant_role(cast.site_admin, Cluster.objects.get(name="new"), user, role)

    draft = ok(ci.upload("clusters/new/uploads", after, title="More"))
    change, digest = f"clusters/new/changes/{draft['number']}", draft["digest"]
    assert (draft["state"], draft["title"], draft["publishable"]) == ("draft", "More", False)
    assert ci.send(f"{change}/request-review", digest=digest)["state"] == "in-review"
    assert "1 approval" in error_of(ci.post(f"{change}/publish", digest=digest), 409, "refused")

    effects = reviewer.read(f"{change}/effects")
    assert (path, name, value) in [(each["queue"], each["name"], each["after"]) for each in effects["items"]]
    approved = reviewer.send(f"{change}/approve", digest=effects["digest"], base=effects["base"])
    assert (approved["state"], approved["publishable"]) == ("approved", True)

    revision = ci.send(f"{change}/publish", digest=digest)
    assert revision == ci.read("clusters/new/revisions/latest")
    assert (revision["number"], revision["approved"], revision["change"]) == (2, True, draft["number"])
    assert ci.read("clusters/new/revisions/2/queue", path=path)["values"][name]["value"] == value

    data = ci.get("clusters/new/revisions/2/bundle").content
    assert hashlib.sha256(data).hexdigest() == revision["bundle_sha256"]
    assert verify_zip(io.BytesIO(data), "bundle.zip").faults == []
    bundle = zipfile.ZipFile(io.BytesIO(data))
    manifest = json.loads(bundle.read("manifest.json"))
    assert [(each["user"], each["content"]) for each in manifest["approvals"]] == [("approver1", digest)]
    files = ci.every("clusters/new/revisions/2/files")
    assert files
    for each in files:
        assert ci.get("clusters/new/revisions/2/file", name=each["name"]).content == bundle.read(each["name"])
        assert each["sha256"] == manifest["files"][each["name"]]
    assert ci.get("clusters/new/revisions/2/queues.yaml").content == bundle.read("queues.yaml")
    error_of(ci.upload("clusters/new/uploads", after), 409, "unchanged")


def test_no_token_of_the_author_approves(cast):
    proposer, other = Program(cast.approver, ["propose"]), Program(cast.approver, ["approve"])
    digest = proposer.send(f"{ALPHA}/changes", edits=[setting("3")])["digest"]
    proposer.send(f"{FIRST_CHANGE}/request-review", digest=digest)
    assert "someone else" in error_of(other.post(f"{FIRST_CHANGE}/approve", digest=digest), 409, "refused")


def test_a_token_does_not_approve_what_its_owner_wrote_on_the_pages(cast, reviewer):
    change = cast.in_review(by=cast.approver)
    assert "someone else" in error_of(reviewer.post(f"{FIRST_CHANGE}/approve", digest=change.digest), 409, "refused")


def test_an_approval_is_of_the_content_that_was_read(cast, ci, reviewer):
    seen = cast.in_review().digest
    edited = ci.send(f"{FIRST_CHANGE}/edits", digest=seen, edits=[setting("9")])["digest"]
    ci.send(f"{FIRST_CHANGE}/request-review", digest=edited)
    error_of(reviewer.post(f"{FIRST_CHANGE}/approve", digest=seen), 409, "stale")
    error_of(reviewer.post(f"{FIRST_CHANGE}/approve", digest=edited, base=7), 409, "stale")
    assert "digest" in error_of(reviewer.post(f"{FIRST_CHANGE}/approve"), 422, "invalid")
    assert reviewer.read(FIRST_CHANGE)["approvals"] == []

    assert [x["digest"] for x in reviewer.send(f"{FIRST_CHANGE}/approve", digest=edited)["approvals"]] == [edited]
    again = ci.send(f"{FIRST_CHANGE}/edits", digest=edited, edits=[setting("10")])
    assert (again["state"], again["approvals"]) == ("draft", [])
    error_of(ci.post(f"{FIRST_CHANGE}/publish", digest=edited), 409, "stale")
    error_of(ci.post(f"{FIRST_CHANGE}/publish", digest=again["digest"]), 409, "refused")
    assert ci.read(LATEST)["number"] == 1


def test_an_owner_of_a_subtree_must_approve_here_too(cast, ci, reviewer):
    owner = Program(cast.owner("owner1", "root.prod"))
    digest = cast.in_review().digest
    checks = reviewer.send(f"{FIRST_CHANGE}/approve", digest=digest)["checks"]
    assert [x["status"] for x in checks if "An owner of root.prod" in x["text"]] == ["waiting"]
    error_of(ci.post(f"{FIRST_CHANGE}/publish", digest=digest), 409, "refused")
    assert owner.send(f"{FIRST_CHANGE}/approve", digest=digest)["publishable"]


def test_what_the_scheduler_would_refuse_is_not_published(ci, reviewer):
    draft = ci.send(f"{ALPHA}/changes", edits=[setting("5", name="capacity")])
    assert [each["text"] for each in draft["checks"] if each["status"] == "blocks"] == [
        "YARN 3.4 would not start with this: it has 1 error."
    ]
    ci.send(f"{FIRST_CHANGE}/request-review", digest=draft["digest"])
    assert not reviewer.send(f"{FIRST_CHANGE}/approve", digest=draft["digest"])["publishable"]
    assert "would not start" in error_of(ci.post(f"{FIRST_CHANGE}/publish", digest=draft["digest"]), 409, "refused")
    assert "unapproved" in ci.get(f"{FIRST_CHANGE}/bundle")["Content-Disposition"]
