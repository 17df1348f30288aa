"""Builds a bundle from the scheduler's files, queues.yaml, a report, rollout steps, a Salt state and a manifest."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field

from queueconf.core.bundle.approvals import ApprovalRecord, IntermediateRevisions
from queueconf.core.bundle.archive import MANIFEST, SUMS, pack
from queueconf.core.bundle.native_files import FileWriter
from queueconf.core.bundle.rollout_files import rollout_members, step_folders
from queueconf.core.bundle.salt_state import state_members
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.results.rollout import RolloutPlan
from queueconf.core.spec import specfile
from queueconf.core.spec.model import Spec
from queueconf.core.text.inputs import InputError

UNAPPROVED = "UNAPPROVED.txt"
_REPORT, _FORWARD, _BACK = "report.html", "rollout", "rollback"


@dataclass(frozen=True)
class RolloutAttachments:
    """The report and rollout plans that a bundle gets when its spec follows an earlier one."""

    report: bytes
    plan: RolloutPlan
    way_back: RolloutPlan
    # The configuration that the plan starts from: its description, its digest, and its number if it is a revision.
    start: str
    start_content: str
    start_revision: int | None = None
    # No revision is marked as deployed, so the start is a guess.
    is_assumed: bool = False
    carried: IntermediateRevisions = field(default_factory=IntermediateRevisions)


def build(
    scheduler: Scheduler,
    spec: Spec,
    record: ApprovalRecord,
    attachments: RolloutAttachments | None = None,
    earlier: Mapping[str, bytes] | None = None,
) -> bytes:
    """Returns the bundle's zip. `earlier` holds the native files of the configuration that this one follows."""
    writer = FileWriter(scheduler)
    members = writer.write(spec, earlier)
    own_names = {specfile.SPEC_FILE, UNAPPROVED, MANIFEST, SUMS, *((_REPORT, _FORWARD, _BACK) if attachments else ())}
    if taken := sorted(members.keys() & own_names):
        raise InputError(f"A bundle has a {taken[0]} of its own. Give the configuration's file another name.")
    members[specfile.SPEC_FILE] = specfile.dump(spec)
    if record.caveat:
        members[UNAPPROVED] = f"{record.caveat}\n".encode()
    if attachments:
        members |= _attachment_members(scheduler, attachments, writer)
    members |= state_members(scheduler, spec, attachments.plan if attachments else None, earlier, writer)
    manifest = {
        "kind": specfile.MANIFEST_KIND,
        "format": 1,
        "scheduler": spec.scheduler,
        "version": spec.version,
        "content": spec.digest(),
        "approved": record.is_approved,
        "bypass": record.bypass and asdict(record.bypass),
        "cluster": record.cluster,
        "revision": record.revision,
        "base": record.base,
        "change": record.change,
        "approvals_needed": record.approvals_needed,
        "approvals": [
            {name: value for name, value in asdict(approval).items() if value} for approval in record.approvals
        ],
        "rollout": attachments and _rollout_manifest(attachments),
        "files": _checksums(members),
    }
    members[MANIFEST] = json.dumps(manifest, indent=2, ensure_ascii=False).encode() + b"\n"
    members[SUMS] = "".join(f"{digest}  {name}\n" for name, digest in _checksums(members).items()).encode()
    return pack(members)


def _attachment_members(scheduler: Scheduler, attachments: RolloutAttachments, writer: FileWriter) -> dict[str, bytes]:
    forward = f"From {attachments.start} to this configuration."
    if attachments.is_assumed:
        forward += " No revision was marked as deployed, so it is assumed that the cluster runs that one."
    forward = f"{forward} {attachments.carried.in_words}".rstrip()
    back = f"From this configuration back to {attachments.start}."
    return {
        _REPORT: attachments.report,
        **rollout_members(scheduler, attachments.plan, _FORWARD, forward, writer),
        **rollout_members(scheduler, attachments.way_back, _BACK, back, writer),
    }


def _rollout_manifest(attachments: RolloutAttachments) -> dict[str, object]:
    return {
        "from_revision": attachments.start_revision,
        "from_content": attachments.start_content,
        "assumed": attachments.is_assumed,
        "bypassed": attachments.carried.bypassed,
        "forward": _plan_manifest(attachments.plan, _FORWARD),
        "back": _plan_manifest(attachments.way_back, _BACK),
    }


def _plan_manifest(plan: RolloutPlan, folder: str) -> dict[str, object]:
    steps = [
        {
            "kind": step.kind,
            "queues": step.queues,
            "folder": f"{folder}/{place}" if step.spec or step.scripts else None,
            "restart_standbys": bool(step.standbys),
        }
        for place, step in step_folders(plan)
    ]
    return {"restart": plan.restart or None, "impossible": plan.impossible or None, "hosts": plan.hosts, "steps": steps}


def _checksums(members: Mapping[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(data).hexdigest() for name, data in members.items()}
