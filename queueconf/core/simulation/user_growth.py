"""What happens to each user's guarantee as more users of one kind submit an application each."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from queueconf.core.protocols.capabilities import HasLookups, SimulatesJobs, require
from queueconf.core.protocols.lookups import AppDemand, LimitOutcome
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.resources.amounts import MEMORY, Resources
from queueconf.core.results.traces import JobOutcome, JobStatus, StepResult, TraceStep
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import Spec

MAX_USERS = 2000
# Closer together at the start, where the curve is steep.
_SAMPLES = (1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 40, 50, 70, 100, 150, 200, 300, 400, 500, 700, 1000, 1500)


class ThresholdKind(StrEnum):
    REJECTED = "is rejected"
    NOTHING = "is guaranteed nothing"
    WAITS = "has to wait"
    NEVER_STARTS = "can never start"
    UNSURE = "may end otherwise"


@dataclass(frozen=True)
class Threshold:
    """The first user to whom this happens."""

    user: int
    kind: ThresholdKind
    cause: TraceStep


@dataclass(frozen=True)
class GrowthPoint:
    """Just after the submission of user number `users`."""

    users: int
    accepted: int
    # The newest user's queue and their even part of its guarantee. A rejected user has neither.
    queue: str | None
    newest: Resources | None
    first: Resources | None


@dataclass(frozen=True)
class GrowthCurve:
    # One for each user.
    points: list[GrowthPoint]
    # In the order that they happen.
    thresholds: list[Threshold]
    # A leaf that several of the users are in.
    shared: str
    label: str

    @property
    def is_sure(self) -> bool:
        return all(bite.kind is not ThresholdKind.UNSURE for bite in self.thresholds)


def simulate_growth(scheduler: Scheduler, spec: Spec, like: Submission, count: int) -> GrowthCurve:
    """`like` is submitted as user1, user2 and so on. Each step reads two queues' shares, however many there are."""
    run = _Run(scheduler, spec)
    points = [run.add(number, like.model_copy(update={"user": f"user{number}"})) for number in range(1, count + 1)]
    return GrowthCurve(points, list(run.thresholds.values()), run.shared, run.label)


def sample_user_counts(count: int, bites: Iterable[Threshold]) -> list[int]:
    """The numbers of users that are worth showing, with both sides of each bite."""
    edges = {number for bite in bites for number in (bite.user - 1, bite.user)}
    return sorted(number for number in {*_SAMPLES, count, *edges} if 0 < number <= count)


class _Run:
    def __init__(self, scheduler: Scheduler, spec: Spec) -> None:
        self._simulation = require(scheduler, SimulatesJobs).simulate(spec)
        self._lookups = require(scheduler, HasLookups).lookups
        self._users: Counter[str] = Counter()
        self._first: str | None = None
        # How many of the smallest applications the shared leaf starts, and what stops the next.
        self._crowd: tuple[int, TraceStep] | None = None
        self.thresholds: dict[ThresholdKind, Threshold] = {}
        self.shared = self.label = ""

    def add(self, number: int, submission: Submission) -> GrowthPoint:
        outcome = self._simulation.submit(submission)
        if outcome.placed:
            self._users[outcome.placed] += 1
            self._first = self._first or outcome.placed
            if self._users[outcome.placed] > 1 and not self.shared:
                self._share(outcome.placed)
        for kind, cause in self._troubles(outcome).items():
            if cause and kind not in self.thresholds:
                self.thresholds[kind] = Threshold(number, kind, cause)
        return GrowthPoint(
            number, self._users.total(), outcome.placed, self._part(outcome.placed), self._part(self._first)
        )

    def _share(self, path: str) -> None:
        """A simulation counts applications and allocates nothing, so it does not see the limits on resources."""
        self.shared = path
        most, limit = self._lookups.app_capacity(self._simulation.tree, path, AppDemand()).all_users
        if limit.outcome in (LimitOutcome.INACTIVE, LimitOutcome.SHORT):
            detail = f"on an idle cluster it allows {most:,} of the smallest applications"
            self._crowd = most, TraceStep(StepResult.NOTED, f"{limit.name}: {limit.value}", detail, limit.address)

    def _troubles(self, outcome: JobOutcome) -> dict[ThresholdKind, TraceStep | None]:
        status, doubt = outcome.result.status, None if outcome.result.is_sure else outcome.cause
        if not (leaf := outcome.placed and self._simulation.tree.find(outcome.placed)):
            return {ThresholdKind.UNSURE: doubt} if doubt else {ThresholdKind.REJECTED: outcome.cause}
        guarantee = self._lookups.guarantee(leaf)
        self.label = guarantee.label
        waits = outcome.trace[-1] if status is JobStatus.WAITING else None
        if self._crowd and leaf.path == self.shared and self._users[leaf.path] > self._crowd[0]:
            waits = waits or self._crowd[1]
        stuck = outcome.trace[-1] if status is JobStatus.NEVER_STARTS else None
        return {
            ThresholdKind.UNSURE: doubt,
            ThresholdKind.NOTHING: guarantee.why_empty,
            ThresholdKind.NEVER_STARTS: stuck,
            ThresholdKind.WAITS: waits,
        }

    def _part(self, path: str | None) -> Resources | None:
        if not (leaf := path and self._simulation.tree.find(path)):
            return None
        whole = self._lookups.guarantee(leaf).amounts
        return Resources({name: whole[name] // self._users[leaf.path] for name in (MEMORY, *whole)})
