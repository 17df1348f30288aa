"""What a change's bundle holds besides its files."""

from contextlib import suppress
from datetime import UTC

from queueconf.core import bundle
from queueconf.core.changes.impact.html_report import render_html_report
from queueconf.core.text.inputs import InputError
from queueconf.web.apps.changes.approval_status import ApprovalStatus
from queueconf.web.apps.changes.change_rollout import ChangeRollout
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.clusters.actions import earlier_files


def draft_bundle(change: Change) -> bytes:
    record = bundle.ApprovalRecord(cluster=change.cluster.name, base=change.base.number, change=change.number)
    earlier = earlier_files(change.content.scheduler, change.cluster, change.base.number)
    return bundle.build(change.content.scheduler, change.content.spec, record, enclosures(change, record), earlier)


def published_record(standing: ApprovalStatus, bypass: bundle.Bypass | None) -> bundle.ApprovalRecord:
    change = standing.change
    approvals = tuple(
        bundle.Approval(
            user=each.user.username,
            at=each.at.astimezone(UTC).isoformat(timespec="seconds"),
            content=each.digest,
            rebased_to=each.rebased_to,
            owns=standing.paths_owned_by(each.user),
        )
        for each in standing.approvals
    )
    return bundle.ApprovalRecord(
        cluster=change.cluster.name,
        revision=change.base.number + 1,
        base=change.base.number,
        change=change.number,
        approvals=approvals,
        approvals_needed=standing.needed,
        bypass=bypass,
    )


def enclosures(change: Change, record: bundle.ApprovalRecord) -> bundle.RolloutAttachments:
    route = ChangeRollout(change)
    facts = [
        ("Not approved", record.caveat),
        ("Cluster", f"{record.cluster}, {change.content.scheduler_title}"),
        (
            "Revision",
            f"{record.revision}, after {record.base}" if record.revision else f"none yet; based on {record.base}",
        ),
        ("Written by", ", ".join(map(str, change.editors.all()))),
        *(("Approved by", each.in_words) for each in record.approvals),
        ("Content", change.digest),
        ("Rollout from", f"{route.start}{' (assumed)' * route.is_assumed}"),
        ("Not shown here", route.carried.in_words),
    ]
    report = render_html_report(
        change.impact,
        title=f"Change {change.number}: {change.title}",
        facts=[(label, text) for label, text in facts if text],
        plan=route.plan,
        way_back=route.way_back,
    )
    start = route.start
    return bundle.RolloutAttachments(
        report, route.plan, route.way_back, str(start), start.digest, start.number, route.is_assumed, route.carried
    )


def warm_publish_caches(change: Change) -> None:
    """Fills the caches that publishing reads, so that the cluster is not locked while they are worked out."""
    if change.is_open and not change.content.checks.errors:
        with suppress(InputError):  # Publishing meets it again, and says so.
            route = ChangeRollout(change)
            _ = change.impact, route.plan, route.way_back
