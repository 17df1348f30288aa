"""A comparison by property, since another version tends to do the same thing to every queue."""

from collections.abc import Iterable
from typing import NamedTuple

from queueconf.web.changes.comparison import AffectedQueue


class Shift(NamedTuple):
    """The queues on which a property goes from one value to another."""

    before: str | None
    after: str | None
    paths: list[str]


class ChangedProperty(NamedTuple):
    name: str
    # The commonest first.
    shifts: list[Shift]


def by_property(queues: Iterable[AffectedQueue]) -> list[ChangedProperty]:
    properties: dict[str, dict[tuple[str | None, str | None], list[str]]] = {}
    for queue in queues:
        for value in queue.values:
            properties.setdefault(value.name, {}).setdefault((value.before, value.after), []).append(queue.path)
    return [
        ChangedProperty(name, sorted((Shift(*ends, paths) for ends, paths in shifts.items()), key=_commonest))
        for name, shifts in properties.items()
    ]


def _commonest(shift: Shift) -> int:
    return -len(shift.paths)
