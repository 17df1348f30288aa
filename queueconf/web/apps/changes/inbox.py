"""Sorts the open changes by what they want of a user."""

from enum import StrEnum
from typing import NamedTuple

from django.db.models import Q

from queueconf.core.text.words import counted
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.changes import gates
from queueconf.web.apps.changes.models import FINISHED, UNDER_REVIEW, Change, State
from queueconf.web.apps.changes.standing import Standing
from queueconf.web.apps.clusters.access import visible_clusters

MOST_LACKING = 3


class Tray(StrEnum):
    REVIEW = "For you to review"
    ACT = "Yours, and waiting for you"
    TOLD = "Touching queues that you own"
    OTHERS = "Yours, and waiting for others"
    DRAFTS = "Your drafts"


class Item(NamedTuple):
    change: Change
    why: str


def trays_of(user: User) -> dict[Tray, list[Item]]:
    """Those that hold anything, each with what has waited longest on top."""
    own = set(Change.objects.filter(editors=user).exclude(state__in=FINISHED).values_list("pk", flat=True))
    changes = Change.objects.filter(Q(state__in=UNDER_REVIEW) | Q(pk__in=own), cluster__in=visible_clusters(user))
    trays: dict[Tray, list[Item]] = {tray: [] for tray in Tray}
    for change in changes.select_related("cluster", "author").defer("undone").order_by("updated_at"):
        if found := _own(change) if change.pk in own else _of_others(change, user):
            trays[found[0]].append(Item(change, found[1]))
    return {tray: items for tray, items in trays.items() if items}


def waiting_in(trays: dict[Tray, list[Item]]) -> int:
    return sum(len(trays.get(tray, ())) for tray in (Tray.REVIEW, Tray.ACT))


def _own(change: Change) -> tuple[Tray, str]:
    if change.state == State.DRAFT:
        events = change.cluster.events.filter(change_number=change.number, action__in=("request-review", "reopen"))
        was_in_review = events.order_by("pk").values_list("action", flat=True).last() == "request-review"
        return (Tray.ACT, "An edit took it out of review.") if was_in_review else (Tray.DRAFTS, "")
    if change.state == State.CHANGES_REQUESTED:
        return Tray.ACT, "A reviewer asked for changes."
    if blocking := [gate.text for gate in gates.on_content(change) if not gate.is_open]:
        return Tray.ACT, " ".join(blocking)
    lacking = Standing(change).lacking
    if len(lacking) > MOST_LACKING:
        lacking = [*lacking[:MOST_LACKING], f"It also waits for {counted(len(lacking) - MOST_LACKING, 'other owner')}."]
    return (Tray.OTHERS, " ".join(lacking)) if lacking else (Tray.ACT, "It is approved, and ready to publish.")


def _of_others(change: Change, user: User) -> tuple[Tray, str] | None:
    # A rebase can leave a change empty, when the same edits were published by another.
    if change.is_behind or not gates.differs(change).is_open:
        return None
    standing = Standing(change)
    if why := standing.why_wanted(user):
        return Tray.REVIEW, why
    return (Tray.TOLD, why) if (why := standing.why_told(user)) else None
