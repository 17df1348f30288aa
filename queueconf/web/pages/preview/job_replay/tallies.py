"""The counts beside the jobs: by outcome, by cause and by queue."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from django.core.paginator import Page, Paginator

from queueconf.core.results.traces import JobStatus, TraceStep, deciding_step
from queueconf.web.apps.job_replay.results import ReplayResults, TraceReader
from queueconf.web.pages.preview.job_replay.report import Report

CAUSES_ON_A_PAGE = 6
QUEUES_ON_A_PAGE = 20
FIGURES: dict[str, Callable[[ReplayResults], int]] = {
    "Accepted": lambda results: results.by_code[JobStatus.ACCEPTED] + results.by_code[JobStatus.WAITING],
    "Rejected": lambda results: results.by_code[JobStatus.REJECTED] + results.by_code[JobStatus.FATAL],
    "Never start": lambda results: results.by_code[JobStatus.NEVER_STARTS],
    "Cannot tell": lambda results: results.unsure,
    "Queues created": lambda results: results.created.total(),
    "Queues expired": lambda results: results.expired.total(),
}
ONLY_IF_ANY = ("Never start", "Cannot tell")


class CauseCount(NamedTuple):
    id: str
    # In the words of its first job.
    step: TraceStep
    jobs: int
    other_users: int


class QueueCount(NamedTuple):
    path: str
    jobs: int
    jobs_on_base: int
    created: int
    expired: int


class Tallies:
    def __init__(self, report: Report) -> None:
        self._here, self._jobs, self._now = report.here, report.run.jobs, report.results
        self._before = (report.base or report.run).results

    @property
    def figures(self) -> list[tuple[str, int, int]]:
        figures = [(label, count(self._now), count(self._before)) for label, count in FIGURES.items()]
        return [(label, now, before) for label, now, before in figures if now or before or label not in ONLY_IF_ANY]

    @cached_property
    def cause_page(self) -> Page[tuple[int, int]]:
        return Paginator(self._now.by_cause.most_common(), CAUSES_ON_A_PAGE).get_page(self._here["causes"])

    @property
    def causes(self) -> list[CauseCount]:
        traces = TraceReader(self._now)
        users: dict[int, set[str]] = {first: set() for first, _ in self.cause_page}
        for job, entry in zip(self._jobs, self._now.each, strict=True):
            if entry.cause in users:
                users[entry.cause].add(job.user)
        return [
            CauseCount(str(first), deciding_step(traces.of(first)), jobs, len(users[first]) - 1)
            for first, jobs in self.cause_page
        ]

    @cached_property
    def queue_page(self) -> Page[QueueCount]:
        now, before = self._now, self._before
        narrowed = {"created": now.created, "expired": now.expired}.get(self._here["made"])
        paths = {*now.by_queue, *before.by_queue, *now.created, *now.expired} if narrowed is None else narrowed
        counts = [
            QueueCount(path, now.by_queue[path], before.by_queue[path], now.created[path], now.expired[path])
            for path in paths
        ]
        counts.sort(key=lambda each: (each.jobs == each.jobs_on_base, -each.jobs, each.path))
        return Paginator(counts, QUEUES_ON_A_PAGE).get_page(self._here["queues"])
