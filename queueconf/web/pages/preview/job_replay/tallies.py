"""Counts a replay's jobs by outcome, by cause of failure and by queue."""

from collections.abc import Callable
from typing import NamedTuple

from django.core.paginator import Page, Paginator

from queueconf.core.results.traces import JobStatus, TraceStep, deciding_step
from queueconf.web.apps.job_replay.results import ReplayResults, TraceReader
from queueconf.web.pages.preview.job_replay.report import Report

CAUSES_PER_PAGE = 6
QUEUES_PER_PAGE = 20


class Total(NamedTuple):
    """A tile of the summary."""

    label: str
    count_in: Callable[[ReplayResults], int]
    # The CSS class of a figure that is not 0.
    style: str = ""
    is_hidden_at_zero: bool = False


TOTALS = (
    Total("Accepted", lambda results: results.by_code[JobStatus.ACCEPTED] + results.by_code[JobStatus.WAITING]),
    Total("Rejected", lambda results: results.by_code[JobStatus.REJECTED] + results.by_code[JobStatus.FATAL], "bad"),
    Total("Never start", lambda results: results.by_code[JobStatus.NEVER_STARTS], "bad", is_hidden_at_zero=True),
    Total("Cannot tell", lambda results: results.unsure, "was", is_hidden_at_zero=True),
    Total("Queues created", lambda results: results.created.total()),
    Total("Queues expired", lambda results: results.expired.total()),
)


class CauseCount(NamedTuple):
    """The jobs that fail, or cannot be told, for one cause. The first of them gives its number and its step."""

    first_job: str
    step: TraceStep
    jobs: int
    other_users: int


class QueueCount(NamedTuple):
    """How many jobs land in a queue, and how often it is created and expires."""

    path: str
    jobs: int
    jobs_on_base: int
    created: int
    expired: int


class Tallies:
    """The counts of one report. Without a base, the run is compared with itself."""

    def __init__(self, report: Report) -> None:
        self._here, self._jobs, self._results = report.here, report.run.jobs, report.results
        self._base_results = (report.base or report.run).results
        causes = self._results.by_cause.most_common()
        self.cause_page = Paginator(causes, CAUSES_PER_PAGE).get_page(report.here["causes"])

    def totals(self) -> list[tuple[Total, int, int]]:
        """Returns each tile with its count, and its count on the base."""
        counted = [(total, total.count_in(self._results), total.count_in(self._base_results)) for total in TOTALS]
        return [(total, new, old) for total, new, old in counted if new or old or not total.is_hidden_at_zero]

    def causes(self) -> list[CauseCount]:
        """Returns those of `cause_page`, the commonest first."""
        traces = TraceReader(self._results)
        users: dict[int, set[str]] = {first_job: set() for first_job, _ in self.cause_page}
        for job, entry in zip(self._jobs, self._results.entries, strict=True):
            if entry.cause in users:
                users[entry.cause].add(job.user)
        return [
            CauseCount(str(first_job), deciding_step(traces.trace_of(first_job)), jobs, len(users[first_job]) - 1)
            for first_job, jobs in self.cause_page
        ]

    def queue_page(self) -> Page[QueueCount]:
        """The queues whose count differs from the base's come first, and then the busiest."""
        new, old = self._results, self._base_results
        all_paths = {*new.by_queue, *old.by_queue, *new.created, *new.expired}
        paths = {"created": set(new.created), "expired": set(new.expired)}.get(self._here["made"], all_paths)
        counts = [
            QueueCount(path, new.by_queue[path], old.by_queue[path], new.created[path], new.expired[path])
            for path in paths
        ]
        counts.sort(key=lambda queue: (queue.jobs == queue.jobs_on_base, -queue.jobs, queue.path))
        return Paginator(counts, QUEUES_PER_PAGE).get_page(self._here["queues"])
