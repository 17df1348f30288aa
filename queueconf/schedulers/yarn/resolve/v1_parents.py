"""Models how a v1 parent (Hadoop's ManagedParentQueue) hands out capacity to the leaves that it creates.

Each new leaf gets all that the leaf-queue-template asks for, or nothing.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.java import f32, hash_order, truncate
from queueconf.schedulers.yarn.resolve.config import VariableScope
from queueconf.schedulers.yarn.resolve.configured_shares import NO_RESOURCES, ConfiguredShare
from queueconf.schedulers.yarn.resolve.legacy_shares import fractions_at_parse, scale_fraction
from queueconf.schedulers.yarn.values.capacity import Capacity, Vector, parse_capacity, parse_maximum
from queueconf.schedulers.yarn.values.types import BadValue, ParseContext

if TYPE_CHECKING:
    from queueconf.schedulers.yarn.resolve.queue import YarnQueue


@dataclass
class CapacityLedger:
    """What a v1 parent has handed out, as fractions of each partition, and which leaves got nothing."""

    handed_out: dict[str, float] = field(default_factory=dict)
    # By leaf, the labels on which nothing was left for it.
    unfunded: dict[str, set[str]] = field(default_factory=dict)
    # A refresh takes everything back. These leaves got none of it again.
    zeroed: set[str] = field(default_factory=set)
    # The template's fraction of the default partition. YARN works it out only as it adds a leaf.
    last_template_fraction: float | None = None
    # By leaf and label, the guaranteed and the maximum fraction that it was created with.
    first_fractions: dict[tuple[str, str], tuple[float, float]] = field(default_factory=dict)


def tolerance(queue: "YarnQueue") -> float:
    return f32(queue.tree.release.v1_tolerance)


def template_labels(parent: "YarnQueue") -> list[str]:
    return sorted(parent.tree.config.index.labels_by_path.get(f"{parent.path}.{keys.V1_TEMPLATE}", {""}))


def template_key(parent: "YarnQueue", label: str, name: str) -> str:
    return parent.key(f"{keys.V1_TEMPLATE}.{keys.with_label(label, name)}")


def template_capacities(parent: "YarnQueue", label: str) -> tuple[Capacity, Capacity]:
    """Returns the template's capacity and maximum-capacity. The default stands in for one that does not parse."""
    tree = parent.tree
    context = tree.parse_context._replace(label=label, reads_amounts=tree.release.has_full_v1_leaves)

    def parsed(parse: Callable[[str, ParseContext], Capacity], name: str, default: str) -> Capacity:
        try:
            return parse(tree.text(template_key(parent, label, name)) or default, context)
        except BadValue:
            return parse(default, context)

    return parsed(parse_capacity, "capacity", "0"), parsed(parse_maximum, "maximum-capacity", "100")


def template_vectors(parent: "YarnQueue", label: str) -> tuple[Vector, Vector]:
    """Returns the template's two capacity vectors. YARN reads them without the ${variables} that files define."""
    config = parent.tree.config

    def vector(capacity: Capacity, name: str) -> Vector:
        raw = config.raw.get(template_key(parent, label, name), "")
        with suppress(BadValue):
            if "${" not in config.expand(raw, VariableScope.ENVIRONMENT):
                return capacity.vector
        return {}

    capacity, maximum = template_capacities(parent, label)
    return vector(capacity, "capacity"), vector(maximum, "maximum-capacity")


def template_share(parent: "YarnQueue", label: str) -> ConfiguredShare:
    """Returns what the template gives a leaf. Under an absolute parent, amounts become fractions of the parent's."""
    tree = parent.tree
    capacity, maximum = template_capacities(parent, label)
    if not (parent.is_absolute and tree.release.has_full_v1_leaves):
        return ConfiguredShare(capacity.fraction, maximum.fraction, amounts=capacity.amounts)
    own, cluster = parent.configured_share(label), tree.whole_cluster
    limit = tree.calculator.smaller(maximum.amounts or own.maximum_amounts, own.maximum_amounts, cluster)
    fraction = tree.calculator.ratio(capacity.amounts, own.amounts, cluster)
    return ConfiguredShare(
        fraction, tree.calculator.ratio(limit, own.maximum_amounts, cluster), amounts=capacity.amounts
    )


