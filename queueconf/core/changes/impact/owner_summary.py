"""What an owner is told of a change, wherever they are told it."""

from collections.abc import Iterable

from queueconf.core.changes.impact.model import ConcernKind, QueueConcern
from queueconf.core.text.words import format_count

MOST_NAMED = 3
# Beside a loss, these are only counted.
_NO_LOSSES = (ConcernKind.AFFECTED, ConcernKind.EDITED, ConcernKind.GAINS)
_RANKS = {concern: rank for rank, concern in enumerate(ConcernKind)}


def most_serious_first(concerns: Iterable[QueueConcern]) -> list[QueueConcern]:
    return sorted(dict.fromkeys(concerns), key=_gravity)


def summarize(concerns: Iterable[QueueConcern]) -> str:
    return "; ".join(summary_parts(concerns))


def summary_parts(concerns: Iterable[QueueConcern]) -> list[str]:
    """The gravest of each kind, so that ten removals cannot hide a stop, and then how many more there are."""
    ordered = most_serious_first(concerns)
    gravest: dict[ConcernKind, QueueConcern] = {}
    for stake in ordered:
        if stake.kind not in _NO_LOSSES or not gravest:
            gravest.setdefault(stake.kind, stake)
    parts = [each.sentence for each in gravest.values()][:MOST_NAMED]
    if more := len(ordered) - len(parts):
        parts.append(f"and {format_count(more, 'more effect')}")
    return parts


def _gravity(stake: QueueConcern) -> tuple[int, float, int, str]:
    """A parent that goes or stops speaks for its children. One that loses what a child loses leaves it to the child."""
    length = len(stake.path)
    return _RANKS[stake.kind], -stake.size, -length if stake.kind is ConcernKind.LOSES_GUARANTEE else length, stake.path
