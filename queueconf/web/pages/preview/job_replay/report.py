"""A finished run as its page shows it: beside the base's, counted, and narrowed as the address says."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import NamedTuple

from django.core.paginator import Page, Paginator

from queueconf.core.edits.moves import QueueMoves
from queueconf.core.results.traces import CANNOT_TELL, JobResult, JobStatus, TraceStep, deciding_step
from queueconf.core.spec.events import Submission
from queueconf.core.workloads.jobs import Job
from queueconf.web.apps.job_replay.results import TraceReader
from queueconf.web.apps.job_replay.run import ReplayRun
from queueconf.web.common.locations import Location, parse_whole_number

URL_PARAMETERS = ("show", "cause", "queue", "find", "page", "job", "causes", "queues", "made")
JOBS_ON_A_PAGE = 50
_RANKS = {status: rank for rank, status in enumerate(JobStatus)}


@dataclass(frozen=True)
class JobOutcome:
    result: JobResult
    created: int
    trace: tuple[TraceStep, ...]

    @property
    def cause(self) -> TraceStep:
        return deciding_step(self.trace)


@dataclass(frozen=True)
class JobRow:
    number: int
    job: Job
    submission: Submission
    is_unknown: bool
    now: JobOutcome
    on_base: JobOutcome | None
    moves: bool

    @property
    def other_steps_on_base(self) -> tuple[TraceStep, ...]:
        """From the first that differs."""
        before = self.on_base.trace if self.on_base else ()
        pairs = enumerate(zip(before, self.now.trace, strict=False))
        return next((before[at:] for at, (old, new) in pairs if old != new), ())

    @property
    def strays(self) -> bool:
        return self.job.differs_from_record(self.now.result.queue)

    @property
    def started_at(self) -> datetime | None:
        return datetime.fromtimestamp(self.job.started // 1000, UTC) if self.job.started else None


class JobFilter(NamedTuple):
    label: str
    # Takes a job's index.
    holds: Callable[[int], object]


class Report:
    def __init__(self, run: ReplayRun, base: ReplayRun | None, moves: QueueMoves, here: Location) -> None:
        self.run, self.base, self.here, self._moves = run, base, here, moves
        self.results = run.results
        jobs, each = run.jobs, run.results.each
        # A job that is not sure, here or on the base, is not known to move.
        self.moving = "May move" if self._has_unsure_moves() else "Would move"
        self._kinds = {
            "": JobFilter("All", lambda at: True),
            "moved": JobFilter(self.moving, self._has_moved),
            "rejected": JobFilter("Rejected", lambda at: each[at].result.code in (JobStatus.REJECTED, JobStatus.FATAL)),
            "never-starts": JobFilter("Never start", lambda at: each[at].result.code == JobStatus.NEVER_STARTS),
            "waiting": JobFilter("Waiting", lambda at: each[at].result.code == JobStatus.WAITING),
            CANNOT_TELL: JobFilter("Cannot tell", lambda at: not each[at].result.is_sure),
            "strayed": JobFilter("Not as recorded", lambda at: jobs[at].differs_from_record(each[at].result.queue)),
            "unknown": JobFilter("Unknown user", lambda at: self._is_unknown(jobs[at])),
        }
        self.shown = here["show"] if here["show"] in self._kinds else ""

    def _has_unsure_moves(self) -> bool:
        pairs = zip(self.results.each, self.base.results.each, strict=True) if self.base else ()
        unsure = (at for at, (now, before) in enumerate(pairs) if not (now.result.is_sure and before.result.is_sure))
        return any(map(self._has_moved, unsure))

    def _has_moved(self, at: int) -> bool:
        if self.base is None:
            return False
        return self.results.each[at].result.differs_from(self.base.results.each[at].result, self._moves)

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
        """Of the jobs that are asked for, the worst first."""
        jobs, each = self.run.jobs, self.results.each
        found = list(filter(self._kinds[self.shown].holds, range(len(jobs))))
        if cause := parse_whole_number(self.here["cause"]):
            found = [at for at in found if each[at].cause == cause]
        if queue := self.here["queue"]:
            before = self.base.results.each if self.base else each
            found = [at for at in found if queue in (each[at].result.queue, before[at].result.queue)]
        if wanted := self.here["find"].strip().casefold():
            found = [at for at in found if wanted in self._words(jobs[at], each[at].result)]
        return [at + 1 for at in sorted(found, key=lambda at: _RANKS[each[at].result.status])]

    def _words(self, job: Job, result: JobResult) -> str:
        groups = job.groups or self.run.known.groups.get(job.user, ())
        names = (job.user, *groups, job.application, job.queue, job.recorded_queue, result.queue or "")
        return "\n".join(names).casefold()

    def rows(self, numbers: Sequence[int]) -> Iterator[JobRow]:
        runs = [(run.results, TraceReader(run.results)) for run in (self.run, self.base) if run]
        for number in numbers:
            job = self.run.jobs[number - 1]
            entries = [(results.each[number - 1], traces.of(number)) for results, traces in runs]
            now, *before = (JobOutcome(entry.result, entry.created, trace) for entry, trace in entries)
            submission = self.run.replay.submission(job, self.run.known.groups)
            on_base = before[0] if before else None
            yield JobRow(number, job, submission, self._is_unknown(job), now, on_base, self._has_moved(number - 1))

    @cached_property
    def page(self) -> Page[int]:
        return Paginator(self.numbers, JOBS_ON_A_PAGE).get_page(self.here["page"])

    @property
    def page_rows(self) -> list[JobRow]:
        return list(self.rows(self.page))

    @cached_property
    def untimed(self) -> int:
        return sum(1 for job in self.run.jobs if job.lacks_times)
