"""How far a change is from the approvals that its cluster's policy asks for, by the roles and owners of this moment."""

from functools import cached_property
from typing import NamedTuple

from django.db.models import QuerySet

from queueconf.core.text.words import format_count
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.changes.models import UNDER_REVIEW, Approval, Change, ChangeState
from queueconf.web.apps.changes.owners import OwnerSummary, Subtree, touched_subtrees
from queueconf.web.apps.clusters.access import users_with_role
from queueconf.web.apps.clusters.models import Role


class SubtreeApproval(NamedTuple):
    """That of one subtree's owners."""

    subtree: Subtree
    approved_by: list[User]
    could_approve: list[User]
    editors: list[User]

    @property
    def owners_without_role(self) -> list[User]:
        """Of a subtree that nobody could approve."""
        return sorted(self.subtree.owners.difference(self.editors), key=str)

    @property
    def is_waiting(self) -> bool:
        return self.subtree.needs_approval and not self.approved_by


class ApprovalStatus:
    def __init__(self, change: Change) -> None:
        self.change = change
        self.needed = change.cluster.approvals_needed
        self.approvers = list(users_with_role(change.cluster, Role.APPROVER).exclude(pk__in=change.editors.all()))
        unvoided = change.approvals.filter(voided=False).select_related("user").order_by("pk")
        # One for each person, whether or not it counts at the moment.
        self.given = {each.user: each for each in unvoided if each.covers == change.digest}
        self.approvals: list[Approval] = [each for each in self.given.values() if not self._why_lapsed(each.user)]
        # Why the others do not count, in sentences.
        self.lapse_reasons = [why for user in self.given if (why := self._why_lapsed(user))]
        self.approved_by = [each.user for each in self.approvals]
        self.undecided = [user for user in self.approvers if user not in self.approved_by]

    def _why_lapsed(self, user: User) -> str:
        """A sentence, or "" if this user's approval counts."""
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
            for subtree in touched_subtrees(self.change)
        ]

    @property
    def approvals_missing(self) -> int:
        return max(0, self.needed - len(self.approvals))

    @cached_property
    def unmet_requirements(self) -> list[str]:
        """In sentences."""
        has = f", and has {len(self.approvals)}" * bool(self.approvals)
        who = "someone" if self.needed == 1 else "people"
        count = f"It needs {format_count(self.needed, 'approval')} from {who} who did not write or edit it{has}."
        owners = [
            f"An owner of {each.subtree.path} must approve, since {each.subtree.summary}."
            for each in self.subtree_approvals
            if each.is_waiting
        ]
        return [count] * bool(self.approvals_missing) + owners

    @property
    def waiting_for(self) -> str:
        """In a few words, or "" if nothing is."""
        if self.change.state not in UNDER_REVIEW:
            return ""
        if self.change.is_behind:
            return "a rebase"
        if paths := [each.subtree.path for each in self.subtree_approvals if each.is_waiting]:
            return f"an owner of {paths[0]}" if len(paths) == 1 else f"the owners of {len(paths):,} subtrees"
        return format_count(self.approvals_missing, "approval") if self.approvals_missing else ""

    @property
    def has_too_few_approvers(self) -> bool:
        """Even if everyone approved who may."""
        return self.approvals_missing > len(self.undecided) or any(
            each.is_waiting and not each.could_approve for each in self.subtree_approvals
        )

    def paths_owned_by(self, user: User) -> tuple[str, ...]:
        return tuple(
            each.subtree.path
            for each in self.subtree_approvals
            if each.subtree.needs_approval and user in each.subtree.owners
        )

    def why_review_is_wanted(self, user: User) -> str:
        """A sentence, or "" if this user's approval would bring it no further."""
        if self.change.state not in UNDER_REVIEW or user not in self.undecided:
            return ""
        if any(each.is_waiting and user in each.could_approve for each in self.subtree_approvals):
            return self.owner_note(user)
        # The owners who must approve anyway may make up the number.
        if self.approvals_missing > any(each.is_waiting and each.could_approve for each in self.subtree_approvals):
            needed = format_count(self.approvals_missing, "more approval" if self.approvals else "approval")
            return f"{self.owner_note(user)} It needs {needed}.".lstrip()
        return ""

    def owner_note(self, user: User) -> str:
        """An owner's summary, or "" for someone who owns nothing that the change touches."""
        owned = self.owned(user)
        return owned.sentence if owned else ""

    def owned(self, user: User) -> OwnerSummary | None:
        theirs = [each.subtree for each in self.subtree_approvals if user in each.subtree.owners]
        return OwnerSummary(theirs) if theirs else None


def current_state(change: Change) -> ChangeState:
    """Since the state was stored, an approval may have lapsed or come to count again."""
    if change.state not in UNDER_REVIEW:
        return ChangeState(change.state)
    standing = ApprovalStatus(change)
    # `approvals_missing` first, since `unmet_requirements` works out the effects.
    return ChangeState.IN_REVIEW if standing.approvals_missing or standing.unmet_requirements else ChangeState.APPROVED


def filter_by_current_state(changes: QuerySet[Change], state: ChangeState) -> QuerySet[Change]:
    """By `current_state`, which is what pages and the API show."""
    if state not in UNDER_REVIEW:
        return changes.filter(state=state)
    wanted = [each.pk for each in changes.filter(state__in=UNDER_REVIEW) if current_state(each) == state]
    return changes.filter(pk__in=wanted)
