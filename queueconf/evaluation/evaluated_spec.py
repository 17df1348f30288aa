"""Evaluates a spec: resolves its tree of queues, and checks it on demand. The results are cached by digest.

There are two checks: whether the scheduler would start with the spec, and whether a running one would accept it in a
refresh.
"""

import gc
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from queueconf.core.protocols.assumed_size import size_assumptions
from queueconf.core.protocols.capabilities import HasLookups, Refreshes, SimulatesJobs, require, verdict_verb
from queueconf.core.protocols.editors import require_editor
from queueconf.core.protocols.editors.hierarchy import StopsQueues
from queueconf.core.protocols.editors.rules import Rulebook
from queueconf.core.protocols.editors.templates import TemplateCatalogue
from queueconf.core.protocols.lookups import Lookups
from queueconf.core.protocols.refresh import why_no_verdict
from queueconf.core.results.findings import Finding, Severity
from queueconf.core.results.provenance import Assumption
from queueconf.core.results.verdicts import Verdict, VerdictAnswer
from queueconf.core.simulation import scenarios
from queueconf.core.simulation.scenarios import ScenarioResult
from queueconf.core.spec.model import Spec
from queueconf.evaluation.cache import Cache
from queueconf.schedulers.registry import scheduler_for


@dataclass(frozen=True)
class CheckResults:
    """A verdict with its findings. The counts leave out waived findings."""

    verdict: Verdict
    findings: Sequence[Finding]
    unwaived: Sequence[Finding]
    # Counts only what the scheduler would refuse. Broken scenarios are errors too, but are counted apart.
    errors: int
    warnings: int
    broken_scenarios: int

    @classmethod
    def from_findings(cls, verdict: Verdict, findings: Sequence[Finding]) -> "CheckResults":
        unwaived = [finding for finding in findings if not finding.waived]
        counts = Counter(finding.severity for finding in unwaived)
        broken = sum(1 for finding in unwaived if finding.scenario)
        return cls(verdict, findings, unwaived, counts[Severity.ERROR] - broken, counts[Severity.WARNING], broken)


@dataclass(frozen=True)
class RefreshCheck:
    """Says whether a running scheduler would accept a spec in a refresh, such as `yarn rmadmin -refreshQueues`."""

    # Has only the findings that the check of a fresh start does not report too.
    checks: CheckResults
    # No scheduler snapshot was supplied, so the check assumed that there are no dynamic queues or applications.
    assumed: bool = False
    # Why the refresh cannot be judged, or "" if it can.
    no_verdict_reason: str = ""

    @property
    def verdict(self) -> Verdict:
        return self.checks.verdict


# A page waits for the checks only if the spec has at most this many queues.
CHECKED_AT_ONCE = 300


class EvaluatedSpec:
    """A spec with its scheduler, its resolved tree, and the checks that have been asked of it so far.

    Requests share it, so get one from `evaluate_spec`. Changes and revisions call theirs `content`.
    """

    def __init__(self, spec: Spec, digest: str) -> None:
        self.spec = spec
        self.digest = digest
        self.scheduler = scheduler_for(spec)
        self.tree = self.scheduler.resolve(spec)
        self._checks: CheckResults | None = None
        # Both are keyed by the digest of the older spec that this one was compared with.
        self._refreshes: dict[str, RefreshCheck] = {}
        self._dropped_scenarios: dict[str, list[ScenarioResult]] = {}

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
        return require(self.scheduler, SimulatesJobs)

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

    @cached_property
    def scenarios(self) -> list[ScenarioResult]:
        """Runs the spec's scenarios. Returns no results if the scheduler would not start."""
        if not self.spec.scenarios or self.tree.errors():
            return []
        return scenarios.run_scenarios(self.scheduler, self.spec)

    def run_dropped_scenarios(self, old: "EvaluatedSpec") -> list[ScenarioResult]:
        """Runs on this spec the scenarios of `old` that it has removed or altered."""
        if old.digest not in self._dropped_scenarios:
            dropped = [scenario for scenario in old.spec.scenarios if scenario not in self.spec.scenarios]
            self._dropped_scenarios[old.digest] = [
                scenarios.run_scenario(self.scheduler, self.spec, scenario) for scenario in dropped
            ]
        return self._dropped_scenarios[old.digest]

    @property
    def checks(self) -> CheckResults:
        """Checks whether the scheduler would start with the spec, and whether its scenarios hold."""
        if self._checks is None:
            findings = [*scenarios.broken_findings(self.scenarios), *self.tree.findings()]
            self._checks = CheckResults.from_findings(self.tree.verdict(), findings)
            self._collect_garbage()
        return self._checks

    @property
    def checks_if_quick(self) -> CheckResults | None:
        """Returns None for a large spec that has not been checked yet."""
        return self.checks if self.size <= CHECKED_AT_ONCE else self._checks

    def refresh_from(self, old: "EvaluatedSpec") -> RefreshCheck | None:
        """Checks a refresh from `old` to this spec. Returns None if the scheduler has no refresh."""
        if not isinstance(self.scheduler, Refreshes):
            return None
        if old.digest not in self._refreshes:
            self._refreshes[old.digest] = self._check_refresh(old)
        return self._refreshes[old.digest]

    def is_quick_to_refresh_from(self, old: "EvaluatedSpec") -> bool:
        is_known = old.digest in self._refreshes or not isinstance(self.scheduler, Refreshes)
        return is_known or max(self.size, old.size) <= CHECKED_AT_ONCE

    def _check_refresh(self, old: "EvaluatedSpec") -> RefreshCheck:
        if why := why_no_verdict(self.scheduler, old.spec, old.tree, self.spec):
            return RefreshCheck(
                CheckResults.from_findings(Verdict(VerdictAnswer.CANNOT_TELL), ()), no_verdict_reason=why
            )
        on_start = {(finding.subject, finding.message) for finding in self.checks.findings}
        findings = require(self.scheduler, Refreshes).refresh(old.spec, self.spec).findings_without_advice()
        self._collect_garbage()
        refresh_only = [finding for finding in findings if (finding.subject, finding.message) not in on_start]
        checks = CheckResults.from_findings(Verdict.from_findings(findings), refresh_only)
        return RefreshCheck(checks, assumed=self.spec.live is None and old.spec.live is None)

    def _collect_garbage(self) -> None:
        """Frees a large check's trees now. They have cycles, and a pile of them would pause some quick request."""
        if self.size > CHECKED_AT_ONCE:
            gc.collect()


def _weight(content: EvaluatedSpec) -> int:
    """Weighs a spec in queues. A small spec has a minimum weight, and a large file counts whatever it holds."""
    return max(500, content.size, sum(len(file.text) for file in content.spec.files) // 1000)


_contents: Cache[EvaluatedSpec] = Cache(capacity=20_000, weigh=_weight)


def evaluate_by_digest(digest: str, load: Callable[[], Spec]) -> EvaluatedSpec:
    return _contents.get(digest, lambda: EvaluatedSpec(load(), digest))


def evaluate_spec(spec: Spec) -> EvaluatedSpec:
    return evaluate_by_digest(spec.digest(), lambda: spec)
