"""How a v1 parent hands out capacity: each new leaf gets all that the template asks for, or nothing."""

from typing import TYPE_CHECKING

from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.java import f32
from queueconf.schedulers.yarn.resolve.claims import NOTHING, Claim
from queueconf.schedulers.yarn.resolve.shares import scaled
from queueconf.schedulers.yarn.values.capacity import Capacity, parse_capacity, parse_maximum
from queueconf.schedulers.yarn.values.types import BadValue

if TYPE_CHECKING:
    from queueconf.schedulers.yarn.resolve.queue import YarnQueue

TOLERANCE = f32(0.001)


def template_labels(parent: "YarnQueue") -> list[str]:
    return sorted(parent.tree.config.labels_by_path.get(f"{parent.path}.{keys.V1_TEMPLATE}", {""}))


def template_key(parent: "YarnQueue", label: str, name: str) -> str:
    return parent.key(f"{keys.V1_TEMPLATE}.{keys.labelled(label, name)}")


def template_claim(parent: "YarnQueue", label: str) -> Claim:
    """Under an absolute parent, YARN turns the template's amounts into fractions of the parent's."""
    tree = parent.tree
    reading = tree.reading._replace(label=label)
    try:
        capacity = parse_capacity(tree.text(template_key(parent, label, "capacity")) or "0", reading)
        maximum = parse_maximum(tree.text(template_key(parent, label, "maximum-capacity")) or "100", reading)
    except BadValue:
        capacity, maximum = Capacity(0), Capacity(100)
    if not parent.is_absolute:
        return Claim(capacity.fraction, maximum.fraction, amounts=capacity.amounts)
    own, cluster = parent.claim(label), tree.whole_cluster
    most = tree.calculator.smaller(maximum.amounts or own.maximum_amounts, own.maximum_amounts, cluster)
    fraction = tree.calculator.ratio(capacity.amounts, own.amounts, cluster)
    return Claim(fraction, tree.calculator.ratio(most, own.maximum_amounts, cluster), amounts=capacity.amounts)


def template_fraction(parent: "YarnQueue", label: str) -> float:
    """Of the whole partition."""
    return scaled(parent.changing(template_claim, label).fraction, parent.allotment(label).fraction)


def labels_without_room(parent: "YarnQueue") -> frozenset[str]:
    full = set()
    for label in template_labels(parent):
        each, taken = template_fraction(parent, label), 0.0
        for child in parent.listed:
            if child.dynamic and label not in child.idle_on:
                taken = f32(taken + each)
        if not f32(f32(parent.allotment(label).fraction - taken) + TOLERANCE) >= each:
            full.add(label)
    return frozenset(full)


def granted(leaf: "YarnQueue", label: str, asked: Claim) -> Claim:
    """The template decides a leaf's fractions, whatever the leaf's own keys ask for."""
    parent = leaf.parent
    assert parent
    if label not in template_labels(parent):
        return asked._replace(fraction=0.0) if label in parent.partitions else asked
    template = parent.changing(template_claim, label)
    asked = asked._replace(fraction=template.fraction, maximum_fraction=template.maximum_fraction)
    return asked._replace(fraction=0.0, amounts=NOTHING) if label in leaf.idle_on else asked
