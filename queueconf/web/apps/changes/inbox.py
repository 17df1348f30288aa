"""Sorts the open changes of all clusters into the sections of a user's inbox."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from django.db.models import Q

from queueconf.core.text.words import format_count
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.changes.inbox_summary import ReviewFacts, SummarizedFacts
from queueconf.web.apps.changes.models import FINISHED, UNDER_REVIEW, Change, ChangeState
from queueconf.web.apps.clusters.access import visible_clusters

MOST_REQUIREMENTS_SHOWN = 3


class InboxSection(StrEnum):
    REVIEW = "For you to review"
    ACT = "Yours, and waiting for you"
    TOLD = "Touching queues that you own"
    OTHERS = "Yours, and waiting for others"
    DRAFTS = "Your drafts"


class InboxItem(NamedTuple):
    change: Change
    why: str


def inbox_sections(user: User, facts_of: type[ReviewFacts] = ReviewFacts) -> dict[InboxSection, list[InboxItem]]:
    """Returns the sections that are not empty. In each, the change that has waited longest comes first."""
    sections: dict[InboxSection, list[InboxItem]] = {section: [] for section in InboxSection}
    for change, is_own in _open_changes(user):
        facts = facts_of(change)
        section, why = _classify_own(change, facts) if is_own else _classify_others(change, facts, user)
        if section:
            sections[section].append(InboxItem(change, why))
    return {section: items for section, items in sections.items() if items}


def count_actionable(sections: dict[InboxSection, list[InboxItem]]) -> int:
    return sum(len(sections.get(section, ())) for section in (InboxSection.REVIEW, InboxSection.ACT))


def count_waiting(user: User) -> int:
    """Counts from the summaries that are stored on the changes, so it works out no verdict or effects."""
    return count_actionable(inbox_sections(user, SummarizedFacts))


def _open_changes(user: User) -> Iterator[tuple[Change, bool]]:
    """Yields the changes that may concern the user, each with whether they have edited it."""
    own = set(Change.objects.filter(editors=user).exclude(state__in=FINISHED).values_list("pk", flat=True))
    changes = Change.objects.filter(Q(state__in=UNDER_REVIEW) | Q(pk__in=own), cluster__in=visible_clusters(user))
    for change in changes.select_related("cluster", "author").defer("undone").order_by("updated_at"):
        yield change, change.pk in own


def _classify_own(change: Change, facts: ReviewFacts) -> tuple[InboxSection, str]:
    """Returns the section for a change that the user has edited, and a sentence that says why."""
    if change.state == ChangeState.DRAFT:
        events = change.cluster.events.filter(change_number=change.number, action__in=("request-review", "reopen"))
        if events.order_by("pk").values_list("action", flat=True).last() == "request-review":
            return InboxSection.ACT, "An edit took it out of review."
        return InboxSection.DRAFTS, ""
    if change.state == ChangeState.CHANGES_REQUESTED:
        return InboxSection.ACT, "A reviewer asked for changes."
    if blocking := facts.why_blocked():
        return InboxSection.ACT, blocking
    unmet = facts.approval_status().unmet_requirements
    if not unmet:
        return InboxSection.ACT, "It is approved, and ready to publish."
    why = " ".join(unmet[:MOST_REQUIREMENTS_SHOWN])
    if others := unmet[MOST_REQUIREMENTS_SHOWN:]:
        why += f" It also waits for {format_count(len(others), 'other owner')}."
    return InboxSection.OTHERS, why


def _classify_others(change: Change, facts: ReviewFacts, user: User) -> tuple[InboxSection | None, str]:
    """Returns the section for someone else's change, or None if it does not concern the user, and why."""
    # A rebase can leave a change empty, when the same edits were published by another.
    if change.is_behind or facts.is_empty():
        return None, ""
    status = facts.approval_status()
    if why := status.why_review_is_wanted(user):
        return InboxSection.REVIEW, why
    note = status.owner_note(user)
    return (InboxSection.TOLD if note else None), note
