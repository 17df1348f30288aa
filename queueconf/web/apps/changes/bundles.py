"""Builds what a change's bundle holds besides the scheduler's files: the approvals, a report and the rollout plans."""

from datetime import UTC

from queueconf.core import bundle
from queueconf.core.changes.impact.html_report import render_html_report
from queueconf.web.apps.changes.approval_status import ApprovalStatus
from queueconf.web.apps.changes.change_rollout import ChangeRollout
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.clusters.actions import build_bundle


def draft_bundle(change: Change) -> bytes:
    """Returns the bundle of a change that is not published. It is marked as unapproved."""
    record = bundle.ApprovalRecord(cluster=change.cluster.name, base=change.base.number, change=change.number)
    return build_bundle(change.cluster, change.content, record, rollout_attachments(ChangeRollout(change), record))


def published_record(status: ApprovalStatus, bypass: bundle.Bypass | None) -> bundle.ApprovalRecord:
    change = status.change
    approvals = tuple(
        bundle.Approval(
            user=approval.user.username,
            at=approval.at.astimezone(UTC).isoformat(timespec="seconds"),
            content=approval.digest,
            rebased_to=approval.rebased_to,
            owns=status.paths_owned_by(approval.user),
        )
        for approval in status.approvals
    )
    return bundle.ApprovalRecord(
        cluster=change.cluster.name,
        revision=change.base.number + 1,
        base=change.base.number,
        change=change.number,
        approvals=approvals,
        approvals_needed=status.needed,
        bypass=bypass,
    )


def rollout_attachments(rollout: ChangeRollout, record: bundle.ApprovalRecord) -> bundle.RolloutAttachments:
    change, start = rollout.change, rollout.start
    revision = f"{record.revision}, after {record.base}" if record.revision else f"none yet; based on {record.base}"
    facts = [
        ("Not approved", record.caveat),
        ("Cluster", f"{record.cluster}, {change.content.scheduler_title}"),
        ("Revision", revision),
        ("Written by", ", ".join(map(str, change.editors.all()))),
        *(("Approved by", approval.in_words) for approval in record.approvals),
        ("Content", change.digest),
        ("Rollout from", f"{start} (assumed)" if rollout.is_assumed else str(start)),
        ("Not shown here", rollout.carried.in_words),
    ]
    report = render_html_report(
        change.impact,
        title=f"Change {change.number}: {change.title}",
        facts=[(label, text) for label, text in facts if text],
        plan=rollout.plan,
        way_back=rollout.way_back,
    )
    return bundle.RolloutAttachments(
        report,
        rollout.plan,
        rollout.way_back,
        str(start),
        start.digest,
        start.number,
        rollout.is_assumed,
        rollout.carried,
    )
