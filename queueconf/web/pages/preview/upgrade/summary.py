"""A comparison by property, since another version tends to do the same thing to every queue."""

from collections.abc import Iterable
from typing import NamedTuple

from queueconf.core.changes.impact.model import QueueImpact
from queueconf.core.changes.impact.queue_comparison import QUEUE


class ValueChange(NamedTuple):
    """The queues on which a property goes from one value to another."""

    before: str | None
    after: str | None
    paths: list[str]


class ChangedProperty(NamedTuple):
    name: str
    # The commonest first.
    shifts: list[ValueChange]


def group_by_property(rows: Iterable[QueueImpact]) -> list[ChangedProperty]:
    properties: dict[str, dict[tuple[str | None, str | None], list[str]]] = {}
    # A queue that comes, goes or changes its kind is told apart.
    for row in (each for each in rows if each.kind_before and each.kind_after):
        for effect in (each for each in row.effects if each.name != QUEUE):
            properties.setdefault(effect.name, {}).setdefault((effect.before, effect.after), []).append(row.path)
    return [
        ChangedProperty(name, sorted((ValueChange(*ends, paths) for ends, paths in shifts.items()), key=_commonest))
        for name, shifts in properties.items()
    ]


def _commonest(shift: ValueChange) -> int:
    return -len(shift.paths)