def template_fractions_at_parse(parent: "YarnQueue", label: str) -> tuple[float, float]:
    """Returns the template's guarantee and maximum, as fractions of the partition, when YARN reads the file."""
    configured, (fraction, maximum) = parent.cached(template_share, label), fractions_at_parse(parent, label)
    if parent.before_refresh and not parent.tree.release.has_full_v1_leaves:
        # The template is read before its parent is brought up to date.
        fraction, maximum = parent.before_refresh.effective_share(label)[:2]
    return scale_fraction(configured.fraction, fraction), scale_fraction(configured.maximum_fraction, maximum)


def template_fraction(parent: "YarnQueue", label: str) -> float:
    """Returns the fraction of the whole partition that the template guarantees a leaf."""
    if not parent.tree.release.has_full_v1_leaves:
        return template_fractions_at_parse(parent, label)[0]
    return scale_fraction(parent.cached(template_share, label).fraction, parent.effective_share(label).fraction)


def next_leaf_fraction(parent: "YarnQueue") -> float:
    """Returns the fraction that fail-on-exceeding-parent-capacity takes the next leaf to need."""
    if not parent.tree.release.has_full_v1_leaves:
        return template_fraction(parent, "")
    if parent.ledger.last_template_fraction is not None:
        return parent.ledger.last_template_fraction
    # The file is read before there are nodes, and a dominant share of no nodes is NaN.
    return math.nan if parent.is_absolute and parent.tree.calculator.dominant else 0.0


def grant_capacity(parent: "YarnQueue", name: str) -> None:
    """Gives a new leaf the template's capacity on each label, or notes that too little was left."""
    ledger = parent.ledger
    ledger.last_template_fraction = template_fraction(parent, "")
    for label in template_labels(parent):
        needed, taken = template_fraction(parent, label), ledger.handed_out.get(label, 0.0)
        if f32(f32(parent.effective_share(label).fraction - taken) + tolerance(parent)) >= needed:
            ledger.handed_out[label] = f32(taken + needed)
            maximum = parent.cached(template_share, label).maximum_fraction
            ledger.first_fractions[name, label] = (
                needed,
                scale_fraction(maximum, parent.effective_share(label).maximum_fraction),
            )
        else:
            ledger.unfunded.setdefault(name, set()).add(label)


def regrant_capacity(parent: "YarnQueue") -> None:
    """Hands the capacity out again after a refresh, to the leaves that have applications, until it runs out."""
    leaves = [child for child in parent.child_queues if child.is_v1_leaf]
    busy = [leaf.name for leaf in leaves if leaf.applications > leaf.held_back]
    parent.ledger.zeroed = {leaf.name for leaf in leaves}
    for label in template_labels(parent):
        needed = template_fractions_at_parse(parent, label)[0]
        room = f32(fractions_at_parse(parent, label)[0] + tolerance(parent))
        served = set(busy[: truncate(f32(room / needed))] if needed > 0 else ())
        parent.ledger.zeroed -= served
        for leaf in leaves:
            if leaf.name not in served:
                parent.ledger.unfunded.setdefault(leaf.name, set()).add(label)


def granted_share(leaf: "YarnQueue", label: str, asked: ConfiguredShare) -> ConfiguredShare:
    """Returns the share that a v1 leaf gets. The template decides it, whatever the leaf's own keys ask for."""
    parent = leaf.parent
    assert parent
    if leaf.sees_template_only:
        asked = asked._replace(amounts=NO_RESOURCES, maximum_amounts=NO_RESOURCES)
    if label not in template_labels(parent):
        return asked._replace(fraction=0.0) if label in parent.partitions else asked
    template = parent.cached(template_share, label)
    if label not in leaf.unfunded_labels:
        return asked._replace(fraction=template.fraction, maximum_fraction=template.maximum_fraction)
    if leaf.before_refresh is None:
        return asked._replace(fraction=0.0, maximum_fraction=template.maximum_fraction, amounts=NO_RESOURCES)
    if label:
        return asked._replace(fraction=0.0)
    # Zeroing a leaf writes each label's maximum into the default partition's, so the last one stays there.
    last = hash_order(sorted(parent.partitions))[-1]
    maximum = parent.cached(template_share, last).maximum_fraction if last in template_labels(parent) else 0.0
    return asked._replace(fraction=0.0, maximum_fraction=maximum)
