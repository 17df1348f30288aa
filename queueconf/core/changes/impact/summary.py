"""What an owner is told of a change, wherever they are told it."""

from collections.abc import Iterable

from queueconf.core.changes.impact.model import Concern, Stake
from queueconf.core.text.words import counted

MOST_NAMED = 3
# Beside a loss, these are only counted.
_NO_LOSSES = (Concern.AFFECTED, Concern.EDITED, Concern.GAINS)
_RANKS = {concern: rank for rank, concern in enumerate(Concern)}


def gravest_first(stakes: Iterable[Stake]) -> list[Stake]:
    return sorted(dict.fromkeys(stakes), key=_gravity)


def summary_of(stakes: Iterable[Stake]) -> str:
    return "; ".join(summary_parts(stakes))


def summary_parts(stakes: Iterable[Stake]) -> list[str]:
    """The gravest of each kind, so that ten removals cannot hide a stop, and then how many more there are."""
    ordered = gravest_first(stakes)
    gravest: dict[Concern, Stake] = {}
    for stake in ordered:
        if stake.kind not in _NO_LOSSES or not gravest:
            gravest.setdefault(stake.kind, stake)
    parts = [each.sentence for each in gravest.values()][:MOST_NAMED]
    if more := len(ordered) - len(parts):
        parts.append(f"and {counted(more, 'more effect')}")
    return parts


def _gravity(stake: Stake) -> tuple[int, float, int, str]:
    """A parent that goes or stops speaks for its children. One that loses what a child loses leaves it to the child."""
    length = len(stake.path)
    return _RANKS[stake.kind], -stake.size, -length if stake.kind is Concern.LOSES else length, stake.path
