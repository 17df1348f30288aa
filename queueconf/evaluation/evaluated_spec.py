"""Evaluates a spec: resolves its tree of queues, and checks it on demand. The results are kept by digest.

There are two checks: whether the scheduler would start with the spec, and whether a running one would accept it in a
refresh.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

from queueconf.core.json_output import schemas
from queueconf.core.json_output.checks import verdict_json
from queueconf.core.protocols.assumed_size import size_assumptions
from queueconf.core.protocols.capabilities import HasLookups, Refreshes, SimulatesJobs, require, verdict_verb
from queueconf.core.protocols.editors import require_editor
from queueconf.core.protocols.editors.hierarchy import StopsQueues
from queueconf.core.protocols.editors.rules import Rulebook
from queueconf.core.protocols.editors.templates import TemplateCatalogue
from queueconf.core.protocols.lookups import Lookups
from queueconf.core.protocols.refresh import why_no_verdict
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.protocols.tree import Tree
from queueconf.core.results.provenance import Assumption
from queueconf.core.results.verdicts import Verdict, VerdictAnswer
from queueconf.core.simulation import scenarios
from queueconf.core.simulation.scenarios import ScenarioResult
from queueconf.core.spec.model import Scenario, Spec
from queueconf.evaluation import cache
from queueconf.evaluation.check_results import CheckResults, RefreshCheck
from queueconf.evaluation.process import note_garbage
from queueconf.evaluation.work import Lane, Work
from queueconf.schedulers.registry import scheduler_for

Value = TypeVar("Value")

_CACHE_KIND = "content"
_MOST_TREES_REUSED = 2
_BYTES_FOR_A_QUEUE = 4500


class StoredAs(NamedTuple):
    """Tells another process how to make a spec: from a cluster's revision with this digest, and edits as JSON."""

    cluster: int
    revision_digest: str
    edits_json: str = "[]"


