"""Whether the scheduler takes a configuration: it accepts, it refuses, or queueconf cannot tell."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from queueconf.core.findings import Finding, Severity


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
