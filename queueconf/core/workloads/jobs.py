"""Holds a long list of jobs compactly, and turns it into the events that replay it in a simulator."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from queueconf.core.spec.events import MAX_WAIT, Event, Finish, Submission, Wait


class Job(NamedTuple):
    """A submission, plus what a real scheduler recorded about it.

    It is a tuple because that takes a fraction of a Submission's memory. It is stored by position, so keep the fields'
    order.
    """

    user: str
    groups: tuple[str, ...] = ()
    queue: str = ""
    application: str = ""
    tags: tuple[str, ...] = ()
    label: str = ""
    container: str = ""
    # The queue that the real scheduler put it in, which need not be the one that it asked for.
    recorded_queue: str = ""
    # In milliseconds since 1970. 0 if the time is not known, or the job has not got that far.
    started: int = 0
    finished: int = 0

    @classmethod
    def from_submission(cls, submission: Submission) -> "Job":
        return cls(**dict(submission))

    @property
    def lacks_times(self) -> bool:
        """Whether a scheduler recorded the job, but not when it started."""
        return bool(self.recorded_queue) and not self.started

    def differs_from_record(self, path: str | None) -> bool:
        """Whether `path` is not the queue that was recorded for the job. A record may have only the end of the path."""
        return bool(self.recorded_queue) and not f".{path or ''}".endswith(f".{self.recorded_queue}")


class JobEnding(StrEnum):
    """When replayed jobs finish."""

    RECORDED = "recorded"
    NEVER = "never"
    AT_ONCE = "at-once"


@dataclass(frozen=True)
class JobReplay:
    asks_for_recorded_queue: bool = False
    ending: JobEnding = JobEnding.RECORDED

    def submission(self, job: Job, groups: Mapping[str, tuple[str, ...]]) -> Submission:
        """Builds a job's submission. `groups` gives the groups of a user whose job lists none."""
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
        """Yields one submission for each job, in order, with the finishes and the waits between them."""
        clock = 0
        for time, event in self._timed_events(jobs, groups):
            # Waits are measured between whole seconds of the clock, so that rounding errors do not add up.
            if clock and time // 1000 > clock:
                yield Wait(wait=min(time // 1000 - clock, MAX_WAIT))
            clock = max(clock, time // 1000)
            yield event

    def _timed_events(self, jobs: Sequence[Job], groups: Mapping[str, tuple[str, ...]]) -> Iterator[tuple[int, Event]]:
        running: list[tuple[int, int]] = []
        for number, job in enumerate(jobs, 1):
            while running and running[0][0] <= job.started:
                time, due = heapq.heappop(running)
                yield time, Finish(finish=due)
            yield job.started, self.submission(job, groups)
            if (end := self._finish_time(job)) is not None:
                heapq.heappush(running, (end, number))
        for time, due in sorted(running):
            yield time, Finish(finish=due)

    def _finish_time(self, job: Job) -> int | None:
        if self.ending is JobEnding.NEVER:
            return None
        # A recorded job without times would otherwise count against the limits on applications for ever.
        if self.ending is JobEnding.AT_ONCE or job.lacks_times:
            return job.started
        return job.finished or None
