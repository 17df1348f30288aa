"""Compares a finished replay with the same replay on the draft's base, and filters its jobs as the URL asks."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from functools import cached_property
from typing import NamedTuple

from django.core.paginator import Paginator

from queueconf.core.edits.moves import QueueMoves
from queueconf.core.results.traces import CANNOT_TELL, JobResult, JobStatus, TraceStep, deciding_step
from queueconf.core.spec.events import Submission
from queueconf.core.workloads.jobs import Job
from queueconf.web.apps.job_replay.results import TraceReader
from queueconf.web.apps.job_replay.run import ReplayRun
from queueconf.web.common.locations import Location, parse_whole_number
from queueconf.web.pages.workbench.row_filters import RowFilters, apply_filters

URL_PARAMETERS = ("show", "cause", "queue", "find", "page", "job", "causes", "queues", "made")
JOBS_PER_PAGE = 50
_WORST_FIRST = {status: rank for rank, status in enumerate(JobStatus)}


class ReplayedJob(NamedTuple):
    """How one job ended on one configuration."""

    result: JobResult
    queues_created: int
    trace: tuple[TraceStep, ...]

    @property
    def cause(self) -> TraceStep:
        return deciding_step(self.trace)


class JobRow(NamedTuple):
    """One job of the list, on the configuration on screen and on its base."""

    number: int
    job: Job
    submission: Submission
    has_unknown_user: bool
    outcome: ReplayedJob
    base_outcome: ReplayedJob | None
    # Whether it ends differently than on the base.
    moves: bool
    # Whether the page shows its trace.
    is_open: bool

    @property
    def differing_base_steps(self) -> tuple[TraceStep, ...]:
        """The trace on the base, from its first step that differs."""
        base_trace = self.base_outcome.trace if self.base_outcome else ()
        pairs = enumerate(zip(base_trace, self.outcome.trace, strict=False))
        return next((base_trace[index:] for index, (old, new) in pairs if old != new), ())

    @property
    def differs_from_record(self) -> bool:
        return self.job.differs_from_record(self.outcome.result.queue)

    @property
    def started_at(self) -> datetime | None:
        return datetime.fromtimestamp(self.job.started // 1000, UTC) if self.job.started else None


class Report:
    """A finished replay, as its page and its CSV show it.

    A list can be very long, so jobs are filtered by their index. A job's number is its index plus one.
    """

    def __init__(self, run: ReplayRun, base: ReplayRun | None, moves: QueueMoves, here: Location) -> None:
        self.run, self.base, self.here, self._moves = run, base, here, moves
        self.results = run.results
        jobs, results = run.jobs, [entry.result for entry in run.results.entries]
        self.moved_label = "May move" if self._has_unsure_moves() else "Would move"
        filters: RowFilters[int] = {
            "": ("All", lambda index: True),
            "moved": (self.moved_label, self._has_moved),
            "rejected": ("Rejected", lambda index: results[index].code in (JobStatus.REJECTED, JobStatus.FATAL)),
            "never-starts": ("Never start", lambda index: results[index].code == JobStatus.NEVER_STARTS),
            "waiting": ("Waiting", lambda index: results[index].code == JobStatus.WAITING),
            CANNOT_TELL: ("Cannot tell", lambda index: not results[index].is_sure),
            "strayed": ("Not as recorded", lambda index: jobs[index].differs_from_record(results[index].queue)),
            "unknown": ("Unknown user", lambda index: self._has_unknown_user(jobs[index])),
        }
        self.show = here["show"] if here["show"] in filters else ""
        indexes, chips = apply_filters(filters, range(len(jobs)), self.show)
        self.counts = {chip.name: chip.rows for chip in chips}
        always_shown = ("", self.show, "moved" if base else "")
        self.chips = [chip for chip in chips if chip.rows or chip.name in always_shown]
        # The jobs that the URL asks for, the worst first.
        self.numbers = [
            index + 1 for index in sorted(self._search(indexes), key=lambda index: _WORST_FIRST[results[index].status])
        ]
        self.page = Paginator(self.numbers, JOBS_PER_PAGE).get_page(here["page"])

    def rows(self, numbers: Iterable[int]) -> Iterator[JobRow]:
        runs = [(run.results, TraceReader(run.results)) for run in (self.run, self.base) if run]
        for number in numbers:
            job = self.run.jobs[number - 1]
            entries = [(results.entries[number - 1], traces.trace_of(number)) for results, traces in runs]
            outcomes = [ReplayedJob(entry.result, entry.created, trace) for entry, trace in entries]
            yield JobRow(
                number=number,
                job=job,
                submission=self.run.replay.submission(job, self.run.known.groups),
                has_unknown_user=self._has_unknown_user(job),
                outcome=outcomes[0],
                base_outcome=outcomes[1] if self.base else None,
                moves=self._has_moved(number - 1),
                is_open=str(number) == self.here["job"],
            )

    @property
    def page_rows(self) -> list[JobRow]:
        return list(self.rows(self.page))

    @cached_property
    def untimed_count(self) -> int:
        return sum(1 for job in self.run.jobs if job.lacks_times)

    def _search(self, indexes: list[int]) -> list[int]:
        """Keeps the jobs with the cause, the queue and the text that the URL names."""
        entries, base_entries = self.results.entries, (self.base or self.run).results.entries
        if cause := parse_whole_number(self.here["cause"]):
            indexes = [index for index in indexes if entries[index].cause == cause]
        if queue := self.here["queue"]:
            indexes = [
                index for index in indexes if queue in (entries[index].result.queue, base_entries[index].result.queue)
            ]
        if search := self.here["find"].strip().casefold():
            indexes = [index for index in indexes if search in self._searchable_text(index)]
        return indexes

    def _searchable_text(self, index: int) -> str:
        job, queue = self.run.jobs[index], self.results.entries[index].result.queue
        groups = job.groups or self.run.known.groups.get(job.user, ())
        return "\n".join((job.user, *groups, job.application, job.queue, job.recorded_queue, queue or "")).casefold()

    def _has_unsure_moves(self) -> bool:
        """Whether any job that moves has an unsure result, here or on the base, so that it is not known to move."""
        pairs = zip(self.results.entries, self.base.results.entries, strict=True) if self.base else ()
        unsure = (index for index, (new, old) in enumerate(pairs) if not (new.result.is_sure and old.result.is_sure))
        return any(map(self._has_moved, unsure))

    def _has_moved(self, index: int) -> bool:
        if self.base is None:
            return False
        return self.results.entries[index].result.differs_from(self.base.results.entries[index].result, self._moves)

    def _has_unknown_user(self, job: Job) -> bool:
        return not job.groups and job.user in self.run.unknown_users