class EvaluatedSpec:
    """A spec with its scheduler and its resolved tree.

    Requests share it, so get one from `evaluate_spec`. Changes and revisions call theirs `content`.
    """

    # Equal content in two clusters shares the `__dict__`, and differs only in how it is stored.
    __slots__ = ("__dict__", "__weakref__", "digest", "stored_as")

    def __init__(self, spec: Spec, digest: str) -> None:
        self.spec = spec
        # The first is what its change or revision has recorded. Results are kept by the second.
        self.digest = self.actual_digest = digest
        self.scheduler = scheduler_for(spec)
        self.stored_as: StoredAs | None = None
        # The cluster that last used it. It only guides the guess of similar specs.
        self._last_cluster: int | None = None
        # Whether this process has checked the tree, so that a similar one can take over its findings.
        self.is_checked_here = False

    def with_storage(self, digest: str, stored_as: StoredAs) -> "EvaluatedSpec":
        """Returns this spec as one cluster has it. All that either works out is known to both."""
        twin = object.__new__(EvaluatedSpec)
        twin.__dict__, twin.digest, twin.stored_as = self.__dict__, digest, stored_as
        self._last_cluster = stored_as.cluster
        return twin

    @cached_property
    def tree(self) -> Tree:
        return self.scheduler.reusing(*(other.tree for other in self._similar())).resolve(self.spec)

    def _similar(self) -> list["EvaluatedSpec"]:
        """Guesses which cached specs this one was edited from. Comparing with each takes time, so it names few."""
        resolved = [
            each for each in cache.values_of(_CACHE_KIND) if "tree" in vars(each) and each.scheduler is self.scheduler
        ]
        alike = [other for other in resolved if self.size / 2 <= other.size <= 2 * self.size]
        if self._last_cluster:
            alike.sort(key=lambda other: other._last_cluster != self._last_cluster)
        return [other for other in alike if other.is_checked_here][:_MOST_TREES_REUSED] or alike[:1]

    def resolve_edited(self, spec: Spec) -> Tree:
        """Resolves a spec that differs little from this one, for a preview. The result is not cached."""
        note_garbage(_BYTES_FOR_A_QUEUE * self.size)
        return self.scheduler.reusing(self.tree).resolve(spec)

    @property
    def size(self) -> int:
        """Returns the number of queues, configured and running."""
        return len(self.spec.queues) + len(self.spec.live or ())

    @property
    def scheduler_title(self) -> str:
        return f"{self.scheduler.title} {self.spec.version}"

    @property
    def size_assumed(self) -> frozenset[Assumption]:
        return size_assumptions(self.tree)

    @property
    def job_simulator(self) -> SimulatesJobs:
        return require(self.scheduler.reusing(self.tree), SimulatesJobs)

    @property
    def lookups(self) -> Lookups:
        return require(self.scheduler, HasLookups).lookups

    @property
    def stops_queues(self) -> bool:
        return isinstance(self.scheduler.editors.hierarchy, StopsQueues)

    @property
    def verdict_verb(self) -> str:
        return verdict_verb(self.scheduler)

    @property
    def verdict_sentence(self) -> str:
        return self.checks.verdict.sentence(self.scheduler.title, self.verdict_verb)

    @cached_property
    def rulebook(self) -> Rulebook:
        """Returns the placement rules."""
        return require_editor(self.scheduler.editors.rules).read(self.tree)

    @cached_property
    def catalogue(self) -> TemplateCatalogue:
        """Returns the templates for dynamic queues."""
        return require_editor(self.scheduler.editors.templates).catalogue(self.tree)

    @property
    def checks(self) -> CheckResults:
        """Checks whether the scheduler would start with the spec, and whether its scenarios hold."""
        return CheckStart(self).result().checks

    @property
    def checks_if_quick(self) -> CheckResults | None:
        """Returns None for a large spec that has not been checked yet."""
        found = CheckStart(self).result_if_quick()
        return found.checks if found else None

    @property
    def scenarios(self) -> list[ScenarioResult]:
        """Runs the spec's scenarios. Returns no results if the scheduler would not start."""
        return RunScenarios(self).result() if self.spec.scenarios else []

    def run_dropped_scenarios(self, old: "EvaluatedSpec") -> list[ScenarioResult]:
        """Runs on this spec the scenarios of `old` that it has removed or altered."""
        work = RunDroppedScenarios(old, self)
        return work.result() if work.dropped else []

    def refresh_from(self, old: "EvaluatedSpec") -> RefreshCheck | None:
        """Checks a refresh from `old` to this spec. Returns None if the scheduler has no refresh."""
        return CheckRefresh(old, self).result() if isinstance(self.scheduler, Refreshes) else None

    def is_quick_to_refresh_from(self, old: "EvaluatedSpec", *, start: bool = False) -> bool:
        """With `start`, a check that is not quick begins in the background."""
        return not isinstance(self.scheduler, Refreshes) or bool(CheckRefresh(old, self).result_if_quick(start=start))


@dataclass(frozen=True)
class SpecWork(Work[Value]):
    """Work on one spec."""

    content: EvaluatedSpec

    @property
    def identity(self) -> cache.Key:
        return (self.content.actual_digest,)

    @property
    def size(self) -> int:
        return self.content.size


class RunScenarios(SpecWork[list[ScenarioResult]]):
    title = "Running the scenarios"

    def compute(self) -> list[ScenarioResult]:
        spec, tree = self.content.spec, self.content.tree
        if not spec.scenarios or tree.errors():
            return []
        return scenarios.run_scenarios(self.content.scheduler.reusing(tree), spec)

    def weigh(self, value: list[ScenarioResult]) -> int:
        return _weigh_scenarios(value)


class StartCheck(NamedTuple):
    checks: CheckResults
    # As the API gives it. It says whether each scenario holds, without the traces, which can be long.
    as_json: schemas.Verdict


