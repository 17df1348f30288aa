"""Notes on a change under review what a count of waiting changes needs to know, so that counting loads no spec."""

from queueconf.core.changes.impact import ConcernKind, QueueConcern
from queueconf.web.apps.changes.approval_status import ApprovalStatus
from queueconf.web.apps.changes.models import UNDER_REVIEW, Change, ChangeState
from queueconf.web.apps.changes.owners import concerns_by_place, needs_owner
from queueconf.web.apps.changes.publish_checks import check_differs, content_checks


def note_standing(change: Change) -> None:
    """Sets `standing`, without saving. Call it when a change comes under review, and when it is rebased there."""
    change.standing = {}
    if change.state in UNDER_REVIEW:
        change.standing = {
            "is_empty": not check_differs(change).passes,
            "is_blocked": not all(check.passes for check in content_checks(change)),
            "needs_owner": sorted(path for path, found in concerns_by_place(change).items() if needs_owner(found)),
        }


def noted_status(change: Change) -> ApprovalStatus:
    """Returns a status that tells whose approval is wanted, by today's roles and owners, but cannot say why."""
    paths = change.standing.get("needs_owner", [])
    # An earlier version noted nothing. If it has its approvals and is not approved, it waits for some owner.
    if not change.standing and change.state == ChangeState.IN_REVIEW and not ApprovalStatus(change).approvals_missing:
        paths = change.cluster.ownerships.values_list("path", flat=True)
    return ApprovalStatus(
        change, lambda _: {path: [QueueConcern(path, path, ConcernKind.AFFECTED, "is affected")] for path in paths}
    )
