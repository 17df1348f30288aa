"""The two verdicts on a spec: whether the scheduler would start with it, and whether a running one would take it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from queueconf.core.results.findings import Finding, Severity
from queueconf.core.results.verdicts import Answer, Verdict


@dataclass(frozen=True)
class Checks:
    verdict: Verdict
    findings: Sequence[Finding]
    # Those that are not waived.
    standing: Sequence[Finding]
    # The scheduler's own, without the broken scenarios.
    errors: int
    warnings: int
    broken: int

    @classmethod
    def of(cls, verdict: Verdict, findings: Sequence[Finding]) -> "Checks":
        standing = [finding for finding in findings if not finding.waived]
        counts = Counter(finding.severity for finding in standing)
        broken = sum(bool(finding.scenario) for finding in standing)
        errors = counts[Severity.ERROR] - broken
        return cls(verdict, findings, standing, errors, counts[Severity.WARNING], broken)


@dataclass(frozen=True)
class Refresh:
    # Its findings are only those that a start does not have too.
    checks: Checks
    # No reply of the running scheduler was given.
    assumed: bool = False
    # Why there is no refresh to judge, where there is none.
    moot: str = ""

    @property
    def verdict(self) -> Verdict:
        return self.checks.verdict

    @classmethod
    def without_verdict(cls, why: str) -> "Refresh":
        return cls(Checks.of(Verdict(Answer.CANNOT_TELL), ()), moot=why)

    @classmethod
    def of(cls, findings: Sequence[Finding], start: Checks, *, assumed: bool) -> "Refresh":
        known = {(*each.subject, each.message) for each in start.findings}
        own = [each for each in findings if (*each.subject, each.message) not in known]
        return cls(Checks.of(Verdict.of(findings), own), assumed)
