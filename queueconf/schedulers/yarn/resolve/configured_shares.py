"""Reads what a queue is configured to get of one partition, and whether that is a percentage, weight or amount."""

from collections.abc import Iterable
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from queueconf.core.resources.amounts import Resources
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.values.capacity import Capacity, Mode

if TYPE_CHECKING:
    from queueconf.schedulers.yarn.resolve.queue import YarnQueue

NO_RESOURCES = Resources()


class ConfiguredShare(NamedTuple):
    """A queue's capacity and maximum-capacity on one partition, before YARN weighs them against its siblings'."""

    # Fractions of the parent's guarantee and of the parent's maximum.
    fraction: float = 0.0
    maximum_fraction: float = 0.0
    weight: float | None = None
    amounts: Resources = NO_RESOURCES
    maximum_amounts: Resources = NO_RESOURCES


class CapacityType(StrEnum):
    """How a queue's capacity is written. Legacy queue mode wants one type among siblings."""

    PERCENT = "percentages"
    WEIGHT = "weights"
    ABSOLUTE = "absolute amounts"


def read_configured_share(queue: "YarnQueue", label: str) -> ConfiguredShare:
    parent = queue.parent
    if queue.is_reservation:
        return ConfiguredShare() if label else reservation_share(queue)
    if label not in queue.labels:
        # YARN gives a v2 child a weight on each of its parent's partitions, even one that it gets nothing of.
        return ConfiguredShare(weight=1.0 if queue.is_v2_child and parent and label in parent.partitions else None)
    capacity: Capacity = queue.get(keys.with_label(label, "capacity"))
    maximum: Capacity = queue.get(keys.with_label(label, "maximum-capacity"))
    weight = None if capacity.weight is None else java.f32(capacity.weight)
    limit = maximum.amounts
    if capacity.amounts and not limit and parent:
        limit = parent.configured_share(label).maximum_amounts
    return ConfiguredShare(capacity.fraction, maximum.fraction, weight, capacity.amounts, limit)


def reservation_share(queue: "YarnQueue") -> ConfiguredShare:
    """Returns the share of a plan queue's default child, which is all of the plan queue.

    Outside legacy mode, a refresh turns what the child last got into what it is configured to get.
    """
    if queue.before_refresh is None or queue.tree.is_legacy:
        return ConfiguredShare(1.0, 1.0)
    old = queue.before_refresh.effective_share("")
    return ConfiguredShare(old.relative, old.relative_maximum)


def is_absolute_on(queue: "YarnQueue", label: str) -> bool:
    """Whether YARN treats the queue's capacity on this label as absolute amounts."""
    capacity: Capacity = queue.get(keys.with_label(label, "capacity"))
    if not queue.tree.release.absolute_by_spelling:
        return bool(capacity.amounts) and queue.parent is not None and not queue.is_v1_leaf
    if queue.tree.is_legacy:
        return capacity.looks_absolute
    return {mode for mode, _ in capacity.vector.values()} == {Mode.ABSOLUTE} and not queue.is_plan


def capacity_types_of(
    queues: Iterable["YarnQueue"], labels: Iterable[str], earlier: Iterable[CapacityType] = ()
) -> set[CapacityType]:
    """Returns the capacity types that the queues use, added to `earlier`. YARN refuses siblings with more than one.

    As in Hadoop, 0% has no type, and absolute amounts hide the percentages that came before them.
    """
    found = set(earlier)
    labels = java.hash_order(sorted(labels))
    for queue in queues:
        for label in labels:
            configured = queue.configured_share(label)
            if configured.fraction > 0:
                found.add(CapacityType.PERCENT)
            if configured.weight is not None:
                found.add(CapacityType.WEIGHT)
            if is_absolute_on(queue, label) if queue.tree.release.keeps_zero_amounts else configured.amounts:
                found = found - {CapacityType.PERCENT} | {CapacityType.ABSOLUTE}
    return found


def main_capacity_type(types: set[CapacityType]) -> CapacityType:
    """Returns the type that YARN goes by when there are several, or none."""
    if CapacityType.WEIGHT in types:
        return CapacityType.WEIGHT
    return CapacityType.ABSOLUTE if CapacityType.ABSOLUTE in types else CapacityType.PERCENT
