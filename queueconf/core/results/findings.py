"""What is wrong with a spec."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

from queueconf.core.edits import Edit
from queueconf.core.results.traces import TraceStep
from queueconf.core.spec.model import Address, Waiver


class Severity(StrEnum):
    ERROR = "error"  # The scheduler would refuse.
    WARNING = "warning"  # It would accept, and someone would regret it.


@dataclass(frozen=True)
class Fix:
    label: str
    edits: tuple[Edit, ...]


@dataclass(frozen=True)
class Finding:
    code: str
    severity: Severity
    message: str
    # "" where the finding is about no one queue.
    queue: str = ""
    # The scheduler's full key, and where the spec holds or would hold it.
    key: str = ""
    address: Address | None = None
    file: str = ""
    line: int | None = None
    fix: Fix | None = None
    # The reason why this warning was set aside.
    waived: str = ""
    # The preset or the layer that holds the value at fault.
    preset: str = ""
    layer: str = ""
    # The partition on which the queue's children do not add up, where that is what is wrong.
    unbalanced: str | None = None
    # For a broken scenario, which is an error but not the scheduler's: its name, and what became of its job.
    scenario: str = ""
    trace: tuple[TraceStep, ...] = ()
    # For a warning that would be an error unless something that was not supplied allows it: a clause that follows
    # "provided that", such as "yarn-site.xml allows containers of 32 GiB".
    condition: str = ""
    # For a warning about something that is not modelled, and that decides whether the scheduler accepts.
    prevents_verdict: bool = False

    @property
    def label(self) -> str:
        """What to call it in a list."""
        if self.prevents_verdict:
            return "cannot tell"
        return "condition" if self.condition else self.severity

    @property
    def subject(self) -> tuple[str, str, str]:
        """What a waiver names. It stays the same when the figures in the message move."""
        return self.code, self.queue, self.key or self.scenario


def waive_and_sort(findings: Iterable[Finding], waivers: Iterable[Waiver]) -> list[Finding]:
    """Errors, the warnings that bear on the verdict, the others, and those waived. An error cannot be waived."""
    reasons = {waiver.subject: waiver.reason for waiver in waivers}
    marked = (
        replace(each, waived=reasons.get(each.subject, "")) if each.severity is Severity.WARNING else each
        for each in findings
    )
    return sorted(dict.fromkeys(marked), key=_rank)


def _rank(finding: Finding) -> tuple[bool, ...]:
    is_warning = finding.severity is Severity.WARNING
    return is_warning, bool(finding.waived), not finding.prevents_verdict, not finding.condition
