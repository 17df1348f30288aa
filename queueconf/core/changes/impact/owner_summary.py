"""Sums up a change's concerns in one line for a queue's owner. Pages and notices all use this wording."""

from collections.abc import Iterable

from queueconf.core.changes.impact.model import ConcernKind, QueueConcern
from queueconf.core.text.words import format_count

_MAX_NAMED = 3
# If there is a loss to name, these kinds are only counted.
_NO_LOSSES = (ConcernKind.AFFECTED, ConcernKind.EDITED, ConcernKind.GAINS)


def most_serious_first(concerns: Iterable[QueueConcern]) -> list[QueueConcern]:
    return sorted(dict.fromkeys(concerns), key=_seriousness)


def summarize(concerns: Iterable[QueueConcern]) -> str:
    return "; ".join(summary_parts(concerns))


def summary_parts(concerns: Iterable[QueueConcern]) -> list[str]:
    """Names the most serious concern of each kind, so that ten removals cannot hide a stop, and then
    counts the rest.
    """
    ordered = most_serious_first(concerns)
    most_serious: dict[ConcernKind, QueueConcern] = {}
    for concern in ordered:
        if concern.kind not in _NO_LOSSES or not most_serious:
            most_serious.setdefault(concern.kind, concern)
    parts = [concern.sentence for concern in most_serious.values()][:_MAX_NAMED]
    if more := len(ordered) - len(parts):
        parts.append(f"and {format_count(more, 'more effect')}")
    return parts


def _seriousness(concern: QueueConcern) -> tuple[int, float, int, str]:
    """Sorts a parent that is removed or stopped before its children, but a child before a parent with the same loss."""
    length = -len(concern.path) if concern.kind is ConcernKind.LOSES_GUARANTEE else len(concern.path)
    return list(ConcernKind).index(concern.kind), -concern.size, length, concern.path
