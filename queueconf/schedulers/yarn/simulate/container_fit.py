"""Finds why a container that YARN has accepted could never be allocated."""

from typing import NamedTuple

from queueconf.core.resources.amounts import MEMORY, VCORES, Resources
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check.queues import inaccessible_labels
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree

# While no nodes are given, a partition is taken to have at least this much.
SMALL_CLUSTER = Resources({MEMORY: 64 * 1024, VCORES: 16})
_MINIMUM_KEYS = {MEMORY: "yarn.scheduler.minimum-allocation-mb", VCORES: "yarn.scheduler.minimum-allocation-vcores"}


class ContainerObstacle(NamedTuple):
    # Why the container cannot start, as a clause, and the key to change.
    cause: str
    key: str
    # If the cause rests on something that was not supplied, a clause that says so, starting with a comma.
    condition: str = ""


def find_obstacle(leaf: YarnQueue, label: str, size: Resources, nodes: set[Resources]) -> ContainerObstacle | None:
    """Returns why the container can never start in the leaf, or None. `nodes` are the sizes of the label's nodes.

    It blames the highest queue that has no room, since the queues below it have no more.
    """
    tree, partition = leaf.tree, f"the label {label}" if label else "the default partition"
    if inaccessible_labels(leaf, label):
        return ContainerObstacle(f"{leaf.path} has no access to {partition}", leaf.deciding_key(keys.LABELS))
    if tree.spec.nodes and not nodes:
        cause = f"none of the given nodes has the label {label}" if label else "all the given nodes have labels"
        return ContainerObstacle(cause, "")
    if nodes and not any(tree.calculator.fits(size, node) for node in nodes):
        return ContainerObstacle(f"no node of {partition} has room for a container of {size}", "")
    if tree.calculator.fits(size, leaf.effective_share(label).maximum):
        return None
    for queue in reversed([*leaf.lineage()]):
        maximum = _known_maximum(queue, label)
        if maximum is None or tree.calculator.fits(size, maximum):
            continue
        if label not in queue.labels:
            return missing_label_obstacle(queue, label)
        key = queue.deciding_key(keys.with_label(label, "maximum-capacity"))
        if not maximum:
            return ContainerObstacle(f"{queue.path} may use none of {partition}", key)
        return ContainerObstacle(
            f"{queue.path} may use only {maximum} of {partition}, and the container needs {size}", key
        )
    return None


def _known_maximum(queue: YarnQueue, label: str) -> Resources | None:
    maximum = queue.effective_share(label).maximum
    if queue.tree.size_assumed and maximum:
        return queue.configured_share(label).maximum_amounts or None
    return maximum


def missing_label_obstacle(queue: YarnQueue, label: str) -> ContainerObstacle:
    cause = f"{queue.path} has no capacity key for the label {label}, so nothing in or below it may use those nodes"
    return ContainerObstacle(cause, queue.key(keys.with_label(label, "capacity")))


def fits_a_small_cluster(leaf: YarnQueue, label: str, size: Resources) -> bool:
    """Whether the container fits the leaf even on a small cluster, so that the unknown size does not matter."""
    own, fits = leaf.effective_share(label), leaf.tree.calculator.fits
    if any(queue.configured_share(label).maximum_amounts for queue in leaf.lineage()) or not own.maximum_fraction < 1:
        return fits(size, own.maximum)
    part = Resources({name: int(amount * max(own.maximum_fraction, 0)) for name, amount in SMALL_CLUSTER.items()})
    return fits(size, own.maximum) and fits(size, part)


def unknown_minimums(tree: YarnTree) -> list[str]:
    """Returns the resources that the calculator counts, and whose minimum allocation was not supplied."""
    counted = (MEMORY, VCORES) if tree.calculator.dominant else (MEMORY,)
    knows = tree.config.knows
    return [
        name
        for name in counted
        if not (knows(_MINIMUM_KEYS[name]) or knows(keys.resource_type_key(name, "minimum-allocation")))
    ]


def default_minimum_condition(tree: YarnTree) -> str:
    """Returns an "if" clause for a sentence that assumes the minimum allocation, or "" if that was supplied."""
    if not unknown_minimums(tree):
        return ""
    return f", if {keys.SITE_FILE} leaves the minimum allocation at Hadoop's default"
