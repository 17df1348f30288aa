"""Tells the inbox about a change under review: from its content, or from a summary, so that a count loads no spec."""

from typing import NamedTuple

from queueconf.core.changes.impact import ConcernKind, QueueConcern
from queueconf.web.apps.changes.approval_status import ApprovalStatus
from queueconf.web.apps.changes.models import UNDER_REVIEW, Change, ChangeState
from queueconf.web.apps.changes.owners import concerns_by_place, needs_owner
from queueconf.web.apps.changes.publish_checks import check_differs, check_up_to_date, content_checks


class InboxSummary(NamedTuple):
    """The defaults are for a change that came under review in a version which stored no summary."""

    is_empty: bool = False
    why_blocked: str = ""
    # The paths of the queues whose owners, if they have any, must approve.
    needs_owner: list[str] | None = None


class ReviewFacts:
    """Works out each answer from the change's content."""

    def __init__(self, change: Change) -> None:
        self.change = change

    def is_empty(self) -> bool:
        return not check_differs(self.change).passes

    def why_blocked(self) -> str:
        return " ".join(check.text for check in content_checks(self.change) if not check.passes)

    def approval_status(self) -> ApprovalStatus:
        return ApprovalStatus(self.change)


class SummarizedFacts(ReviewFacts):
    """Takes each answer from the stored summary."""

    @property
    def _summary(self) -> InboxSummary:
        return InboxSummary(**self.change.inbox_summary)

    def is_empty(self) -> bool:
        return self._summary.is_empty

    def why_blocked(self) -> str:
        return check_up_to_date(self.change).text if self.change.is_behind else self._summary.why_blocked

    def approval_status(self) -> ApprovalStatus:
        """The status tells whose approval is wanted, by today's roles and owners, but cannot say why."""
        paths = self._paths_needing_owner()
        concerns = {path: [QueueConcern(path, path, ConcernKind.AFFECTED, "is affected")] for path in paths}
        return ApprovalStatus(self.change, lambda _: concerns)

    def _paths_needing_owner(self) -> list[str]:
        if (paths := self._summary.needs_owner) is not None:
            return paths
        # If it has its approvals and is not approved, it waits for some owner.
        if self.change.state == ChangeState.IN_REVIEW and not ApprovalStatus(self.change).approvals_missing:
            return list(self.change.cluster.ownerships.values_list("path", flat=True))
        return []


def store_inbox_summary(change: Change) -> None:
    """Sets the summary, without saving. Call it when a change comes under review, and when it is rebased there."""
    change.inbox_summary = {}
    if change.state in UNDER_REVIEW:
        facts = ReviewFacts(change)
        paths = sorted(path for path, found in concerns_by_place(change).items() if needs_owner(found))
        change.inbox_summary = InboxSummary(facts.is_empty(), facts.why_blocked(), paths)._asdict()
