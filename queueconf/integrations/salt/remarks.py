"""What an import has to say, and the limits on its work."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from queueconf.core.spec.model import MAX_VARIABLE_DEPTH
from queueconf.core.text.inputs import InputError
from queueconf.core.variables.expressions import VariablePath

MAX_FILES = 300
MAX_VALUES = 20_000
MAX_EXPRESSIONS = 5_000
MAX_CHARACTERS = 20_000_000


class Kind(StrEnum):
    # A value was left out, since it looks like a secret.
    SECRET = "secret"
    # Salt reports an error, and so gives no pillar to compare with.
    FAILS = "fails"
    # Salt's result rests on something that is not in the tree.
    UNKNOWN = "unknown"
    DIFFERS = "differs"
    # The result is Salt's.
    NOTE = "note"


@dataclass(frozen=True)
class Remark:
    kind: Kind
    text: str
    file: str = ""
    line: int | None = None
    # The variable that it is about. None may be any.
    path: VariablePath | None = None

    @property
    def place(self) -> str:
        return self.file + (f", line {self.line}" if self.line else "")


@dataclass
class Budget:
    """An include, an alias or a reference repeats what it names, so each counts every time."""

    _spent: dict[str, int] = field(default_factory=dict)

    def spend(self, what: str, amount: int, file: str) -> None:
        limit = {"files": MAX_FILES, "expressions": MAX_EXPRESSIONS, "characters": MAX_CHARACTERS}.get(what, MAX_VALUES)
        self._spent[what] = self._spent.get(what, 0) + amount
        if self._spent[what] > limit:
            raise InputError(f"With this file, the minion's pillar is past the limit of {limit:,} {what}.", file=file)

    def count(self, value: Any, file: str, what: str = "values", depth: int = 0) -> None:
        if depth > MAX_VARIABLE_DEPTH:
            raise InputError(f"This is nested deeper than the limit of {MAX_VARIABLE_DEPTH} levels.", file=file)
        self.spend(what, 1, file)
        if isinstance(value, str):
            self.spend("characters", len(value), file)
        for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
            self.count(item, file, what, depth + 1)
