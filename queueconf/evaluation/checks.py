"""Holds the results of the two checks on a spec: would the scheduler start with it, and accept it in a refresh."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from queueconf.core.results.findings import Finding, Severity
from queueconf.core.results.verdicts import Verdict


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
    def of(cls, verdict: Verdict, findings: Sequence[Finding]) -> "CheckResults":
        unwaived = [finding for finding in findings if not finding.waived]
        counts = Counter(finding.severity for finding in unwaived)
        broken_scenarios = sum(1 for finding in unwaived if finding.scenario)
        errors = counts[Severity.ERROR] - broken_scenarios
        return cls(verdict, findings, unwaived, errors, counts[Severity.WARNING], broken_scenarios)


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

    @classmethod
    def of(cls, findings: Sequence[Finding], start: CheckResults, *, assumed: bool) -> "RefreshCheck":
        known = {(*finding.subject, finding.message) for finding in start.findings}
        refresh_only = [finding for finding in findings if (*finding.subject, finding.message) not in known]
        return cls(CheckResults.of(Verdict.from_findings(findings), refresh_only), assumed)
