"""What must hold after any race. It reads the rows, the audit log and the stored bundles, and asks no gate."""

import io
import json
import zipfile

from lxml import etree

from queueconf.core.edits import apply_edits, edits_from_json
from queueconf.core.spec.model import Spec
from queueconf.web.apps.audit.models import Event
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.clusters.models import Revision

VOIDING = ("edit", "request-changes")


def stored(revision, name):
    return zipfile.ZipFile(io.BytesIO(Revision.objects.get(pk=revision.pk).bundle)).read(name)


def manifest_of(revision):
    return json.loads(stored(revision, "manifest.json"))


def exported_keys(revision):
    properties = etree.fromstring(stored(revision, "capacity-scheduler.xml")).iter("property")
    return {
        each.findtext("name").removeprefix("yarn.scheduler.capacity."): each.findtext("value") for each in properties
    }


def keys_set_by(edits):
    return {f"{each.at.queue}.{each.at.name}": each.value for each in edits}


def check(cluster):
    revisions = list(Revision.objects.filter(cluster=cluster).order_by("number"))
    changes = list(Change.objects.filter(cluster=cluster).order_by("number"))
    assert [each.number for each in revisions] == list(range(1, len(revisions) + 1))
    assert [each.number for each in changes] == list(range(1, len(changes) + 1))
    assert {each.revision for each in changes} - {None} == set(revisions[1:])
    for change in changes:
        events = list(Event.objects.filter(cluster=cluster, change_number=change.number).order_by("pk"))
        _check_change(change, events)
        if change.revision:
            _check_revision(change, events)


def _check_change(change, events):
    assert change.digest == apply_edits(Spec.from_json(change.base.spec_json), change.edits).digest()
    audited = [edit for each in events if each.action == "edit" for edit in edits_from_json(each.edits)]
    assert change.edits == audited, "An edit was lost, or made up."
    assert (change.state == "published") == (change.revision is not None)
    standing = change.approvals.filter(voided=False)
    assert all((each.rebased_to or each.digest) == change.digest for each in standing), "An approval outlived an edit."
    assert len({each.user_id for each in standing}) == len(standing), "Somebody's approval counts twice."
    assert standing or change.state != "approved"
    assert not standing or change.state in ("in-review", "approved", "published")


def _check_revision(change, events):
    revision, manifest = change.revision, manifest_of(change.revision)
    assert manifest["content"] == revision.digest == change.digest == Spec.from_json(revision.spec_json).digest()
    assert manifest["base"] == change.base.number == revision.number - 1
    assert exported_keys(revision) == exported_keys(change.base) | keys_set_by(change.edits)
    actions = [each.action for each in events]
    assert actions[actions.index("publish") :] == ["publish"], "It was acted on after it was published."

    last_voiding = max(place for place, action in enumerate(actions) if action in VOIDING)
    approving = {each.actor: each.summary for each in events[last_voiding:] if each.action == "approve"}
    editors = {each.actor for each in events if each.action == "edit"}
    approvers = [each["user"] for each in manifest["approvals"]]
    assert len(set(approvers) - editors) == len(approvers) >= manifest["approvals_needed"] >= 1
    assert sorted(approvers) == sorted(each.user.username for each in change.approvals.filter(voided=False))
    for approval in manifest["approvals"]:
        assert approval["content"][:12] in approving.get(approval["user"], ""), "It was not approved as published."
        assert approval.get("rebased_to", approval["content"]) == revision.digest
