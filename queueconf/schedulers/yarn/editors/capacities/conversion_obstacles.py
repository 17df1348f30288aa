"""Why a subtree cannot be written in another style."""

from collections.abc import Iterator, Sequence

from queueconf.core.protocols.editors.shares import Conversion
from queueconf.core.resources.amounts import MEMORY
from queueconf.core.text.words import format_list
from queueconf.schedulers.yarn.check.codes import on_label
from queueconf.schedulers.yarn.editors.capacities.configured import (
    CapacityMode,
    child_capacities,
    modes_used,
    why_shares_unsure,
)
from queueconf.schedulers.yarn.resolve.property_row import QueueKind
from queueconf.schedulers.yarn.resolve.queue import YarnQueue


def list_paths(paths: Sequence[str]) -> str:
    return format_list(list(dict.fromkeys(paths)))


def child_labels(parent: YarnQueue) -> list[str]:
    return sorted({label for child in parent.child_queues if not child.dynamic for label in child.labels})


def find_obstacles(top: YarnQueue, target: CapacityMode) -> Conversion | None:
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
        each.amounts for label in child_labels(top) for each in child_capacities(top, label)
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
        found.obstacles += _against_amounts(static)
    found.obstacles += _unclear(static)
    return found if found.obstacles else None


def _lacks_nodes(parent: YarnQueue, label: str) -> bool:
    return not parent.tree.total(label) and any(each.number for each in child_capacities(parent, label))


def _against_amounts(static: list[YarnQueue]) -> Iterator[str]:
    tree = static[0].tree
    if tree.is_legacy and (v2 := [queue.path for queue in static if queue.has_v2 and queue.kind is QueueKind.PARENT]):
        yield (
            f"v2 queue creation is on for {list_paths(v2)}. It needs weights, "
            "and legacy queue mode allows none beside or below absolute amounts."
        )
    if tree.release.has_full_v1_leaves:
        return
    version, others = tree.release.version, [queue for queue in static[1:] if not queue.is_absolute]
    if v1 := [queue.path for queue in others if queue.kind is QueueKind.MANAGED]:
        yield f"Hadoop {version} reads no amounts in a leaf-queue-template, which {list_paths(v1)} would need."
    zero = [
        queue.path for queue in others for label in queue.labels if not queue.effective_share(label).guaranteed[MEMORY]
    ]
    if zero and not tree.size_assumed:
        yield f"Hadoop {version} does not count zero as an absolute amount, and that is what {list_paths(zero)} would have."


def _unclear(static: list[YarnQueue]) -> Iterator[str]:
    groups = [(queue, child_capacities(queue, label)) for queue in static for label in child_labels(queue)]
    if why := why_shares_unsure(static[0]):
        yield f"What these queues get is not known, since {why}."
    elif broken := [each.queue.path for _, asks in groups for each in asks if each.form is CapacityMode.UNREADABLE]:
        yield f"The capacity of {list_paths(broken)} cannot be read. Correct it first."
    elif static[0].tree.is_legacy and (mixed := [queue.path for queue, asks in groups if len(modes_used(asks)) > 1]):
        yield f"The children of {list_paths(mixed)} mix kinds that legacy queue mode cannot compare. Give them one kind."
