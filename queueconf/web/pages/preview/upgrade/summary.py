"""A comparison by property, since another version tends to do the same thing to every queue."""

from collections.abc import Iterable
from typing import NamedTuple

from queueconf.core.changes.impact.model import Row
from queueconf.core.changes.impact.rows import QUEUE


class Shift(NamedTuple):
    """The queues on which a property goes from one value to another."""

    before: str | None
    after: str | None
    paths: list[str]


class ChangedProperty(NamedTuple):
    name: str
    # The commonest first.
    shifts: list[Shift]


def by_property(rows: Iterable[Row]) -> list[ChangedProperty]:
    properties: dict[str, dict[tuple[str | None, str | None], list[str]]] = {}
    # A queue that comes, goes or changes its kind is told apart.
    for row in (each for each in rows if each.was and each.becomes):
        for effect in (each for each in row.effects if each.name != QUEUE):
            properties.setdefault(effect.name, {}).setdefault((effect.before, effect.after), []).append(row.path)
    return [
        ChangedProperty(name, sorted((Shift(*ends, paths) for ends, paths in shifts.items()), key=_commonest))
        for name, shifts in properties.items()
    ]


def _commonest(shift: Shift) -> int:
    return -len(shift.paths)
