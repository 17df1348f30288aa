"""Merges three versions of a value or a mapping, and records a conflict where both sides changed it differently."""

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
    """Something that both sides changed differently, with its text in each version, or None in one that lacks it."""

    id: str
    subject: str
    base: str | None
    theirs: str | None
    ours: str | None


class ThreeWay(NamedTuple, Generic[T]):
    base: T
    theirs: T
    ours: T

    def get(self, side: Side) -> T:
        return self.ours if side is Side.OURS else self.theirs

    def map(self, function: Callable[[T], U]) -> "ThreeWay[U]":
        return ThreeWay(function(self.base), function(self.theirs), function(self.ours))

    @property
    def winner(self) -> Side | None:
        """The side to take without asking, or None if both sides changed it differently."""
        if self.ours in (self.base, self.theirs):
            return Side.THEIRS
        return Side.OURS if self.theirs == self.base else None


class ConflictResolver:
    """Collects the conflicts of one merge, and settles each with the side that the user chose."""

    def __init__(self, choices: Mapping[str, Side]) -> None:
        self._choices = choices
        self.conflicts: dict[str, Conflict] = {}

    def choose_side(self, key: Iterable[str], subject: str, texts: ThreeWay[str | None]) -> Side:
        """Records a conflict and returns its winner. `key` gives it an id that lasts when the merge is repeated."""
        name = f"conflict-{fingerprint(list(key))}"
        self.conflicts.setdefault(name, Conflict(name, subject, *texts))
        return Side(self._choices.get(name, Side.THEIRS))

    def merge_value(self, key: Iterable[str], subject: str, values: ThreeWay[T], show: Callable[[T], str | None]) -> T:
        """Merges a value as a whole. `show` formats each version if there is a conflict."""
        return values.get(values.winner or self.choose_side(key, subject, values.map(show)))

    def merge_mapping(
        self,
        key: tuple[str, ...],
        subject: Callable[[tuple[str, ...]], str],
        values: ThreeWay[dict[str, T]],
        show: Callable[[Any], str] = format_yaml_value,
        above: tuple[str, ...] = (),
    ) -> dict[str, T]:
        """Merges key by key, and recurses where both sides have a mapping under a key."""
        if side := values.winner:
            return values.get(side)
        merged: dict[str, Any] = {}
        for name in values.theirs | values.ours:
            path, entry = (*above, name), ThreeWay[Any](*(version.get(name, _ABSENT) for version in values))
            if isinstance(entry.theirs, dict) and isinstance(entry.ours, dict):
                below = entry._replace(base=entry.base if isinstance(entry.base, dict) else {})
                merged[name] = self.merge_mapping(key, subject, below, show, path)
            else:
                merged[name] = self.merge_value(
                    (*key, *path), subject(path), entry, lambda value: None if value is _ABSENT else show(value)
                )
        return {name: value for name, value in merged.items() if value is not _ABSENT}


_ABSENT = object()


def fingerprint(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:20]
