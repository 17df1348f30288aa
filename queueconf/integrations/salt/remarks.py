"""Defines the warnings and notes that a pillar import reports."""

from dataclasses import dataclass
from enum import StrEnum

from queueconf.core.variables.expressions import VariablePath


class Kind(StrEnum):
    """The kinds of message, in the order in which they are listed."""

    # A value was left out, since it looks like a secret.
    SECRET = "secret"
    # Salt reports an error, and so gives no pillar to compare with.
    FAILS = "fails"
    # Salt's result depends on something that is not in the tree, such as grains.
    UNKNOWN = "unknown"
    # The layers give another value than Salt does.
    DIFFERS = "differs"
    # Worth knowing, although the result is the same as Salt's.
    NOTE = "note"


@dataclass(frozen=True)
class PillarMessage:
    kind: Kind
    text: str
    file: str = ""
    line: int | None = None
    # The variable that it is about, or None if it could affect any.
    path: VariablePath | None = None

    @property
    def place(self) -> str:
        return self.file + (f", line {self.line}" if self.line else "")
