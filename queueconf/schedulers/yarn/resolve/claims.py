"""What a queue asks for on one partition, and in which style its siblings ask."""

from collections.abc import Iterable
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from queueconf.core.resources import Resources
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.values.capacity import Capacity

if TYPE_CHECKING:
    from queueconf.schedulers.yarn.resolve.queue import YarnQueue

NOTHING = Resources()


class Claim(NamedTuple):
    # Of the parent's guarantee and of the parent's maximum.
    fraction: float = 0.0
    maximum_fraction: float = 0.0
    weight: float | None = None
    amounts: Resources = NOTHING
    maximum_amounts: Resources = NOTHING


class Style(StrEnum):
    PERCENT = "percentages"
    WEIGHT = "weights"
    ABSOLUTE = "absolute amounts"


def claim_of(queue: "YarnQueue", label: str) -> Claim:
    parent = queue.parent
    # YARN gives a v2 child a weight on each of its parent's partitions, even one that it has no maximum on.
    implied = 1.0 if queue.is_v2_child and parent and label in parent.partitions else None
    if queue.is_reservation:
        return Claim(1.0, 1.0) if not label else Claim()
    if label not in queue.labels:
        return Claim(weight=implied)
    capacity: Capacity = queue.get(keys.labelled(label, "capacity"))
    maximum: Capacity = queue.get(keys.labelled(label, "maximum-capacity"))
    weight = implied if capacity.weight is None else java.f32(capacity.weight)
    most = maximum.amounts
    if capacity.amounts and not most and parent:
        most = parent.claim(label).maximum_amounts
    return Claim(capacity.fraction, maximum.fraction, weight, capacity.amounts, most)


def styles_of(queues: Iterable["YarnQueue"], labels: Iterable[str]) -> set[Style]:
    """More than one is a mix that YARN refuses.

    As in Hadoop, 0% is no style at all, and absolute amounts hide the percentages that came before them.
    """
    styles: set[Style] = set()
    labels = java.hash_order(sorted(labels))
    for queue in queues:
        for claim in map(queue.claim, labels):
            if claim.fraction > 0:
                styles.add(Style.PERCENT)
            if claim.weight is not None:
                styles.add(Style.WEIGHT)
            if claim.amounts:
                styles = styles - {Style.PERCENT} | {Style.ABSOLUTE}
    return styles


def leading_style(styles: set[Style]) -> Style:
    return next((style for style in (Style.WEIGHT, Style.ABSOLUTE) if style in styles), Style.PERCENT)
