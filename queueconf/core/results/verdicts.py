"""Whether the scheduler takes a configuration: it accepts, it refuses, or queueconf cannot tell."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from queueconf.core.results.findings import Finding, Severity
from queueconf.core.text.words import counted

MOST_STATED = 3


class Answer(StrEnum):
    ACCEPTS = "accepts"
    REFUSES = "refuses"
    CANNOT_TELL = "cannot-tell"


@dataclass(frozen=True)
class Verdict:
    answer: Answer
    # What must hold of the files that were not supplied. Each follows "provided that".
    conditions: tuple[str, ...] = ()
    # Why queueconf cannot tell.
    doubts: tuple[str, ...] = ()

    @classmethod
    def of(cls, findings: Iterable[Finding]) -> "Verdict":
        """A waiver changes no verdict, and a broken scenario is not the scheduler's refusal."""
        own = [each for each in findings if not each.scenario]
        if any(each.severity is Severity.ERROR for each in own):
            return cls(Answer.REFUSES)
        conditions = tuple(dict.fromkeys(each.condition for each in own if each.condition))
        doubts = tuple(dict.fromkeys(each.message for each in own if each.prevents_verdict))
        return cls(Answer.CANNOT_TELL if doubts else Answer.ACCEPTS, conditions, doubts)

    @property
    def accepts(self) -> bool:
        return self.answer is Answer.ACCEPTS

    @property
    def refuses(self) -> bool:
        return self.answer is Answer.REFUSES

    @property
    def cannot_tell(self) -> bool:
        return self.answer is Answer.CANNOT_TELL

    @property
    def is_plain_yes(self) -> bool:
        """The only verdict that is shown in green."""
        return self.accepts and not self.conditions

    @property
    def exit_status(self) -> int:
        return {Answer.ACCEPTS: 0, Answer.REFUSES: 1, Answer.CANNOT_TELL: 2}[self.answer]

    @property
    def proviso(self) -> str:
        """To follow a clause that accepts, such as ", provided that yarn-site.xml allows containers of 32 GiB"."""
        if not self.conditions:
            return ""
        stated, more = " and ".join(self.conditions[:MOST_STATED]), len(self.conditions) - MOST_STATED
        return f", provided that {stated}" + (f", and on {counted(more, 'more condition')}" if more > 0 else "")

    def sentence(self, scheduler: str, verb: str = "accept", what: str = "this") -> str:
        """Without its full stop. `verb` is "accept" or "start with"."""
        if self.cannot_tell:
            return f"Cannot tell whether {scheduler} would {verb} {what}"
        if self.refuses:
            return f"{scheduler} would {'refuse' if verb == 'accept' else f'not {verb}'} {what}"
        return f"{scheduler} would {verb} {what}{self.proviso}"
