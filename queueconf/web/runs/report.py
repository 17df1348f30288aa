"""A finished run as its page shows it: beside the base's, counted, and narrowed as the address says."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import NamedTuple

from django.core.paginator import Page, Paginator

from queueconf.core.events import Submission
from queueconf.core.jobs import Job
from queueconf.core.simulation import Step
from queueconf.web.addresses import Location, whole_number
from queueconf.web.runs.results import STATUSES, Result, Traces
from queueconf.web.runs.run import Run

STATE = ("show", "cause", "queue", "find", "page", "job", "causes", "queues", "made")
JOBS_ON_A_PAGE = 50


@dataclass(frozen=True)
class Side:
    result: Result
    trace: tuple[Step, ...]


@dataclass(frozen=True)
class Row:
    number: int
    job: Job
    submission: Submission
    is_unknown: bool
    now: Side
    on_base: Side | None

    @property
    def moves(self) -> bool:
        return self.on_base is not None and self.now.result.differs_from(self.on_base.result)

    @property
    def other_steps_on_base(self) -> tuple[Step, ...]:
        """From the first that differs."""
        before = self.on_base.trace if self.on_base else ()
        pairs = enumerate(zip(before, self.now.trace, strict=False))
        return next((before[at:] for at, (old, new) in pairs if old != new), ())

    @property
    def strays(self) -> bool:
        return self.job.strays_in(self.now.result.placed)

    @property
    def started_at(self) -> datetime | None:
        return datetime.fromtimestamp(self.job.started // 1000, UTC) if self.job.started else None


class Kind(NamedTuple):
    label: str
    # Takes a job's index.
    holds: Callable[[int], object]


class Report:
    def __init__(self, run: Run, base: Run | None, here: Location) -> None:
        self.run, self.base, self.here = run, base, here
        self.results = run.results
        jobs, each = run.jobs, run.results.each
        self._kinds = {
            "": Kind("All", lambda at: True),
            "moved": Kind("Would move", lambda at: base and each[at].differs_from(base.results.each[at])),
            "rejected": Kind("Rejected", lambda at: each[at].cause),
            "waiting": Kind("Waiting", lambda at: each[at].status == "waiting"),
            "strayed": Kind("Not as recorded", lambda at: jobs[at].strays_in(each[at].placed)),
            "unknown": Kind("Unknown user", lambda at: self._is_unknown(jobs[at])),
        }
        self.shown = here["show"] if here["show"] in self._kinds else ""

    def _is_unknown(self, job: Job) -> bool:
        return not job.groups and job.user in self.run.unknown_users

    @cached_property
    def counts(self) -> dict[str, int]:
        indexes = range(len(self.run.jobs))
        return {name: sum(1 for _ in filter(kind.holds, indexes)) for name, kind in self._kinds.items()}

    @property
    def kinds(self) -> list[tuple[str, str, int]]:
        always = ("", self.shown, "moved" if self.base else "")
        return [
            (name, self._kinds[name].label, count) for name, count in self.counts.items() if count or name in always
        ]

    @cached_property
    def numbers(self) -> list[int]:
        """Of the jobs that are asked for, the rejected ones first."""
        jobs, each = self.run.jobs, self.results.each
        found = list(filter(self._kinds[self.shown].holds, range(len(jobs))))
        if cause := whole_number(self.here["cause"]):
            found = [at for at in found if each[at].cause == cause]
        if queue := self.here["queue"]:
            before = self.base.results.each if self.base else each
            found = [at for at in found if queue in (each[at].placed, before[at].placed)]
        if wanted := self.here["find"].strip().casefold():
            found = [at for at in found if wanted in self._words(jobs[at], each[at])]
        return [at + 1 for at in sorted(found, key=lambda at: STATUSES.index(each[at].status))]

    def _words(self, job: Job, result: Result) -> str:
        groups = job.groups or self.run.known.groups.get(job.user, ())
        names = (job.user, *groups, job.application, job.queue, job.recorded_queue, result.placed or "")
        return "\n".join(names).casefold()

    def rows(self, numbers: Sequence[int]) -> Iterator[Row]:
        runs = [(run.results, Traces(run.results)) for run in (self.run, self.base) if run]
        for number in numbers:
            job = self.run.jobs[number - 1]
            now, *before = (Side(results.each[number - 1], traces.of(number)) for results, traces in runs)
            submission = self.run.replay.submission(job, self.run.known.groups)
            yield Row(number, job, submission, self._is_unknown(job), now, before[0] if before else None)

    @cached_property
    def page(self) -> Page[int]:
        return Paginator(self.numbers, JOBS_ON_A_PAGE).get_page(self.here["page"])

    @property
    def page_rows(self) -> list[Row]:
        return list(self.rows(self.page))

    @cached_property
    def untimed(self) -> int:
        return sum(1 for job in self.run.jobs if job.lacks_times)
