"""Whether the scheduler takes a configuration: it accepts, it refuses, or queueconf cannot tell."""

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
    answer: VerdictAnswer
    # What must hold of the files that were not supplied. Each follows "provided that".
    conditions: tuple[str, ...] = ()
    # Why queueconf cannot tell.
    doubts: tuple[str, ...] = ()

    @classmethod
    def from_findings(cls, findings: Iterable[Finding]) -> "Verdict":
        """A waiver changes no verdict, and a broken scenario is not the scheduler's refusal."""
        own = [each for each in findings if not each.scenario]
        if any(each.severity is Severity.ERROR for each in own):
            return cls(VerdictAnswer.REFUSES)
        conditions = tuple(dict.fromkeys(each.condition for each in own if each.condition))
        doubts = tuple(dict.fromkeys(each.message for each in own if each.prevents_verdict))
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
        """The only verdict that is shown in green."""
        return self.accepts and not self.conditions

    @property
    def exit_status(self) -> int:
        return {VerdictAnswer.ACCEPTS: 0, VerdictAnswer.REFUSES: 1, VerdictAnswer.CANNOT_TELL: 2}[self.answer]

    @property
    def condition_clause(self) -> str:
        """To follow a clause that accepts, such as ", provided that yarn-site.xml allows containers of 32 GiB"."""
        if not self.conditions:
            return ""
        stated, more = (
            " and ".join(self.conditions[:MAX_STATED_CONDITIONS]),
            len(self.conditions) - MAX_STATED_CONDITIONS,
        )
        return f", provided that {stated}" + (f", and on {format_count(more, 'more condition')}" if more > 0 else "")

    def sentence(self, scheduler: str, verb: str = "accept", what: str = "this") -> str:
        """Without its full stop. `verb` is "accept" or "start with"."""
        if self.cannot_tell:
            return f"Cannot tell whether {scheduler} would {verb} {what}"
        if self.refuses:
            return f"{scheduler} would {'refuse' if verb == 'accept' else f'not {verb}'} {what}"
        return f"{scheduler} would {verb} {what}{self.condition_clause}"
