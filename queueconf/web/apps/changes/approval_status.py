"""Works out which approvals a change has and which it still needs, by the roles and owners of this moment."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from django.db.models import QuerySet

from queueconf.core.text.words import format_count
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.changes.models import UNDER_REVIEW, Change, ChangeState
from queueconf.web.apps.changes.owners import (
    ConcernsByPlace,
    OwnedSubtree,
    OwnerSummary,
    concerns_by_place,
    touched_subtrees,
)
from queueconf.web.apps.clusters.access import users_with_role
from queueconf.web.apps.clusters.models import Role


class SubtreeApproval(NamedTuple):
    """What the owners of one subtree that the change touches have done, or could do, about approving it."""

    subtree: OwnedSubtree
    approved_by: list[User]
    could_approve: list[User]
    editors: list[User]

    @property
    def owners_without_role(self) -> list[User]:
        """Returns the owners who did not edit the change. If no owner can approve, these lack the approver role."""
        return sorted(self.subtree.owners.difference(self.editors), key=str)

    @property
    def is_waiting(self) -> bool:
        return self.subtree.needs_approval and not self.approved_by


class ApprovalStatus:
    """Compares a change's approvals with its cluster's policy.

    The policy asks for a number of approvals from people who did not edit the change, and for one from an owner of each
    subtree that is not merely gaining.
    """

    def __init__(self, change: Change, find_concerns: Callable[[Change], ConcernsByPlace] = concerns_by_place) -> None:
        self.change = change
        self._find_concerns = find_concerns
        self.needed = change.cluster.approvals_needed
        self.approvers = list(users_with_role(change.cluster, Role.APPROVER).exclude(pk__in=change.editors.all()))
        unvoided = change.approvals.filter(voided=False).select_related("user").order_by("pk")
        # Every approval of the present content, whether or not it counts at the moment.
        self.approval_by_user = {given.user: given for given in unvoided if given.current_digest == change.digest}
        self.approvals = [given for user, given in self.approval_by_user.items() if not self._why_lapsed(user)]
        # A sentence for each approval that does not count.
        self.lapse_reasons = [why for user in self.approval_by_user if (why := self._why_lapsed(user))]
        self.approved_by = [approval.user for approval in self.approvals]
        self.undecided = [user for user in self.approvers if user not in self.approved_by]

    def _why_lapsed(self, user: User) -> str:
        if user not in self.approvers:
            return f"{user} approved, but is no longer an approver."
        if user.is_on_hold:
            return f"The account of {user} is on hold. Their approval counts again once a site admin confirms them."
        if user.lapse_reason:
            return f"The approval of {user} has lapsed, since {user.lapse_reason}. It counts again once they sign in."
        return ""

    @cached_property
    def subtree_approvals(self) -> list[SubtreeApproval]:
        editors = list(self.change.editors.all())
        return [
            SubtreeApproval(
                subtree,
                [user for user in self.approved_by if user in subtree.owners],
                [user for user in self.undecided if user in subtree.owners],
                [user for user in editors if user in subtree.owners],
            )
            for subtree in touched_subtrees(self.change, self._find_concerns)
        ]

    @property
    def approvals_missing(self) -> int:
        return max(0, self.needed - len(self.approvals))

    @cached_property
    def _waiting_subtrees(self) -> list[SubtreeApproval]:
        return [entry for entry in self.subtree_approvals if entry.is_waiting]

    @cached_property
    def unmet_requirements(self) -> list[str]:
        """Returns a sentence for each part of the policy that is not met yet."""
        owners = [
            f"An owner of {entry.subtree.path} must approve, since {entry.subtree.summary}."
            for entry in self._waiting_subtrees
        ]
        if not self.approvals_missing:
            return owners
        has = f", and has {len(self.approvals)}" if self.approvals else ""
        who = "someone" if self.needed == 1 else "people"
        count = f"It needs {format_count(self.needed, 'approval')} from {who} who did not write or edit it{has}."
        return [count, *owners]

    @property
    def state(self) -> ChangeState:
        """Returns the state that the change should have while it is under review."""
        # `approvals_missing` first, since `unmet_requirements` has to compute the change's effects.
        return ChangeState.IN_REVIEW if self.approvals_missing or self.unmet_requirements else ChangeState.APPROVED

    @property
    def waiting_for(self) -> str:
        """Names what a change under review waits for, such as "a rebase" or "2 approvals". "" if nothing."""
        if self.change.state not in UNDER_REVIEW:
            return ""
        if self.change.is_behind:
            return "a rebase"
        if paths := [entry.subtree.path for entry in self._waiting_subtrees]:
            return f"an owner of {paths[0]}" if len(paths) == 1 else f"the owners of {len(paths):,} subtrees"
        return format_count(self.approvals_missing, "approval") if self.approvals_missing else ""

    @property
    def has_too_few_approvers(self) -> bool:
        """Returns whether the policy would be unmet even if everyone approved who may."""
        return self.approvals_missing > len(self.undecided) or not all(
            entry.could_approve for entry in self._waiting_subtrees
        )

    def paths_owned_by(self, user: User) -> tuple[str, ...]:
        """Returns the paths of the user's subtrees that need an owner's approval of this change."""
        return tuple(
            entry.subtree.path
            for entry in self.subtree_approvals
            if entry.subtree.needs_approval and user in entry.subtree.owners
        )

    def why_review_is_wanted(self, user: User) -> str:
        """Says in a sentence why this user should review, or returns "" if their approval would not help."""
        if self.change.state not in UNDER_REVIEW or user not in self.undecided:
            return ""
        if any(user in entry.could_approve for entry in self._waiting_subtrees):
            return self.owner_note(user)
        # An owner who must approve anyway counts toward the number too.
        expected_from_owners = 1 if any(entry.could_approve for entry in self._waiting_subtrees) else 0
        if self.approvals_missing > expected_from_owners:
            needed = format_count(self.approvals_missing, "more approval" if self.approvals else "approval")
            return f"{self.owner_note(user)} It needs {needed}.".lstrip()
        return ""

    def owner_note(self, user: User) -> str:
        """Says in a sentence what the change does to the user's subtrees, or returns "" if it touches none."""
        owned = self.owned(user)
        return owned.sentence if owned else ""

    def owned(self, user: User) -> OwnerSummary | None:
        """Sums up what the change does to the user's subtrees, or returns None if it touches none."""
        theirs = [entry.subtree for entry in self.subtree_approvals if user in entry.subtree.owners]
        return OwnerSummary(theirs) if theirs else None


def current_state(change: Change) -> ChangeState:
    """Returns the state to show. Since it was stored, an approval may have lapsed or come to count again."""
    return ApprovalStatus(change).state if change.state in UNDER_REVIEW else ChangeState(change.state)


def filter_by_current_state(changes: QuerySet[Change], state: ChangeState) -> QuerySet[Change]:
    """Filters by `current_state`, which is what pages and the API show, and not by the stored state."""
    if state not in UNDER_REVIEW:
        return changes.filter(state=state)
    wanted = [change.pk for change in changes.filter(state__in=UNDER_REVIEW) if current_state(change) == state]
    return changes.filter(pk__in=wanted)
