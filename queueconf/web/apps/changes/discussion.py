"""What has been said about a change, read from the audit log."""

from django.db.models import Q

from queueconf.web.apps.audit.models import Event
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.changes.objections import is_unchanged_since_objection

LATEST_EVENTS = 100
_EDITING = ("edit", "undo", "redo", "revert")


class Discussion:
    def __init__(self, change: Change) -> None:
        self._change = change
        self._events = change.cluster.events.filter(change_number=change.number).defer("edits").order_by("pk")

    @property
    def events(self) -> list[Event]:
        """Edits belong to it once somebody has been asked to look, since they void approvals."""
        shown = ~Q(action__in=(*_EDITING, "retitle"))
        if asked := self._events.filter(action="request-review").first():
            shown |= Q(pk__gt=asked.pk)
        return list(self._events.filter(shown).reverse()[:LATEST_EVENTS])[::-1]

    @property
    def purpose(self) -> Event | None:
        """The first request for review that says something. Later ones answer a reviewer."""
        return self._events.filter(action="request-review").exclude(comment="").first()

    @property
    def objections(self) -> list[Event]:
        """Each reviewer's latest, newest first, until they approve, or other content is put up for review."""
        if not self._change.is_open:
            return []
        decisions = {each.actor: each for each in self._events.filter(action__in=("request-changes", "approve"))}
        said = [each for each in decisions.values() if each.action == "request-changes"]
        return sorted((each for each in said if not self._is_answered(each)), key=lambda each: -each.pk)

    @property
    def objection(self) -> Event | None:
        return next(iter(self.objections), None)

    def _is_answered(self, objection: Event) -> bool:
        change, reviewer = self._change, objection.actor
        return reviewer in change.answered_reviewers and not is_unchanged_since_objection(change, reviewer)
