"""Checks a conversion of capacities to another mode: what prevents it, and which resources and limits it changes."""

import math
from collections.abc import Iterator, Sequence

from queueconf.core.protocols.editors.shares import Conversion, ConversionSideEffect
from queueconf.core.resources.amounts import MEMORY, Resources, format_amount
from queueconf.core.text.words import format_list
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check.codes import on_label
from queueconf.schedulers.yarn.editors.capacities.configured import (
    CapacityMode,
    child_capacities,
    modes_used,
    why_shares_unsure,
)
from queueconf.schedulers.yarn.resolve.property_row import QueueKind
from queueconf.schedulers.yarn.resolve.queue import YarnQueue

_RESOURCES = ("guaranteed-resources", "maximum-resources")
_LEAF_RESOURCES = ("am-resource-limit", "user-am-resource-limit")
_COUNTS = ("maximum-applications", "maximum-applications-per-user")


def format_paths(paths: Sequence[str]) -> str:
    return format_list(list(dict.fromkeys(paths)))


def child_labels(parent: YarnQueue) -> list[str]:
    return sorted({label for child in parent.child_queues if not child.dynamic for label in child.labels})


def find_obstacles(top: YarnQueue, target: CapacityMode) -> Conversion | None:
    """Returns a Conversion that holds only the obstacles, or None if there are none."""
    tree, found = top.tree, Conversion()
    static = [queue for queue in top.subtree() if not queue.dynamic]
    if target is CapacityMode.WEIGHT and not tree.release.has_weights:
        found.obstacles.append(f"Hadoop {tree.release.version} has no weights. They came with 3.4.")
    if tree.is_legacy and top.parent and len(static) > 1 and top.is_absolute != (target is CapacityMode.ABSOLUTE):
        found.needs_root = True
        found.obstacles.append(
            "In legacy queue mode, absolute amounts must run from root's children all the way down, "
            f"and {top.path} {'has them' if top.is_absolute else 'does not have them'}."
        )
    # The assumed size follows the amounts of root's children, so converting those would move it.
    has_amounts = not top.parent and any(
        child.amounts for label in child_labels(top) for child in child_capacities(top, label)
    )
    if tree.size_assumed and (target is CapacityMode.ABSOLUTE or has_amounts):
        found.needs_nodes = True
        found.obstacles.append("Converting to or from amounts needs the cluster's real size, which is only assumed.")
    elif target is CapacityMode.ABSOLUTE:
        empty = {label for queue in static for label in child_labels(queue) if _lacks_nodes(queue, label)}
        found.needs_nodes = bool(empty)
        found.obstacles += [
            f"There are no nodes{on_label(label)}, so its shares come to no amounts." for label in sorted(empty)
        ]
    if target is CapacityMode.ABSOLUTE:
        found.obstacles += _obstacles_to_amounts(static)
    found.obstacles += _unknown_capacities(static)
    return found if found.obstacles else None


def _lacks_nodes(parent: YarnQueue, label: str) -> bool:
    return not parent.tree.total(label) and any(child.number for child in child_capacities(parent, label))


def _obstacles_to_amounts(static: list[YarnQueue]) -> Iterator[str]:
    tree = static[0].tree
    if tree.is_legacy and (v2 := [queue.path for queue in static if queue.has_v2 and queue.kind is QueueKind.PARENT]):
        yield (
            f"v2 queue creation is on for {format_paths(v2)}. It needs weights, "
            "and legacy queue mode allows none beside or below absolute amounts."
        )
    if tree.release.has_full_v1_leaves:
        return
    version, others = tree.release.version, [queue for queue in static[1:] if not queue.is_absolute]
    if v1 := [queue.path for queue in others if queue.kind is QueueKind.MANAGED]:
        yield f"Hadoop {version} reads no amounts in a leaf-queue-template, which {format_paths(v1)} would need."
    zero = [
        queue.path for queue in others for label in queue.labels if not queue.effective_share(label).guaranteed[MEMORY]
    ]
    if zero and not tree.size_assumed:
        paths = format_paths(zero)
        yield f"Hadoop {version} does not count zero as an absolute amount, and that is what {paths} would have."


def _unknown_capacities(static: list[YarnQueue]) -> Iterator[str]:
    groups = [(queue, child_capacities(queue, label)) for queue in static for label in child_labels(queue)]
    if why := why_shares_unsure(static[0]):
        yield f"What these queues get is not known, since {why}."
    elif broken := [
        child.queue.path for _, capacities in groups for child in capacities if child.mode is CapacityMode.UNREADABLE
    ]:
        yield f"The capacity of {format_paths(broken)} cannot be read. Correct it first."
    elif static[0].tree.is_legacy and (
        mixed := [queue.path for queue, capacities in groups if len(modes_used(capacities)) > 1]
    ):
        yield (
            f"The children of {format_paths(mixed)} mix kinds that legacy queue mode cannot compare. "
            "Give them one kind."
        )


def measure_side_effects(before: YarnQueue, after: YarnQueue) -> list[ConversionSideEffect]:
    """Returns the values that differ, the largest relative change first."""
    found = []
    for old in before.subtree():
        if (new := after.tree.find(old.path)) is None:
            found.append(
                ConversionSideEffect(
                    old.path, _RESOURCES[0], str(old.get(_RESOURCES[0])), "cannot be created", "", None
                )
            )
            continue
        per_label = _RESOURCES + _LEAF_RESOURCES if old.is_leaf else _RESOURCES
        names = [keys.with_label(label, name) for label in old.labels for name in per_label]
        for name in [*names, *_COUNTS] if old.is_leaf else names:
            if old.get(name) != new.get(name):
                found.append(_describe_change(old.path, name, old.get(name), new.get(name)))
    return sorted(found, key=lambda change: -(change.size or math.inf))


def _describe_change(path: str, name: str, before: Resources | int, after: Resources | int) -> ConversionSideEffect:
    old, new = (side if isinstance(side, Resources) else Resources({"": side}) for side in (before, after))
    deltas = {
        resource: new[resource] - old[resource] for resource in sorted({*old, *new}) if new[resource] != old[resource]
    }
    words = (
        ("+" if delta > 0 else "−") + format_amount(resource, abs(delta)).strip() for resource, delta in deltas.items()
    )
    size = max(abs(delta / old[resource]) if old[resource] else math.inf for resource, delta in deltas.items())
    return ConversionSideEffect(
        path, name, str(before), str(after), ", ".join(words), size if size < math.inf else None
    )
