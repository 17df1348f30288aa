"""A long list of jobs, and the events that replay it."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from queueconf.core.spec.events import MAX_WAIT, Event, Finish, Submission, Wait


class Job(NamedTuple):
    """A submission in a fraction of its memory, with what a scheduler recorded of it. Stored by position."""

    user: str
    groups: tuple[str, ...] = ()
    queue: str = ""
    application: str = ""
    tags: tuple[str, ...] = ()
    label: str = ""
    container: str = ""
    # Where it landed, which need not be what it asked for.
    recorded_queue: str = ""
    # In milliseconds since 1970. 0 is not known, or not yet.
    started: int = 0
    finished: int = 0

    @classmethod
    def from_submission(cls, submission: Submission) -> "Job":
        return cls(**dict(submission))

    @property
    def lacks_times(self) -> bool:
        return bool(self.recorded_queue) and not self.started

    def differs_from_record(self, path: str | None) -> bool:
        """Whether that is not its recorded queue. A record may have only the end of the path."""
        return bool(self.recorded_queue) and not f".{path or ''}".endswith(f".{self.recorded_queue}")


class JobEnding(StrEnum):
    RECORDED = "recorded"
    NEVER = "never"
    AT_ONCE = "at-once"


@dataclass(frozen=True)
class JobReplay:
    asks_for_recorded_queue: bool = False
    ending: JobEnding = JobEnding.RECORDED

    def submission(self, job: Job, groups: Mapping[str, tuple[str, ...]]) -> Submission:
        return Submission(
            user=job.user,
            groups=job.groups or groups.get(job.user, ()),
            queue=job.queue or (job.recorded_queue if self.asks_for_recorded_queue else ""),
            application=job.application,
            tags=job.tags,
            label=job.label,
            container=job.container,
        )

    def events(self, jobs: Sequence[Job], groups: Mapping[str, tuple[str, ...]]) -> Iterator[Event]:
        """One submission for each job, in order, with the finishes and the waits between them."""
        clock = 0
        for time, event in self._timed(jobs, groups):
            # Whole seconds of the clock, so that rounding does not add up.
            if clock and time // 1000 > clock:
                yield Wait(wait=min(time // 1000 - clock, MAX_WAIT))
            clock = max(clock, time // 1000)
            yield event

    def _timed(self, jobs: Sequence[Job], groups: Mapping[str, tuple[str, ...]]) -> Iterator[tuple[int, Event]]:
        running: list[tuple[int, int]] = []
        for number, job in enumerate(jobs, 1):
            while running and running[0][0] <= job.started:
                time, due = heapq.heappop(running)
                yield time, Finish(finish=due)
            yield job.started, self.submission(job, groups)
            if (end := self._end(job)) is not None:
                heapq.heappush(running, (end, number))
        for time, due in sorted(running):
            yield time, Finish(finish=due)

    def _end(self, job: Job) -> int | None:
        if self.ending is JobEnding.NEVER:
            return None
        # A record without times would otherwise fill the limits for good.
        if self.ending is JobEnding.AT_ONCE or job.lacks_times:
            return job.started
        return job.finished or None
