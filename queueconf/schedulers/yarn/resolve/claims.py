"""What a queue asks for on one partition, and in which style its siblings ask."""

from collections.abc import Iterable
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from queueconf.core.resources.amounts import Resources
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.resolve.table import Kind
from queueconf.schedulers.yarn.values.capacity import Capacity, Mode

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
    if queue.is_reservation:
        return Claim() if label else reservation_claim(queue)
    if label not in queue.labels:
        # YARN gives a v2 child a weight on each of its parent's partitions, even one that it gets nothing of.
        return Claim(weight=1.0 if queue.is_v2_child and parent and label in parent.partitions else None)
    capacity: Capacity = queue.get(keys.labelled(label, "capacity"))
    maximum: Capacity = queue.get(keys.labelled(label, "maximum-capacity"))
    weight = None if capacity.weight is None else java.f32(capacity.weight)
    most = maximum.amounts
    if capacity.amounts and not most and parent:
        most = parent.claim(label).maximum_amounts
    return Claim(capacity.fraction, maximum.fraction, weight, capacity.amounts, most)


def reservation_claim(queue: "YarnQueue") -> Claim:
    """All of its plan queue. Outside legacy mode, a refresh turns what it last got into what it asks for."""
    if queue.before is None or queue.tree.is_legacy:
        return Claim(1.0, 1.0)
    return Claim(queue.before.allotment("").relative, queue.before.allotment("").reach)


def is_absolute_on(queue: "YarnQueue", label: str) -> bool:
    capacity: Capacity = queue.get(keys.labelled(label, "capacity"))
    if not queue.tree.release.absolute_by_spelling:
        return bool(capacity.amounts) and queue.parent is not None and not queue.is_v1_leaf
    if queue.tree.is_legacy:
        return capacity.looks_absolute
    return {mode for mode, _ in capacity.vector.values()} == {Mode.ABSOLUTE} and queue.kind is not Kind.PLAN


def styles_of(queues: Iterable["YarnQueue"], labels: Iterable[str], earlier: Iterable[Style] = ()) -> set[Style]:
    """More than one is a mix that YARN refuses.

    As in Hadoop, 0% is no style at all, and absolute amounts hide the percentages that came before them.
    """
    styles = set(earlier)
    labels = java.hash_order(sorted(labels))
    for queue in queues:
        for label in labels:
            claim = queue.claim(label)
            if claim.fraction > 0:
                styles.add(Style.PERCENT)
            if claim.weight is not None:
                styles.add(Style.WEIGHT)
            if is_absolute_on(queue, label) if queue.tree.release.keeps_zero_amounts else claim.amounts:
                styles = styles - {Style.PERCENT} | {Style.ABSOLUTE}
    return styles


def leading_style(styles: set[Style]) -> Style:
    return next((style for style in (Style.WEIGHT, Style.ABSOLUTE) if style in styles), Style.PERCENT)
