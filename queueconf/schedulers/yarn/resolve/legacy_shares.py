"""Divides a partition among queues as legacy queue mode does: in 32-bit fractions, and truncated amounts."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from queueconf.core.resources.amounts import Resources
from queueconf.schedulers.yarn.java import f32, f32_sum, truncate
from queueconf.schedulers.yarn.resolve.calculator import multiply
from queueconf.schedulers.yarn.resolve.configured_shares import NO_RESOURCES, CapacityType, capacity_types_of
from queueconf.schedulers.yarn.values.types import convert_unit

if TYPE_CHECKING:
    from queueconf.schedulers.yarn.resolve.queue import YarnQueue


# The remark on a queue that gets exactly its absolute amounts.
AS_CONFIGURED = "the amounts asked for"


class EffectiveShare(NamedTuple):
    """What a queue really gets of a partition, in either queue mode."""

    # The guarantee and the maximum, as fractions of the whole partition.
    fraction: float = 0.0
    maximum_fraction: float = 0.0
    guaranteed: Resources = NO_RESOURCES
    maximum: Resources = NO_RESOURCES
    # The guarantee as a fraction of the parent's.
    relative: float = 0.0
    # Whether the fractions follow from the amounts, and not the other way round.
    from_amounts: bool = False
    # What decided the guarantee, where that is more than the plain formula.
    remark: str = ""
    # The maximum as a fraction of the parent's. It is kept only outside legacy mode.
    relative_maximum: float = 0.0


def compute_share(queue: "YarnQueue", label: str) -> EffectiveShare:
    parent, release = queue.parent, queue.tree.release
    if parent is None:
        return whole_partition(queue, label)
    is_divided = label in (queue.labels if release.queues_compute_own_share or queue.is_v1_leaf else parent.labels)
    if queue.is_absolute and is_divided:
        return _share_from_amounts(queue, parent, label)
    configured, parent_share = queue.configured_share(label), parent.effective_share(label)
    relative, remark = max(configured.fraction, queue.cached(weight_share, label)), _no_capacity_remark(queue, label)
    fraction = scale_fraction(relative, parent_share.fraction) if relative > 0 else fractions_at_parse(queue, label)[0]
    maximum_fraction = scale_fraction(configured.maximum_fraction, parent_share.maximum_fraction)
    if queue.is_v1_leaf and math.isnan(configured.maximum_fraction):
        # The leaf copies this from its template, and only a maximum above zero would replace it.
        maximum_fraction = math.nan
    if not release.queues_compute_own_share and not queue.is_v1_leaf:
        fraction, maximum_fraction = fractions_at_parse(queue, label)
    if queue.before_refresh and (
        (relative > configured.fraction and configured.weight is None) or fraction > 0 >= relative
    ):
        remark = "the refresh leaves it the share that its old weight gave it"
    total = queue.tree.total(label) if is_divided else NO_RESOURCES
    guaranteed, maximum = multiply(total, fraction), multiply(total, maximum_fraction)
    return EffectiveShare(fraction, maximum_fraction, guaranteed, maximum, relative, remark=remark)


def whole_partition(root: "YarnQueue", label: str) -> EffectiveShare:
    if label not in root.labels:
        return EffectiveShare()
    total = root.tree.total(label)
    return EffectiveShare(1.0, max(root.configured_share(label).maximum_fraction, 0), total, total, 1.0)


def weight_share(queue: "YarnQueue", label: str) -> float:
    """Returns the queue's weight as a fraction of its siblings' total.

    YARN works this out only while they have weights and never clears it, so an old one can outlive a refresh.
    """
    parent = queue.parent
    if parent and label in queue.partitions and (siblings := parent.cached(weight_sum, label)) > 1e-6:
        return f32((queue.configured_share(label).weight or 0) / siblings)
    return _old_weight_share(queue, label)


def _old_weight_share(queue: "YarnQueue", label: str) -> float:
    return queue.before_refresh.cached(weight_share, label) if queue.before_refresh and queue.tree.is_legacy else 0.0


def _no_capacity_remark(queue: "YarnQueue", label: str) -> str:
    return "its parent's capacity had all been handed out" if label in queue.unfunded_labels else ""


def scale_fraction(own: float, of_parent: float) -> float:
    return f32(own * of_parent) if own > 0 else 0.0


def fractions_at_parse(queue: "YarnQueue", label: str) -> tuple[float, float]:
    """Returns the absolute capacity and maximum as YARN first reads them, before it counts weights and nodes."""
    fraction, maximum = queue.parent.cached(fractions_at_parse, label) if queue.parent else (1.0, 1.0)
    if queue.parent and queue.dynamic and queue.before_refresh is None and not queue.is_reservation:
        fraction, maximum = queue.parent.effective_share(label)[:2]
    configured = queue.configured_share(label)
    own = (
        0.0 if queue.is_v1_leaf and queue.before_refresh else max(configured.fraction, _old_weight_share(queue, label))
    )
    return scale_fraction(own, fraction), scale_fraction(configured.maximum_fraction, maximum)


def child_capacity_types(parent: "YarnQueue", _: str = "") -> set[CapacityType]:
    return parent.fold_children(_add_capacity_types, set[CapacityType](), "")


def _add_capacity_types(types: set[CapacityType], children: Sequence["YarnQueue"], _: str) -> set[CapacityType]:
    parent = children[0].parent if children else None
    return capacity_types_of(children, parent.partitions, types) if parent else types


def weight_sum(parent: "YarnQueue", label: str) -> float:
    return parent.fold_children(_add_weights, 0.0, label) if label in parent.partitions else 0.0


def _add_weights(total: float, children: Sequence["YarnQueue"], label: str) -> float:
    return f32_sum((child.configured_share(label).weight or 0.0 for child in children), total)


def children_amounts(parent: "YarnQueue", label: str) -> Resources:
    """Returns the sum of the absolute amounts that the children are configured with."""
    return parent.fold_children(_add_amounts, NO_RESOURCES, label)


def _add_amounts(total: Resources, children: Sequence["YarnQueue"], label: str) -> Resources:
    return Resources.total([total, *(child.configured_share(label).amounts for child in children)])


def _share_from_amounts(queue: "YarnQueue", parent: "YarnQueue", label: str) -> EffectiveShare:
    tree, configured, parent_share = queue.tree, queue.configured_share(label), parent.effective_share(label)
    guaranteed, remark = configured.amounts, _no_capacity_remark(queue, label)
    asked = parent.cached(children_amounts, label)
    # Without nodes, root leaves its children's amounts as they are.
    if tree.calculator.exceeds(asked, parent_share.guaranteed, tree.whole_cluster) and (
        parent.parent or parent_share.guaranteed
    ):
        wanted = _in_parents_units(parent, label, asked)
        ratios = {name: f32(f32(parent_share.guaranteed[name]) / f32(amount)) for name, amount in wanted.items()}
        guaranteed = Resources({name: truncate(f32(f32(x) * ratios.get(name, 1))) for name, x in guaranteed.items()})
        remark = f"scaled, since {parent.path} has {parent_share.guaranteed} and its children ask for {asked}"
    parent_limit, maximum = parent.configured_share(label).maximum_amounts, parent_share.maximum
    if tree.release.queues_compute_own_share:
        maximum = parent_limit or maximum
    elif parent.parent:
        # The parent's own effective maximum is passed over for the grandparent's.
        maximum = parent_limit or parent.parent.effective_share(label).maximum
    if configured.maximum_amounts:
        maximum = tree.calculator.smaller(configured.maximum_amounts, maximum, tree.total(label))
    relative = tree.calculator.ratio(guaranteed, parent_share.guaranteed, tree.whole_cluster)
    relative_maximum = tree.calculator.ratio(maximum, parent_share.maximum, tree.whole_cluster)
    if tree.release.queues_compute_own_share:
        relative, relative_maximum = zero_if_infinite(relative), zero_if_infinite(relative_maximum)
    fractions = f32(relative * parent_share.fraction), f32(relative_maximum * parent_share.maximum_fraction)
    return EffectiveShare(*fractions, guaranteed, maximum, relative, from_amounts=True, remark=remark)


def _in_parents_units(parent: "YarnQueue", label: str, asked: Resources) -> Resources:
    """Converts the children's sum to the units that the parent's guarantee is written in."""
    unit_of = parent.tree.calculator.unit_of
    own = parent.configured_share(label).amounts if parent.effective_share(label).from_amounts else NO_RESOURCES
    return Resources({name: convert_unit(x, unit_of(asked, name), unit_of(own, name)) for name, x in asked.items()})


def zero_if_infinite(ratio: float) -> float:
    """Replaces infinity as Hadoop does, and like it lets NaN through."""
    return 0.0 if math.isinf(ratio) else ratio
