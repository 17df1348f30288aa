"""A sequence played up to one step, and what that step did to the other queues."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from queueconf.core.protocols.assumed_size import KnownShare
from queueconf.core.protocols.tree import Tree
from queueconf.core.results.traces import EventOutcome, JobOutcome
from queueconf.core.simulation import scenarios
from queueconf.core.simulation.job_replay import play_event
from queueconf.core.spec.events import Event, Finish, Submission
from queueconf.evaluation.evaluated_spec import EvaluatedSpec


class PlayedEvent(NamedTuple):
    event: Event
    result: JobOutcome | EventOutcome
    # Of a submission, or of the one that is finished.
    number: int

    @property
    def outcome(self) -> JobOutcome | None:
        return self.result if isinstance(self.result, JobOutcome) else None

    @property
    def created_or_expired(self) -> Sequence[str]:
        return self.result.created if isinstance(self.result, JobOutcome) else self.result.removed


class ShareChange(NamedTuple):
    path: str
    before: KnownShare
    after: KnownShare

    @property
    def gain(self) -> float:
        return (self.after.fraction or 0) - (self.before.fraction or 0)


class Playback:
    def __init__(self, content: EvaluatedSpec, events: Sequence[Event], *, with_reply: bool) -> None:
        self._content, self._events, self.with_reply = content, events, with_reply
        simulation = scenarios.start_simulation(content.scheduler, content.spec, with_reply=with_reply)
        self.sizing = content.scheduler.sizing
        self.played: list[PlayedEvent] = []
        submitted = 0
        for event in events:
            submitted += isinstance(event, Submission)
            number = event.finish if isinstance(event, Finish) else submitted
            self.played.append(PlayedEvent(event, play_event(simulation, event), number))
        self.tree = simulation.tree

    @property
    def last(self) -> PlayedEvent | None:
        return self.played[-1] if self.played else None

    @property
    def outcomes(self) -> list[JobOutcome]:
        return [each.outcome for each in self.played if each.outcome]

    @property
    def crashed_at(self) -> int | None:
        """The first submission before this step that was fatal."""
        return next((each.number for each in self.played[:-1] if each.outcome and each.outcome.is_fatal), None)

    @property
    def running(self) -> list[int]:
        """The submissions whose applications have not been finished."""
        finished = {each.number for each in self.played if isinstance(each.event, Finish)}
        return [number for number, each in enumerate(self.outcomes, 1) if each.placed and number not in finished]

    @cached_property
    def tree_before(self) -> Tree:
        """Played again, so that a step costs nothing for its side effects until it is shown."""
        if not (self.last and self.last.created_or_expired):
            return self.tree
        return Playback(self._content, self._events[:-1], with_reply=self.with_reply).tree

    def shifts(self, partition: str) -> list[ShareChange]:
        """The siblings of the queues that came or went, those that moved most first."""
        parents = dict.fromkeys(map(self._content.spec.paths.parent, self.last.created_or_expired)) if self.last else ()
        shifts = [
            ShareChange(old.path, self.sizing.share(old, partition), self.sizing.share(new, partition))
            for path in parents
            if (parent := self.tree_before.find(path))
            for old in parent.children
            if (new := self.tree.find(old.path))
        ]
        moved = [each for each in shifts if each.gain]
        return sorted(moved, key=lambda each: -abs(each.gain))
