"""A resolved value together with where it came from."""

import math
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from queueconf.core.spec.model import Address
from queueconf.core.variables.layers import Variable

# The note on a number that stands for none.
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
        """To the scheduler, a preset's value is the queue's own key."""
        return self in (Source.OWN, Source.PRESET)


class CandidateStatus(StrEnum):
    WINS = "wins"
    LOSES = "loses"
    UNSET = "not set"
    INVALID = "invalid"
    # One part of a sum, which has no winner.
    ADDS = "adds"


class Recipe(NamedTuple):
    """How a key came by its text, where that was not simply typed there."""

    preset: str = ""
    # As it was written, if it holds an expression.
    expression: str = ""
    variables: tuple[Variable, ...] = ()
    # Why the expression has no value.
    error: str = ""

    def all_variables(self) -> list[Variable]:
        """Those that it reads, then those that they read, each once."""
        found = list(self.variables)
        seen = set(found)
        for variable in found:
            found += [each for each in variable.reads if each not in seen]
            seen.update(variable.reads)
        return found


class Origin(NamedTuple):
    """Where a native key is authored. A value that was edited after import has no line."""

    address: Address
    key: str
    file: str = ""
    line: int | None = None
    recipe: Recipe = Recipe()


class Candidate(NamedTuple):
    """One place that the scheduler looks, in the order that it looks."""

    where: str
    text: str | None
    status: CandidateStatus
    why: str = ""
    origin: Origin | None = None


class FormulaInput(NamedTuple):
    """A value that a formula used. `queue` is "" for a scheduler-wide one."""

    queue: str
    name: str
    resolved: "Resolved"


class Assumption(NamedTuple):
    """Something that was not supplied. `subject` names the part of the spec that would hold it."""

    subject: str
    text: str


@dataclass(frozen=True, slots=True)
class Resolved:
    value: Any
    source: Source
    # In a few words: the ancestor or template that won, or the formula with its figures.
    note: str = ""
    candidates: tuple[Candidate, ...] = ()
    inputs: tuple[FormulaInput, ...] = ()
    assumed: frozenset[Assumption] = frozenset()
    # For people, where the scheduler has its own way to write the value, or the text is invalid.
    spelling: str = ""
    # What holds for the queue, where this value is only one part of that, as an ACL is beside its ancestors'.
    combined: "Resolved | None" = None

    @property
    def effective(self) -> "Resolved":
        """What to show people."""
        return self.combined or self

    @property
    def text(self) -> str:
        return self.spelling or format_value(self.value)

    @property
    def winner(self) -> Candidate | None:
        return next((each for each in self.candidates if each.status is CandidateStatus.WINS), None)

    @property
    def recipe(self) -> Recipe:
        return winner.origin.recipe if (winner := self.winner) and winner.origin else Recipe()

    @property
    def trail(self) -> str:
        """The note, and the way on from there: root.a ← preset bi ← variable burst ← layer site."""
        recipe, steps = self.recipe, [self.note] * bool(self.note)
        if recipe.preset and (self.source, self.note) != (Source.PRESET, recipe.preset):
            steps.append(f"preset {recipe.preset}")
        if variables := recipe.variables:
            layers = list(dict.fromkeys(each.layer for each in variables))
            steps.append(f"variable{'s' * (len(variables) > 1)} {', '.join(each.name for each in variables)}")
            steps.append(f"layer{'s' * (len(layers) > 1)} {', '.join(layers)}")
        return " ← ".join(steps)


class Percentage(float):
    """Exact for programs, and rounded for people."""

    def __str__(self) -> str:
        return format_percent(self / 100)


def to_json_value(value: object) -> object:
    """The value as JSON would hold it."""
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
    """To two decimals, but never 0% for a share that is merely small."""
    if not math.isfinite(fraction):
        return format_value(fraction)
    if 0 < fraction < 0.00005:
        return "<0.01%"
    return f"{fraction * 100:.2f}".rstrip("0").rstrip(".") + "%"
