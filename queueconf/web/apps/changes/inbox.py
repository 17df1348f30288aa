"""Sorts the open changes of all clusters into the sections of a user's inbox."""

from enum import StrEnum
from typing import NamedTuple

from django.db.models import Q

from queueconf.core.text.words import format_count
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.changes.approval_status import ApprovalStatus
from queueconf.web.apps.changes.models import FINISHED, UNDER_REVIEW, Change, ChangeState
from queueconf.web.apps.changes.publish_checks import check_differs, content_checks
from queueconf.web.apps.clusters.access import visible_clusters

MOST_REQUIREMENTS_SHOWN = 3


class InboxSection(StrEnum):
    REVIEW = "For you to review"
    ACT = "Yours, and waiting for you"
    TOLD = "Touching queues that you own"
    OTHERS = "Yours, and waiting for others"
    DRAFTS = "Your drafts"


class InboxItem(NamedTuple):
    section: InboxSection
    change: Change
    why: str


def inbox_sections(user: User) -> dict[InboxSection, list[InboxItem]]:
    """Returns the sections that are not empty. In each, the change that has waited longest comes first."""
    own = set(Change.objects.filter(editors=user).exclude(state__in=FINISHED).values_list("pk", flat=True))
    changes = Change.objects.filter(Q(state__in=UNDER_REVIEW) | Q(pk__in=own), cluster__in=visible_clusters(user))
    sections: dict[InboxSection, list[InboxItem]] = {section: [] for section in InboxSection}
    for change in changes.select_related("cluster", "author").defer("undone").order_by("updated_at"):
        item = _item_for_editor(change) if change.pk in own else _item_for_reviewer(change, user)
        if item:
            sections[item.section].append(item)
    return {section: items for section, items in sections.items() if items}


def count_actionable(sections: dict[InboxSection, list[InboxItem]]) -> int:
    """Counts the changes that wait for the user to do something."""
    return sum(len(sections.get(section, ())) for section in (InboxSection.REVIEW, InboxSection.ACT))


def _item_for_editor(change: Change) -> InboxItem:
    if change.state == ChangeState.DRAFT:
        events = change.cluster.events.filter(change_number=change.number, action__in=("request-review", "reopen"))
        if events.order_by("pk").values_list("action", flat=True).last() == "request-review":
            return InboxItem(InboxSection.ACT, change, "An edit took it out of review.")
        return InboxItem(InboxSection.DRAFTS, change, "")
    if change.state == ChangeState.CHANGES_REQUESTED:
        return InboxItem(InboxSection.ACT, change, "A reviewer asked for changes.")
    if blocking := [check.text for check in content_checks(change) if not check.passes]:
        return InboxItem(InboxSection.ACT, change, " ".join(blocking))
    unmet = ApprovalStatus(change).unmet_requirements
    if not unmet:
        return InboxItem(InboxSection.ACT, change, "It is approved, and ready to publish.")
    why = " ".join(unmet[:MOST_REQUIREMENTS_SHOWN])
    if others := unmet[MOST_REQUIREMENTS_SHOWN:]:
        why += f" It also waits for {format_count(len(others), 'other owner')}."
    return InboxItem(InboxSection.OTHERS, change, why)


def _item_for_reviewer(change: Change, user: User) -> InboxItem | None:
    # A rebase can leave a change empty, when the same edits were published by another.
    if change.is_behind or not check_differs(change).passes:
        return None
    status = ApprovalStatus(change)
    if why := status.why_review_is_wanted(user):
        return InboxItem(InboxSection.REVIEW, change, why)
    note = status.owner_note(user)
    return InboxItem(InboxSection.TOLD, change, note) if note else None
