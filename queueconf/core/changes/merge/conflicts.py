"""Three versions of a value, and who decides when two of them were changed."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Generic, NamedTuple, TypeVar

from queueconf.core.variables.layers import format_yaml_value

T = TypeVar("T")
U = TypeVar("U")


class Side(StrEnum):
    # The change.
    OURS = "ours"
    # What was published since its base.
    THEIRS = "theirs"

    @property
    def other(self) -> "Side":
        return Side.THEIRS if self is Side.OURS else Side.OURS


@dataclass(frozen=True)
class Conflict:
    """None means that the subject is not there."""

    id: str
    subject: str
    base: str | None
    theirs: str | None
    ours: str | None


class ThreeWay(NamedTuple, Generic[T]):
    base: T
    theirs: T
    ours: T

    def of(self, side: Side) -> T:
        return self.ours if side is Side.OURS else self.theirs

    def map(self, function: Callable[[T], U]) -> "ThreeWay[U]":
        return ThreeWay(function(self.base), function(self.theirs), function(self.ours))

    @property
    def winner(self) -> Side | None:
        """None where both sides changed it, and differently."""
        if self.ours in (self.base, self.theirs):
            return Side.THEIRS
        return Side.OURS if self.theirs == self.base else None


class ConflictResolver:
    """Notes each conflict, and answers with the side that was chosen for it."""

    def __init__(self, choices: Mapping[str, Side]) -> None:
        self._choices = choices
        self.conflicts: dict[str, Conflict] = {}

    def ask(self, key: Iterable[str], subject: str, texts: ThreeWay[str | None]) -> Side:
        name = f"conflict-{fingerprint(list(key))}"
        self.conflicts.setdefault(name, Conflict(name, subject, *texts))
        return Side(self._choices.get(name, Side.THEIRS))

    def pick(self, key: Iterable[str], subject: str, values: ThreeWay[T], show: Callable[[T], str | None]) -> T:
        return values.of(values.winner or self.ask(key, subject, values.map(show)))

    def mapping(
        self,
        key: tuple[str, ...],
        subject: Callable[[tuple[str, ...]], str],
        values: ThreeWay[dict[str, T]],
        show: Callable[[Any], str] = format_yaml_value,
        above: tuple[str, ...] = (),
    ) -> dict[str, T]:
        """Key by key, and so too where both sides have a mapping under a key."""
        if side := values.winner:
            return values.of(side)
        merged: dict[str, Any] = {}
        for name in values.theirs | values.ours:
            path, entry = (*above, name), ThreeWay[Any](*(each.get(name, _ABSENT) for each in values))
            if isinstance(entry.theirs, dict) and isinstance(entry.ours, dict):
                below = entry._replace(base=entry.base if isinstance(entry.base, dict) else {})
                merged[name] = self.mapping(key, subject, below, show, path)
            else:
                merged[name] = self.pick(
                    (*key, *path), subject(path), entry, lambda x: None if x is _ABSENT else show(x)
                )
        return {name: value for name, value in merged.items() if value is not _ABSENT}


_ABSENT = object()


def fingerprint(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:20]
