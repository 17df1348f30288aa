"""How legacy queue mode divides a partition. Every fraction is a 32-bit float, and amounts are truncated."""

import math
from typing import TYPE_CHECKING, NamedTuple

from queueconf.core.resources import Resources
from queueconf.schedulers.yarn.java import f32, truncate
from queueconf.schedulers.yarn.resolve.calculator import times
from queueconf.schedulers.yarn.resolve.claims import NOTHING, Style, styles_of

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


def allot(queue: "YarnQueue", label: str) -> Allotment:
    total = queue.tree.total(label)
    claim = queue.claim(label)
    if queue.parent is None:
        return (
            Allotment(1.0, max(claim.maximum_fraction, 0), total, total, 1.0) if label in queue.labels else Allotment()
        )
    above = queue.parent.allotment(label)
    if queue.is_absolute and label in queue.labels:
        return _from_amounts(queue, queue.parent, label)
    relative = claim.fraction
    if claim.weight is not None and (siblings := queue.parent.changing(weight_sum, label)) > 1e-6:
        relative = max(relative, f32(claim.weight / siblings))
    fraction = scaled(relative, above.fraction)
    maximum_fraction = scaled(claim.maximum_fraction, above.maximum_fraction)
    if label not in queue.labels:
        return Allotment(fraction, maximum_fraction, relative=relative)
    guaranteed, maximum = times(total, fraction), times(total, maximum_fraction)
    return Allotment(fraction, maximum_fraction, guaranteed, maximum, relative, remark=_no_room(queue, label))


def _no_room(queue: "YarnQueue", label: str) -> str:
    return "its parent's capacity had all been handed out" if label in queue.idle_on else ""


def scaled(own: float, above: float) -> float:
    return f32(own * above) if own > 0 else 0.0


def as_parsed(queue: "YarnQueue", label: str) -> tuple[float, float]:
    """The fraction and maximum that percentages alone give, before weights and nodes are counted."""
    fraction, maximum = queue.parent.changing(as_parsed, label) if queue.parent else (1.0, 1.0)
    claim = queue.claim(label)
    return scaled(claim.fraction, fraction), scaled(claim.maximum_fraction, maximum)


def child_styles(parent: "YarnQueue", _: str = "") -> set[Style]:
    return styles_of(parent.listed, parent.partitions)


def weight_sum(parent: "YarnQueue", label: str) -> float:
    total = 0.0
    for child in parent.listed if label in parent.partitions else ():
        total = f32(total + (child.claim(label).weight or 0.0))
    return total


def amounts_asked(parent: "YarnQueue", label: str) -> Resources:
    return Resources.total(child.claim(label).amounts for child in parent.listed)


def _from_amounts(queue: "YarnQueue", parent: "YarnQueue", label: str) -> Allotment:
    tree, claim, above = queue.tree, queue.claim(label), parent.allotment(label)
    guaranteed, remark = claim.amounts, _no_room(queue, label)
    asked = parent.changing(amounts_asked, label)
    # Without nodes, root leaves its children's amounts as they are.
    if tree.calculator.exceeds(asked, above.guaranteed, tree.whole_cluster) and (parent.parent or above.guaranteed):
        ratios = {name: f32(f32(above.guaranteed[name]) / f32(amount)) for name, amount in asked.items()}
        guaranteed = Resources({name: truncate(f32(f32(x) * ratios.get(name, 1))) for name, x in guaranteed.items()})
        remark = f"scaled, since {parent.path} has {above.guaranteed} and its children ask for {asked}"
    maximum = parent.claim(label).maximum_amounts or above.maximum
    if claim.maximum_amounts:
        maximum = tree.calculator.smaller(claim.maximum_amounts, maximum, tree.total(label))
    relative = finite(tree.calculator.ratio(guaranteed, above.guaranteed, tree.whole_cluster))
    relative_maximum = finite(tree.calculator.ratio(maximum, above.maximum, tree.whole_cluster))
    fractions = f32(relative * above.fraction), f32(relative_maximum * above.maximum_fraction)
    return Allotment(*fractions, guaranteed, maximum, relative, from_amounts=True, remark=remark)


def finite(ratio: float) -> float:
    """Hadoop replaces infinity, and lets NaN through."""
    return 0.0 if math.isinf(ratio) else ratio
