"""Defines the errors and warnings that checking a spec finds, and applies waivers to them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum

from queueconf.core.edits import Edit
from queueconf.core.results.traces import TraceStep
from queueconf.core.spec.model import Address, Waiver


class Severity(StrEnum):
    ERROR = "error"  # The scheduler would refuse.
    WARNING = "warning"  # It would accept, and someone would regret it.


@dataclass(frozen=True)
class Fix:
    """Edits that would clear a finding, offered to the user under a label."""

    label: str
    edits: tuple[Edit, ...]


@dataclass(frozen=True)
class Finding:
    code: str
    severity: Severity
    message: str
    # "" where the finding is not about one particular queue.
    queue: str = ""
    # The scheduler's full key, and where the spec holds or would hold it.
    key: str = ""
    address: Address | None = None
    file: str = ""
    line: int | None = None
    # A fix can hold an edit for each of thousands of queues, which would be slow to hash.
    fix: Fix | None = field(default=None, hash=False)
    # The waiver's reason, if this warning is waived.
    waived: str = ""
    # The preset or the layer that holds the value at fault.
    preset: str = ""
    layer: str = ""
    # Set if the capacities of the queue's children do not add up: the partition on which they do not.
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
        """The word that a list of findings shows beside it: error, warning, condition or cannot tell."""
        if self.prevents_verdict:
            return "cannot tell"
        return "condition" if self.condition else self.severity

    @property
    def subject(self) -> tuple[str, str, str]:
        """What a waiver matches. It stays the same when the figures in the message change."""
        return self.code, self.queue, self.key or self.scenario


def waive_and_sort(findings: Iterable[Finding], waivers: Iterable[Waiver]) -> list[Finding]:
    """Marks the warnings that are waived, drops duplicates, and sorts. An error cannot be waived.

    Errors come first, then warnings that affect the verdict, other warnings, and waived ones.
    """
    reasons = {waiver.subject: waiver.reason for waiver in waivers}
    marked = (
        replace(finding, waived=reasons.get(finding.subject, "")) if finding.severity is Severity.WARNING else finding
        for finding in findings
    )
    return sorted(dict.fromkeys(marked), key=_display_order)


def _display_order(finding: Finding) -> tuple[bool, ...]:
    is_warning = finding.severity is Severity.WARNING
    return is_warning, bool(finding.waived), not finding.prevents_verdict, not finding.condition
