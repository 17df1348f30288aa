"""Puts a bundle together."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field

from queueconf.core.bundle.approvals import ApprovalRecord, IntermediateRevisions
from queueconf.core.bundle.archive import MANIFEST, SUMS, pack
from queueconf.core.bundle.rollout_files import rollout_members, step_folders
from queueconf.core.bundle.salt_state import state_members
from queueconf.core.protocols.capabilities import write_export
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.results.rollout import RolloutPlan
from queueconf.core.spec import specfile
from queueconf.core.spec.model import Spec
from queueconf.core.text.inputs import InputError

UNAPPROVED = "UNAPPROVED.txt"
_REPORT, _FORWARD, _BACK = "report.html", "rollout", "rollback"


@dataclass(frozen=True)
class RolloutAttachments:
    """What only a spec that follows another has."""

    report: bytes
    plan: RolloutPlan
    way_back: RolloutPlan
    # What the plan starts from: in words, its digest, and its number if it is a revision.
    start: str
    start_content: str
    start_revision: int | None = None
    # Nobody has said what the cluster runs.
    is_assumed: bool = False
    carried: IntermediateRevisions = field(default_factory=IntermediateRevisions)


def build(
    scheduler: Scheduler,
    spec: Spec,
    record: ApprovalRecord,
    enclosures: RolloutAttachments | None = None,
    earlier: Mapping[str, bytes] | None = None,
) -> bytes:
    """`earlier` holds the native files of the configuration that this one follows."""
    members = write_export(scheduler, spec, earlier)
    own_names = {specfile.SPEC_FILE, UNAPPROVED, MANIFEST, SUMS, *((_REPORT, _FORWARD, _BACK) if enclosures else ())}
    if taken := sorted(members.keys() & own_names):
        raise InputError(f"A bundle has a {taken[0]} of its own. Give the configuration's file another name.")
    members[specfile.SPEC_FILE] = specfile.dump(spec)
    if record.caveat:
        members[UNAPPROVED] = f"{record.caveat}\n".encode()
    if enclosures:
        members |= _enclosed(scheduler, enclosures)
    members |= state_members(scheduler, spec, enclosures.plan if enclosures else None, earlier)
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
        "approvals": [{name: value for name, value in asdict(each).items() if value} for each in record.approvals],
        "rollout": enclosures and _rollout(enclosures),
        "files": _sums(members),
    }
    members[MANIFEST] = json.dumps(manifest, indent=2, ensure_ascii=False).encode() + b"\n"
    members[SUMS] = "".join(f"{digest}  {name}\n" for name, digest in _sums(members).items()).encode()
    return pack(members)


def _enclosed(scheduler: Scheduler, enclosures: RolloutAttachments) -> dict[str, bytes]:
    forward = f"From {enclosures.start} to this configuration."
    if enclosures.is_assumed:
        forward += " No revision was marked as deployed, so it is assumed that the cluster runs that one."
    forward = f"{forward} {enclosures.carried.in_words}".rstrip()
    return {
        _REPORT: enclosures.report,
        **rollout_members(scheduler, enclosures.plan, _FORWARD, forward),
        **rollout_members(
            scheduler, enclosures.way_back, _BACK, f"From this configuration back to {enclosures.start}."
        ),
    }


def _rollout(enclosures: RolloutAttachments) -> dict[str, object]:
    return {
        "from_revision": enclosures.start_revision,
        "from_content": enclosures.start_content,
        "assumed": enclosures.is_assumed,
        "bypassed": enclosures.carried.bypassed,
        "forward": _plan(enclosures.plan, _FORWARD),
        "back": _plan(enclosures.way_back, _BACK),
    }


def _plan(plan: RolloutPlan, folder: str) -> dict[str, object]:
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


def _sums(members: Mapping[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(data).hexdigest() for name, data in members.items()}