class CheckStart(SpecWork[StartCheck]):
    lane = Lane.VERDICT

    @property
    def title(self) -> str:
        return f"Checking every {self.content.scheduler.noun}"

    def compute(self) -> StartCheck:
        tree, run = self.content.tree, RunScenarios(self.content)
        findings, results = tree.findings(), run.cached(run.compute)
        self.content.is_checked_here = True
        checks = CheckResults.from_findings(tree.verdict(), [*scenarios.broken_findings(results), *findings])
        return StartCheck(checks, verdict_json(self.content.scheduler, tree, results))

    def weigh(self, value: StartCheck) -> int:
        return 1000 * len(value.checks.findings)


@dataclass(frozen=True)
class PairWork(Work[Value]):
    """Work on the way from one spec to another."""

    old: EvaluatedSpec
    new: EvaluatedSpec

    @property
    def identity(self) -> cache.Key:
        return self.old.actual_digest, self.new.actual_digest

    @property
    def size(self) -> int:
        return max(self.old.size, self.new.size)

    @property
    def scheduler(self) -> Scheduler:
        return self.new.scheduler.reusing(self.old.tree, self.new.tree)


class CheckRefresh(PairWork[RefreshCheck]):
    lane = Lane.VERDICT
    title = "Checking the refresh"

    def compute(self) -> RefreshCheck:
        old, new = self.old, self.new
        on_start = {(finding.subject, finding.message) for finding in new.checks.findings}
        if why := why_no_verdict(new.scheduler, old.spec, old.tree, new.spec):
            return RefreshCheck(
                CheckResults.from_findings(Verdict(VerdictAnswer.CANNOT_TELL), ()), no_verdict_reason=why
            )
        findings = require(self.scheduler, Refreshes).refresh(old.spec, new.spec).findings_without_advice()
        refresh_only = [finding for finding in findings if (finding.subject, finding.message) not in on_start]
        checks = CheckResults.from_findings(Verdict.from_findings(findings), refresh_only)
        return RefreshCheck(checks, assumed=new.spec.live is None and old.spec.live is None)

    def weigh(self, value: RefreshCheck) -> int:
        return 1000 * len(value.checks.findings)


class RunDroppedScenarios(PairWork[list[ScenarioResult]]):
    title = "Running the scenarios"

    @property
    def dropped(self) -> list[Scenario]:
        return [scenario for scenario in self.old.spec.scenarios if scenario not in self.new.spec.scenarios]

    def compute(self) -> list[ScenarioResult]:
        scheduler = self.scheduler
        return [scenarios.run_scenario(scheduler, self.new.spec, scenario) for scenario in self.dropped]

    def weigh(self, value: list[ScenarioResult]) -> int:
        return _weigh_scenarios(value)


def _weigh_scenarios(results: list[ScenarioResult]) -> int:
    return sum(300 * len(result.outcome.trace) for result in results)


def _weight(content: EvaluatedSpec) -> int:
    """A small tree weighs more for each queue, since pages soon resolve every one of its values."""
    return 3_000_000 + _BYTES_FOR_A_QUEUE * content.size + 2 * sum(len(file.text) for file in content.spec.files)


def evaluate_by_digest(digest: str, load: Callable[[], Spec]) -> EvaluatedSpec:
    """`load` must give the spec that has this digest."""
    return cache.get((_CACHE_KIND, digest), lambda: EvaluatedSpec(load(), digest), _weight)


def evaluate_stored(digest: str, stored_as: StoredAs, load: Callable[[], Spec]) -> EvaluatedSpec:
    """After an upgrade, edits may give other content than they did. That is kept under its own digest."""
    actual_digest = digest
    if digest != stored_as.revision_digest and cache.find((_CACHE_KIND, digest)) is None:
        key = "digest after edits", stored_as.revision_digest, stored_as.edits_json
        actual_digest = cache.get(key, lambda: evaluate_spec(load()).digest, lambda _: len(stored_as.edits_json))
    return evaluate_by_digest(actual_digest, load).with_storage(digest, stored_as)


def evaluate_spec(spec: Spec) -> EvaluatedSpec:
    return evaluate_by_digest(spec.digest(), lambda: spec)
