"""Defines what the two checks of a spec give: that of a fresh start, and that of a refresh."""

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
