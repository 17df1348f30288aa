"""Reads a change's discussion from the audit log, and tracks which requests for changes are still open.

A request for changes is an objection. The change keeps the edits that each objector saw, and a rebase carries them
along, so that they can be compared with what the change does now.
"""

from django.db.models import Q

from queueconf.core.changes.merge import merge_overwriting
from queueconf.core.changes.readable_diff import spec_differences
from queueconf.core.edits import apply_edits, edits_from_json, edits_to_json
from queueconf.evaluation.deferral import outside_transaction
from queueconf.web.apps.audit.models import Event
from queueconf.web.apps.changes.lineage import edits_published_between
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.clusters.models import Revision

_EDITING = ("edit", "undo", "redo", "revert", "retitle")


class Discussion:
    def __init__(self, change: Change) -> None:
        self._change = change
        self._events = change.cluster.events.filter(change_number=change.number).defer("edits").order_by("pk")

    @property
    def events(self) -> list[Event]:
        """Returns the latest 100 events, oldest first. Edits are left out until review is requested."""
        shown = ~Q(action__in=_EDITING)
        if asked := self._events.filter(action="request-review").first():
            shown |= Q(pk__gt=asked.pk)
        return list(self._events.filter(shown).reverse()[:100])[::-1]

    @property
    def purpose(self) -> Event | None:
        """Returns the first request for review that has a comment. Later comments answer a reviewer."""
        return self._events.filter(action="request-review").exclude(comment="").first()

    @property
    def objections(self) -> list[Event]:
        """Returns each reviewer's latest request for changes, newest first.

        One is left out once its reviewer approves, or once other content is put up for review.
        """
        if not self._change.is_open:
            return []
        decisions = {event.actor: event for event in self._events.filter(action__in=("request-changes", "approve"))}
        requests = [event for event in decisions.values() if event.action == "request-changes"]
        return sorted((event for event in requests if not self._is_answered(event)), key=lambda event: -event.pk)

    @property
    def objection(self) -> Event | None:
        return next(iter(self.objections), None)

    def _is_answered(self, objection: Event) -> bool:
        change, reviewer = self._change, objection.actor
        return reviewer in change.answered_reviewers and not is_unchanged_since_objection(change, reviewer)


def is_unchanged_since_objection(change: Change, reviewer: str) -> bool:
    """Returns whether the change still has the content that the reviewer objected to.

    Comments and layout in the files do not count, since a rebase can store the same file in another form.
    """
    base, content, objected = change.base.content, change.content, change.objected_edits[reviewer]

    def compare() -> bool:
        seen = apply_edits(base.spec, edits_from_json(objected))
        return all(difference.field == "layout" for difference in spec_differences(seen, content.spec))

    return outside_transaction(("objected", base.digest, objected, content.digest), compare)


def rebased_edits(edits_json: str, base: Revision, onto: Revision) -> str:
    """Moves objected edits from `base` to `onto`. They win every conflict, so that they still do what they did."""
    edits, published = edits_from_json(edits_json), edits_published_between(base, onto)
    merged = outside_transaction(
        ("rebased", base.pk, edits_json, onto.pk),
        lambda: merge_overwriting(onto.content.scheduler, base.content.spec, edits, onto.content.spec, published),
    )
    return edits_to_json(edit for step in merged.steps for edit in step)
