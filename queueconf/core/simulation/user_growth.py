"""Simulates more and more similar users submitting one application each.

It shows how each user's guarantee shrinks, and finds the first user to hit each limit.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from queueconf.core.protocols.capabilities import HasLookups, SimulatesJobs, require
from queueconf.core.protocols.lookups import AppDemand, LimitOutcome
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.resources.amounts import Resources
from queueconf.core.results.traces import JobOutcome, JobStatus, StepResult, TraceStep
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import Spec

MAX_USERS = 2000
# Closer together at the start, where the curve is steep.
_SAMPLES = (1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 40, 50, 70, 100, 150, 200, 300, 400, 500, 700, 1000, 1500)


class ThresholdKind(StrEnum):
    """What can go wrong for a user. The value completes "The user …"."""

    REJECTED = "is rejected"
    NOTHING = "is guaranteed nothing"
    WAITS = "has to wait"
    NEVER_STARTS = "can never start"
    UNSURE = "may end otherwise"


@dataclass(frozen=True)
class Threshold:
    """The number of the first user for whom something goes wrong, and why."""

    user: int
    kind: ThresholdKind
    cause: TraceStep


@dataclass(frozen=True)
class GrowthPoint:
    """The state just after the submission of user number `users`."""

    users: int
    accepted: int
    # The newest user's queue and their even part of its guarantee. A rejected user has neither.
    queue: str | None
    newest: Resources | None
    # The first accepted user's even part of their queue's guarantee.
    first: Resources | None


@dataclass(frozen=True)
class GrowthCurve:
    # One for each user.
    points: list[GrowthPoint]
    # In the order that they happen.
    thresholds: list[Threshold]
    # The first leaf that got more than one of the users, or "".
    shared: str
    label: str

    @property
    def is_sure(self) -> bool:
        return all(threshold.kind is not ThresholdKind.UNSURE for threshold in self.thresholds)


def simulate_growth(scheduler: Scheduler, spec: Spec, like: Submission, count: int) -> GrowthCurve:
    """Submits the job `like` as user1, user2 and so on. Each step reads only two queues' shares, however many exist."""
    run = _GrowthRun(scheduler, spec)
    points = [run.add(number, like.model_copy(update={"user": f"user{number}"})) for number in range(1, count + 1)]
    return GrowthCurve(points, list(run.thresholds.values()), run.shared, run.label)


def sample_user_counts(count: int, thresholds: Iterable[Threshold]) -> list[int]:
    """Returns the numbers of users that are worth showing, including those on both sides of each threshold."""
    edges = {number for threshold in thresholds for number in (threshold.user - 1, threshold.user)}
    return sorted(number for number in {*_SAMPLES, count, *edges} if 0 < number <= count)


class _GrowthRun:
    def __init__(self, scheduler: Scheduler, spec: Spec) -> None:
        self._simulation = require(scheduler, SimulatesJobs).simulate(spec)
        self._lookups = require(scheduler, HasLookups).lookups
        self._users: Counter[str] = Counter()
        self._first: str | None = None
        # How many of the smallest applications the shared leaf can start, and the limit that stops the next.
        self._leaf_limit: tuple[int, TraceStep] | None = None
        self.thresholds: dict[ThresholdKind, Threshold] = {}
        self.shared = self.label = ""

    def add(self, number: int, submission: Submission) -> GrowthPoint:
        outcome = self._simulation.submit(submission)
        if outcome.placed:
            self._users[outcome.placed] += 1
            self._first = self._first or outcome.placed
            if self._users[outcome.placed] > 1 and not self.shared:
                self._note_shared_leaf(outcome.placed)
        for kind, cause in self._problems(outcome).items():
            if cause and kind not in self.thresholds:
                self.thresholds[kind] = Threshold(number, kind, cause)
        return GrowthPoint(
            number,
            self._users.total(),
            outcome.placed,
            self._guarantee_per_user(outcome.placed),
            self._guarantee_per_user(self._first),
        )

    def _note_shared_leaf(self, path: str) -> None:
        """Looks up how many applications fit in the leaf. A simulation allocates nothing, so misses resource limits."""
        self.shared = path
        most, limit = self._lookups.app_capacity(self._simulation.tree, path, AppDemand()).all_users
        if limit.outcome in (LimitOutcome.INACTIVE, LimitOutcome.SHORT):
            detail = f"on an idle cluster it allows {most:,} of the smallest applications"
            self._leaf_limit = most, TraceStep(StepResult.NOTED, f"{limit.name}: {limit.value}", detail, limit.address)

    def _problems(self, outcome: JobOutcome) -> dict[ThresholdKind, TraceStep | None]:
        status, doubt = outcome.result.status, None if outcome.result.is_sure else outcome.cause
        if not (leaf := outcome.placed and self._simulation.tree.find(outcome.placed)):
            return {ThresholdKind.UNSURE: doubt} if doubt else {ThresholdKind.REJECTED: outcome.cause}
        guarantee = self._lookups.guarantee(leaf)
        self.label = guarantee.label
        waits = outcome.trace[-1] if status is JobStatus.WAITING else None
        if self._leaf_limit and leaf.path == self.shared and self._users[leaf.path] > self._leaf_limit[0]:
            waits = waits or self._leaf_limit[1]
        stuck = outcome.trace[-1] if status is JobStatus.NEVER_STARTS else None
        return {
            ThresholdKind.UNSURE: doubt,
            ThresholdKind.NOTHING: guarantee.why_empty,
            ThresholdKind.NEVER_STARTS: stuck,
            ThresholdKind.WAITS: waits,
        }

    def _guarantee_per_user(self, path: str | None) -> Resources | None:
        if not (leaf := path and self._simulation.tree.find(path)):
            return None
        whole = self._lookups.guarantee(leaf).amounts
        return type(whole)({name: amount // self._users[leaf.path] for name, amount in whole.items()})
