"""How legacy queue mode divides a partition. Every fraction is a 32-bit float, and amounts are truncated."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from queueconf.core.resources.amounts import Resources
from queueconf.schedulers.yarn.java import f32, f32_sum, truncate
from queueconf.schedulers.yarn.resolve.calculator import times
from queueconf.schedulers.yarn.resolve.claims import NOTHING, Style, styles_of
from queueconf.schedulers.yarn.values.units import convert

if TYPE_CHECKING:
    from queueconf.schedulers.yarn.resolve.queue import YarnQueue


class Allotment(NamedTuple):
    """What a queue gets of a partition."""

    fraction: float = 0.0
    maximum_fraction: float = 0.0
    guaranteed: Resources = NOTHING
    maximum: Resources = NOTHING
    # Of the parent's guarantee.
    relative: float = 0.0
    # Whether the fractions follow from the amounts, and not the other way round.
    from_amounts: bool = False
    # What decided the guarantee, where that is more than the plain formula.
    remark: str = ""
    # Of the parent's maximum. Kept only outside legacy mode.
    reach: float = 0.0


def allot(queue: "YarnQueue", label: str) -> Allotment:
    parent, release = queue.parent, queue.tree.release
    if parent is None:
        return whole_partition(queue, label)
    is_divided = label in (queue.labels if release.queues_share_themselves or queue.is_v1_leaf else parent.labels)
    if queue.is_absolute and is_divided:
        return _from_amounts(queue, parent, label)
    claim, above, weighted = queue.claim(label), parent.allotment(label), queue.changing(weight_share, label)
    relative, remark = max(claim.fraction, weighted), no_room(queue, label)
    fraction = scaled(relative, above.fraction) if relative > 0 else as_parsed(queue, label)[0]
    maximum_fraction = scaled(claim.maximum_fraction, above.maximum_fraction)
    if queue.is_v1_leaf and math.isnan(claim.maximum_fraction):
        # The leaf copies this from its template, and only a maximum above zero would replace it.
        maximum_fraction = math.nan
    if not release.queues_share_themselves and not queue.is_v1_leaf:
        fraction, maximum_fraction = as_parsed(queue, label)
    if queue.before and ((relative > claim.fraction and claim.weight is None) or fraction > 0 >= relative):
        remark = "the refresh leaves it the share that its old weight gave it"
    total = queue.tree.total(label) if is_divided else NOTHING
    return Allotment(
        fraction, maximum_fraction, times(total, fraction), times(total, maximum_fraction), relative, remark=remark
    )


def whole_partition(root: "YarnQueue", label: str) -> Allotment:
    total = root.tree.total(label)
    return (
        Allotment(1.0, max(root.claim(label).maximum_fraction, 0), total, total, 1.0)
        if label in root.labels
        else Allotment()
    )


def weight_share(queue: "YarnQueue", label: str) -> float:
    """Its weight against its siblings'. YARN works this out only while they have weights, and never clears it."""
    parent = queue.parent
    if parent and label in queue.partitions and (siblings := parent.changing(weight_sum, label)) > 1e-6:
        return f32((queue.claim(label).weight or 0) / siblings)
    return _old_weight_share(queue, label)


def _old_weight_share(queue: "YarnQueue", label: str) -> float:
    return queue.before.changing(weight_share, label) if queue.before and queue.tree.is_legacy else 0.0


def no_room(queue: "YarnQueue", label: str) -> str:
    return "its parent's capacity had all been handed out" if label in queue.idle_on else ""


def scaled(own: float, above: float) -> float:
    return f32(own * above) if own > 0 else 0.0


def as_parsed(queue: "YarnQueue", label: str) -> tuple[float, float]:
    """The fraction and maximum that YARN has on reading the file, before it counts weights and nodes."""
    fraction, maximum = queue.parent.changing(as_parsed, label) if queue.parent else (1.0, 1.0)
    if queue.parent and queue.dynamic and queue.before is None and not queue.is_reservation:
        fraction, maximum = queue.parent.allotment(label)[:2]
    claim = queue.claim(label)
    own = 0.0 if queue.is_v1_leaf and queue.before else max(claim.fraction, _old_weight_share(queue, label))
    return scaled(own, fraction), scaled(claim.maximum_fraction, maximum)


def child_styles(parent: "YarnQueue", _: str = "") -> set[Style]:
    return parent.tally(_add_styles, set[Style](), "")


def _add_styles(styles: set[Style], children: Sequence["YarnQueue"], _: str) -> set[Style]:
    return styles_of(children, children[0].parent.partitions, styles) if children and children[0].parent else styles


def weight_sum(parent: "YarnQueue", label: str) -> float:
    return parent.tally(_add_weights, 0.0, label) if label in parent.partitions else 0.0


def _add_weights(total: float, children: Sequence["YarnQueue"], label: str) -> float:
    return f32_sum((child.claim(label).weight or 0.0 for child in children), total)


def amounts_asked(parent: "YarnQueue", label: str) -> Resources:
    return parent.tally(_add_amounts, NOTHING, label)


def _add_amounts(total: Resources, children: Sequence["YarnQueue"], label: str) -> Resources:
    return Resources.total([total, *(child.claim(label).amounts for child in children)])


def _from_amounts(queue: "YarnQueue", parent: "YarnQueue", label: str) -> Allotment:
    tree, claim, above = queue.tree, queue.claim(label), parent.allotment(label)
    guaranteed, remark = claim.amounts, no_room(queue, label)
    asked = parent.changing(amounts_asked, label)
    # Without nodes, root leaves its children's amounts as they are.
    if tree.calculator.exceeds(asked, above.guaranteed, tree.whole_cluster) and (parent.parent or above.guaranteed):
        wanted = _in_units_of(parent, label, asked)
        ratios = {name: f32(f32(above.guaranteed[name]) / f32(amount)) for name, amount in wanted.items()}
        guaranteed = Resources({name: truncate(f32(f32(x) * ratios.get(name, 1))) for name, x in guaranteed.items()})
        remark = f"scaled, since {parent.path} has {above.guaranteed} and its children ask for {asked}"
    maximum = parent.claim(label).maximum_amounts or above.maximum
    if not tree.release.queues_share_themselves:
        # The parent's own effective maximum is passed over for the grandparent's.
        over = parent.parent
        maximum = (parent.claim(label).maximum_amounts or over.allotment(label).maximum) if over else above.maximum
    if claim.maximum_amounts:
        maximum = tree.calculator.smaller(claim.maximum_amounts, maximum, tree.total(label))
    relative = tree.calculator.ratio(guaranteed, above.guaranteed, tree.whole_cluster)
    relative_maximum = tree.calculator.ratio(maximum, above.maximum, tree.whole_cluster)
    if tree.release.queues_share_themselves:
        relative, relative_maximum = finite(relative), finite(relative_maximum)
    fractions = f32(relative * above.fraction), f32(relative_maximum * above.maximum_fraction)
    return Allotment(*fractions, guaranteed, maximum, relative, from_amounts=True, remark=remark)


def _in_units_of(parent: "YarnQueue", label: str, asked: Resources) -> Resources:
    """The children's sum has each resource's own unit, and their parent's guarantee the one that it was written in."""
    unit_of = parent.tree.calculator.unit_of
    own = parent.claim(label).amounts if parent.allotment(label).from_amounts else NOTHING
    return Resources({name: convert(x, unit_of(asked, name), unit_of(own, name)) for name, x in asked.items()})


def finite(ratio: float) -> float:
    """Hadoop replaces infinity, and lets NaN through."""
    return 0.0 if math.isinf(ratio) else ratio
