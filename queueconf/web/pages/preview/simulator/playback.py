"""Plays a sequence of events on a fresh simulation, and works out what the last one did to other queues' shares."""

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
    """An event with what came of it."""

    event: Event
    result: JobOutcome | EventOutcome
    # The number of the job that is submitted or finished. Jobs count from 1.
    number: int

    @property
    def outcome(self) -> JobOutcome | None:
        """None unless the event is a submission."""
        return self.result if isinstance(self.result, JobOutcome) else None

    @property
    def created_or_expired(self) -> Sequence[str]:
        return self.result.created if isinstance(self.result, JobOutcome) else self.result.removed


class ShareChange(NamedTuple):
    """How a queue's guarantee changes when a sibling is created or expires."""

    path: str
    before: KnownShare
    after: KnownShare

    @property
    def gain(self) -> float:
        return (self.after.fraction or 0) - (self.before.fraction or 0)


class Playback:
    """The state after some events. `with_snapshot` starts from the scheduler snapshot's queues and applications."""

    def __init__(self, content: EvaluatedSpec, events: Sequence[Event], *, with_snapshot: bool) -> None:
        self._content, self.events, self.with_snapshot = content, events, with_snapshot
        simulation = scenarios.start_simulation(content.scheduler, content.spec, with_reply=with_snapshot)
        self.sizing = content.scheduler.sizing
        self.played: list[PlayedEvent] = []
        submitted = 0
        for event in events:
            if isinstance(event, Submission):
                submitted += 1
            number = event.finish if isinstance(event, Finish) else submitted
            self.played.append(PlayedEvent(event, play_event(simulation, event), number))
        self.tree = simulation.tree
        self.last = self.played[-1] if self.played else None
        self.outcomes = [played.outcome for played in self.played if played.outcome]

    @property
    def crashed_at(self) -> int | None:
        """The number of the first job before the last event that would have crashed the scheduler."""
        return next((played.number for played in self.played[:-1] if played.outcome and played.outcome.is_fatal), None)

    @property
    def running(self) -> list[int]:
        """The numbers of the jobs that were accepted and have not finished."""
        finished = {played.number for played in self.played if isinstance(played.event, Finish)}
        return [number for number, job in enumerate(self.outcomes, 1) if job.placed and number not in finished]

    @cached_property
    def tree_before(self) -> Tree:
        """The tree before the last event. It is played again, so that no event has to copy the tree."""
        if not (self.last and self.last.created_or_expired):
            return self.tree
        return Playback(self._content, self.events[:-1], with_snapshot=self.with_snapshot).tree

    def side_effects(self, partition: str) -> list[ShareChange]:
        """Returns the changes to the siblings of the queues that the last event created or removed, largest first."""
        paths = self.last.created_or_expired if self.last else ()
        parents = filter(None, map(self.tree_before.find, dict.fromkeys(map(self._content.spec.paths.parent, paths))))
        changes = [
            ShareChange(old.path, self.sizing.share(old, partition), self.sizing.share(new, partition))
            for parent in parents
            for old in parent.children
            if (new := self.tree.find(old.path))
        ]
        return sorted((change for change in changes if change.gain), key=lambda change: -abs(change.gain))
