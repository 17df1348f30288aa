"""The two verdicts on a spec: whether the scheduler would start with it, and whether a running one would take it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from queueconf.core.results.findings import Finding, Severity
from queueconf.core.results.verdicts import Verdict, VerdictAnswer


@dataclass(frozen=True)
class CheckResults:
    verdict: Verdict
    findings: Sequence[Finding]
    # Those that are not waived.
    unwaived: Sequence[Finding]
    # The scheduler's own, without the broken scenarios.
    errors: int
    warnings: int
    broken_scenarios: int

    @classmethod
    def of(cls, verdict: Verdict, findings: Sequence[Finding]) -> "CheckResults":
        unwaived = [finding for finding in findings if not finding.waived]
        counts = Counter(finding.severity for finding in unwaived)
        broken_scenarios = sum(bool(finding.scenario) for finding in unwaived)
        errors = counts[Severity.ERROR] - broken_scenarios
        return cls(verdict, findings, unwaived, errors, counts[Severity.WARNING], broken_scenarios)


@dataclass(frozen=True)
class RefreshCheck:
    # Its findings are only those that a start does not have too.
    checks: CheckResults
    # No reply of the running scheduler was given.
    assumed: bool = False
    # Why there is no refresh to judge, where there is none.
    no_verdict_reason: str = ""

    @property
    def verdict(self) -> Verdict:
        return self.checks.verdict

    @classmethod
    def without_verdict(cls, why: str) -> "RefreshCheck":
        return cls(CheckResults.of(Verdict(VerdictAnswer.CANNOT_TELL), ()), no_verdict_reason=why)

    @classmethod
    def of(cls, findings: Sequence[Finding], start: CheckResults, *, assumed: bool) -> "RefreshCheck":
        known = {(*each.subject, each.message) for each in start.findings}
        own = [each for each in findings if (*each.subject, each.message) not in known]
        return cls(CheckResults.of(Verdict.from_findings(findings), own), assumed)
