"""Sorts the open changes by what they want of a user."""

from enum import StrEnum
from typing import NamedTuple

from django.db.models import Q

from queueconf.core.text.words import format_count
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.changes import publish_checks
from queueconf.web.apps.changes.approval_status import ApprovalStatus
from queueconf.web.apps.changes.models import FINISHED, UNDER_REVIEW, Change, ChangeState
from queueconf.web.apps.clusters.access import visible_clusters

MOST_LACKING = 3


class InboxSection(StrEnum):
    REVIEW = "For you to review"
    ACT = "Yours, and waiting for you"
    TOLD = "Touching queues that you own"
    OTHERS = "Yours, and waiting for others"
    DRAFTS = "Your drafts"


class Item(NamedTuple):
    change: Change
    why: str


def inbox_sections(user: User) -> dict[InboxSection, list[Item]]:
    """Those that hold anything, each with what has waited longest on top."""
    own = set(Change.objects.filter(editors=user).exclude(state__in=FINISHED).values_list("pk", flat=True))
    changes = Change.objects.filter(Q(state__in=UNDER_REVIEW) | Q(pk__in=own), cluster__in=visible_clusters(user))
    trays: dict[InboxSection, list[Item]] = {tray: [] for tray in InboxSection}
    for change in changes.select_related("cluster", "author").defer("undone").order_by("updated_at"):
        if found := _own(change) if change.pk in own else _of_others(change, user):
            trays[found[0]].append(Item(change, found[1]))
    return {tray: items for tray, items in trays.items() if items}


def count_actionable(trays: dict[InboxSection, list[Item]]) -> int:
    return sum(len(trays.get(tray, ())) for tray in (InboxSection.REVIEW, InboxSection.ACT))


def _own(change: Change) -> tuple[InboxSection, str]:
    if change.state == ChangeState.DRAFT:
        events = change.cluster.events.filter(change_number=change.number, action__in=("request-review", "reopen"))
        was_in_review = events.order_by("pk").values_list("action", flat=True).last() == "request-review"
        return (InboxSection.ACT, "An edit took it out of review.") if was_in_review else (InboxSection.DRAFTS, "")
    if change.state == ChangeState.CHANGES_REQUESTED:
        return InboxSection.ACT, "A reviewer asked for changes."
    if blocking := [gate.text for gate in publish_checks.content_checks(change) if not gate.is_open]:
        return InboxSection.ACT, " ".join(blocking)
    unmet_requirements = ApprovalStatus(change).unmet_requirements
    if len(unmet_requirements) > MOST_LACKING:
        unmet_requirements = [
            *unmet_requirements[:MOST_LACKING],
            f"It also waits for {format_count(len(unmet_requirements) - MOST_LACKING, 'other owner')}.",
        ]
    return (
        (InboxSection.OTHERS, " ".join(unmet_requirements))
        if unmet_requirements
        else (InboxSection.ACT, "It is approved, and ready to publish.")
    )


def _of_others(change: Change, user: User) -> tuple[InboxSection, str] | None:
    # A rebase can leave a change empty, when the same edits were published by another.
    if change.is_behind or not publish_checks.check_differs(change).is_open:
        return None
    standing = ApprovalStatus(change)
    if why := standing.why_review_is_wanted(user):
        return InboxSection.REVIEW, why
    return (InboxSection.TOLD, why) if (why := standing.owner_note(user)) else None
