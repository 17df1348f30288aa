"""Defines `Resolved`: the value that a scheduler uses for a property, together with where it came from."""

import math
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from queueconf.core.spec.model import Address
from queueconf.core.variables.layers import Variable

# The `Resolved.note` of a number, such as -1, that means unlimited.
NO_LIMIT = "no limit"


class Source(StrEnum):
    OWN = "set here"
    PRESET = "preset"
    INHERITED = "inherited"
    GLOBAL = "scheduler-wide"
    SITE = "site"
    TEMPLATE = "template"
    DYNAMIC_DEFAULT = "dynamic default"
    DEFAULT = "default"
    DERIVED = "derived"
    # Several places of equal rank set it, and the scheduler takes none of them.
    AMBIGUOUS = "ambiguous"
    # The scheduler refuses the text, and the value only stands in for it.
    INVALID = "invalid"

    @property
    def is_own(self) -> bool:
        """Whether the scheduler sees the key on the queue itself, as it does for a preset's value too."""
        return self in (Source.OWN, Source.PRESET)


class CandidateStatus(StrEnum):
    """What became of one of the places where the scheduler looks for a value."""

    WINS = "wins"
    LOSES = "loses"
    UNSET = "not set"
    INVALID = "invalid"
    # It is added to the other candidates, as an ACL is to its ancestors', so none of them wins.
    ADDS = "adds"


class Recipe(NamedTuple):
    """The preset and the expression that gave a key its text. It is empty for text typed directly on the key."""

    preset: str = ""
    # The text as it was written, if it holds an expression.
    expression: str = ""
    variables: tuple[Variable, ...] = ()
    # Why the expression could not be evaluated, if so.
    error: str = ""

    def all_variables(self) -> list[Variable]:
        """Returns the variables that the expression reads, then the variables that those read, each once."""
        found = list(self.variables)
        seen = set(found)
        for variable in found:
            found += [read for read in variable.reads if read not in seen]
            seen.update(variable.reads)
        return found


class Origin(NamedTuple):
    """Where a key is set: its address in the spec, the scheduler's full name for it, and its line in the imported file.

    A value that was edited after the import has no line.
    """

    address: Address
    key: str
    file: str = ""
    line: int | None = None
    recipe: Recipe = Recipe()


class Candidate(NamedTuple):
    """One of the places where the scheduler looks for a value, such as the queue, its parent or a default."""

    where: str
    text: str | None
    status: CandidateStatus
    why: str = ""
    origin: Origin | None = None


class FormulaInput(NamedTuple):
    """A value from which another is derived. `queue` is "" for a scheduler-wide one."""

    queue: str
    name: str
    resolved: "Resolved"


class Assumption(NamedTuple):
    """What was assumed for something that was not supplied. `subject` names the part of the spec that would hold it."""

    subject: str
    text: str


@dataclass(frozen=True, slots=True)
class Resolved:
    """A property's value, with the places where the scheduler looked and the values that it was derived from."""

    value: Any
    source: Source
    # In a few words: the ancestor or template that won, or the formula with its figures.
    note: str = ""
    candidates: tuple[Candidate, ...] = ()
    inputs: tuple[FormulaInput, ...] = ()
    assumed: frozenset[Assumption] = frozenset()
    # The text to display, where the scheduler has its own way to write the value, or the text is invalid.
    spelling: str = ""
    # The overall result, where this value is only one part of it, as a queue's ACL is combined with its ancestors'.
    combined: "Resolved | None" = None

    @property
    def effective(self) -> "Resolved":
        """The value to show to people: the combined one, if there is one."""
        return self.combined or self

    @property
    def text(self) -> str:
        return self.spelling or format_value(self.value)

    @property
    def winner(self) -> Candidate | None:
        return next((candidate for candidate in self.candidates if candidate.status is CandidateStatus.WINS), None)

    @property
    def recipe(self) -> Recipe:
        winner = self.winner
        return winner.origin.recipe if winner and winner.origin else Recipe()

    @property
    def trail(self) -> str:
        """The chain of sources in one line: root.a ← preset bi ← variable burst ← layer site."""
        recipe, steps = self.recipe, [self.note]
        if recipe.preset and (self.source, self.note) != (Source.PRESET, recipe.preset):
            steps.append(f"preset {recipe.preset}")
        names = [variable.name for variable in recipe.variables]
        layers = list(dict.fromkeys(variable.layer for variable in recipe.variables))
        for noun, listed in (("variable", names), ("layer", layers)):
            if listed:
                steps.append(f"{noun}{'s' if len(listed) > 1 else ''} {', '.join(listed)}")
        return " ← ".join(filter(None, steps))


class Percentage(float):
    """A number from 0 to 100 that is exact in JSON, and rounded for display."""

    def __str__(self) -> str:
        return format_percent(self / 100)


def to_json_value(value: object) -> object:
    if isinstance(value, float) and not math.isfinite(value):
        return format_value(value)
    if hasattr(value, "plain"):
        return value.plain()
    if isinstance(value, tuple):
        return [to_json_value(item) for item in value]
    return value


def format_value(value: object) -> str:
    match value:
        case None | ():
            return "none"
        case bool():
            return str(value).lower()
        case Percentage() if math.isfinite(value):
            return str(value)
        case float():
            return repr(value).removesuffix(".0").replace("nan", "NaN").replace("inf", "Infinity")
        case tuple():
            return ", ".join(map(format_value, value))
        case _:
            return str(value)


def format_percent(fraction: float) -> str:
    """Formats a fraction to two decimals, but never as 0% for a share that is merely small."""
    if not math.isfinite(fraction):
        return format_value(fraction)
    if 0 < fraction < 0.00005:
        return "<0.01%"
    return f"{fraction * 100:.2f}".rstrip("0").rstrip(".") + "%"
