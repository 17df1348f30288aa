"""Sums findings up as a verdict: the scheduler accepts the configuration, it refuses it, or queueconf cannot tell."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from queueconf.core.results.findings import Finding, Severity
from queueconf.core.text.words import format_count

MAX_STATED_CONDITIONS = 3


class VerdictAnswer(StrEnum):
    ACCEPTS = "accepts"
    REFUSES = "refuses"
    CANNOT_TELL = "cannot-tell"


@dataclass(frozen=True)
class Verdict:
    """Whether the scheduler would accept a configuration, and on what conditions."""

    answer: VerdictAnswer
    # What must hold of the files that were not supplied. Each follows "provided that".
    conditions: tuple[str, ...] = ()
    # Why queueconf cannot tell.
    doubts: tuple[str, ...] = ()

    @classmethod
    def from_findings(cls, findings: Iterable[Finding]) -> "Verdict":
        """Waived findings count too. Broken scenarios do not, since the scheduler itself would not refuse over them."""
        relevant = [finding for finding in findings if not finding.scenario]
        if any(finding.severity is Severity.ERROR for finding in relevant):
            return cls(VerdictAnswer.REFUSES)
        conditions = tuple(dict.fromkeys(finding.condition for finding in relevant if finding.condition))
        doubts = tuple(dict.fromkeys(finding.message for finding in relevant if finding.prevents_verdict))
        return cls(VerdictAnswer.CANNOT_TELL if doubts else VerdictAnswer.ACCEPTS, conditions, doubts)

    @property
    def accepts(self) -> bool:
        return self.answer is VerdictAnswer.ACCEPTS

    @property
    def refuses(self) -> bool:
        return self.answer is VerdictAnswer.REFUSES

    @property
    def cannot_tell(self) -> bool:
        return self.answer is VerdictAnswer.CANNOT_TELL

    @property
    def accepts_unconditionally(self) -> bool:
        """Pages show only this verdict in green."""
        return self.accepts and not self.conditions

    @property
    def exit_status(self) -> int:
        return {VerdictAnswer.ACCEPTS: 0, VerdictAnswer.REFUSES: 1, VerdictAnswer.CANNOT_TELL: 2}[self.answer]

    @property
    def condition_clause(self) -> str:
        """Text to append to a sentence, such as ", provided that yarn-site.xml allows containers of 32 GiB"."""
        if not self.conditions:
            return ""
        stated = " and ".join(self.conditions[:MAX_STATED_CONDITIONS])
        more = len(self.conditions) - MAX_STATED_CONDITIONS
        return f", provided that {stated}" + (f", and on {format_count(more, 'more condition')}" if more > 0 else "")

    def sentence(self, scheduler: str, verb: str = "accept", what: str = "this") -> str:
        """Returns, say, "YARN would accept this", without a full stop. `verb` is "accept" or "start with"."""
        if self.cannot_tell:
            return f"Cannot tell whether {scheduler} would {verb} {what}"
        if self.refuses:
            return f"{scheduler} would {'refuse' if verb == 'accept' else f'not {verb}'} {what}"
        return f"{scheduler} would {verb} {what}{self.condition_clause}"
