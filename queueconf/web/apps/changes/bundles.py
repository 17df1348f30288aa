"""What a change's bundle holds besides its files."""

from contextlib import suppress
from datetime import UTC

from queueconf.core import bundle
from queueconf.core.changes.impact.report import html_report
from queueconf.core.text.inputs import InputError
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.changes.route import Route
from queueconf.web.apps.changes.standing import Standing
from queueconf.web.apps.clusters.actions import earlier_files


def draft_bundle(change: Change) -> bytes:
    record = bundle.Record(cluster=change.cluster.name, base=change.base.number, change=change.number)
    earlier = earlier_files(change.content.scheduler, change.cluster, change.base.number)
    return bundle.build(change.content.scheduler, change.content.spec, record, enclosures(change, record), earlier)


def published_record(standing: Standing, bypass: bundle.Bypass | None) -> bundle.Record:
    change = standing.change
    approvals = tuple(
        bundle.Approval(
            user=each.user.username,
            at=each.at.astimezone(UTC).isoformat(timespec="seconds"),
            content=each.digest,
            rebased_to=each.rebased_to,
            owns=standing.owned_by(each.user),
        )
        for each in standing.approvals
    )
    return bundle.Record(
        cluster=change.cluster.name,
        revision=change.base.number + 1,
        base=change.base.number,
        change=change.number,
        approvals=approvals,
        approvals_needed=standing.needed,
        bypass=bypass,
    )


def enclosures(change: Change, record: bundle.Record) -> bundle.Enclosures:
    route = Route(change)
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
    report = html_report(
        change.impact,
        title=f"Change {change.number}: {change.title}",
        facts=[(label, text) for label, text in facts if text],
        plan=route.plan,
        way_back=route.way_back,
    )
    start = route.start
    return bundle.Enclosures(
        report, route.plan, route.way_back, str(start), start.digest, start.number, route.is_assumed, route.carried
    )


def warm_up(change: Change) -> None:
    """Fills the caches that publishing reads, so that the cluster is not locked while they are worked out."""
    if change.is_open and not change.content.checks.errors:
        with suppress(InputError):  # Publishing meets it again, and says so.
            route = Route(change)
            _ = change.impact, route.plan, route.way_back
