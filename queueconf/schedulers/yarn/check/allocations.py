"""Checks container sizes: the cluster's minimum and maximum allocation, each queue's maximum, and changes to those."""

from collections.abc import Iterator

from queueconf.core.resources.amounts import MEMORY, VCORES, format_amount
from queueconf.core.results.findings import Finding
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check.codes import make_finding, queue_finding
from queueconf.schedulers.yarn.resolve.config import NO_SITE
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree

MAXIMUM_ALLOCATION = "maximum-allocation"


def site_condition(resource: str, amount: int) -> str:
    return f"{keys.SITE_FILE} allows containers of {format_amount(resource, amount)}"


def check_cluster_range(tree: YarnTree) -> Iterator[Finding]:
    for resource, unit in ((MEMORY, "mb"), (VCORES, "vcores")):
        name = f"yarn.scheduler.minimum-allocation-{unit}"
        minimum = tree.settings.as_scheduler_sees(name)
        maximum = tree.settings.value(f"yarn.scheduler.maximum-allocation-{unit}")
        if 0 < minimum.value <= maximum.value:
            continue
        condition = ""
        if minimum.value > 0 and NO_SITE in maximum.assumed:
            condition = site_condition(resource, minimum.value)
        elif maximum.value > 0 and NO_SITE in minimum.assumed:
            condition = site_condition(resource, maximum.value)
        key = name if name in tree.config.raw else name.replace("minimum", "maximum")
        message = (
            f"The minimum allocation, {minimum.value} {unit}, must be above 0 and at most the maximum, {maximum.value}."
        )
        if condition:
            message += f" One of the two is Hadoop's default, assumed since no whole {keys.SITE_FILE} was given."
        yield make_finding(tree, "allocation-range", message, key=key, condition=condition)


def amounts_above_cluster(queue: YarnQueue, *, assumed: bool) -> Iterator[tuple[str, str, int]]:
    """Yields the property, resource and amount of each of the queue's own maximums that is above the cluster's.

    `assumed` picks which cluster maximums to compare with: those that are only assumed, or those that were supplied.
    """
    if queue.has_own(MAXIMUM_ALLOCATION):
        asked = [(MAXIMUM_ALLOCATION, resource, amount) for resource, amount in queue.get(MAXIMUM_ALLOCATION).items()]
    else:
        asked = [(name, part, queue.get(name)) for name, part in keys.ALLOCATION_PARTS.items() if queue.has_own(name)]
    for name, resource, amount in asked:
        maximum = queue.tree.cluster_maximum(resource)
        if amount > maximum.value and (NO_SITE in maximum.assumed) == assumed:
            yield name, resource, amount


def check_within_cluster(queue: YarnQueue) -> Iterator[Finding]:
    for name, resource, amount in amounts_above_cluster(queue, assumed=False):
        maximum = format_amount(resource, queue.tree.cluster_maximum(resource).value)
        message = f"{queue.path} allows containers of {format_amount(resource, amount)}, above the cluster's {maximum}."
        yield queue_finding(queue, "allocation-above-cluster", name, message)


def check_against_unknown_maximum(tree: YarnTree) -> Iterator[Finding]:
    """If the cluster's maximum was not supplied, states for each resource how large the queues need it to be."""
    if tree.config.site.whole:
        return
    largest: dict[str, tuple[int, YarnQueue, str]] = {}
    for queue in _one_queue_for_each_maximum(tree):
        for name, resource, amount in amounts_above_cluster(queue, assumed=True):
            if resource not in largest or amount > largest[resource][0]:
                largest[resource] = amount, queue, name
    for resource, (amount, queue, name) in largest.items():
        default = format_amount(resource, tree.cluster_maximum(resource).value)
        message = (
            f"{queue.path} allows containers of {format_amount(resource, amount)}. YARN refuses that unless "
            f"{keys.SITE_FILE} raises the cluster's maximum, which is {default} by default. Bring that file to be sure."
        )
        yield queue_finding(
            queue, "allocation-above-cluster", name, message, condition=site_condition(resource, amount)
        )


def _one_queue_for_each_maximum(tree: YarnTree) -> Iterator[YarnQueue]:
    """Yields the queues that may have a maximum allocation of their own, but only the first of those that are alike."""
    config, names = tree.config, (MAXIMUM_ALLOCATION, *keys.ALLOCATION_PARTS)
    first_paths: dict[tuple[str | None, ...], str] = {}
    for path in config.layout.in_order(set(map(config.layout.owner, config.index.allocation_keys))):
        first_paths.setdefault(tuple(config.raw.get(keys.queue_key(path, name)) for name in names), path)
    yield from filter(None, map(tree.find, first_paths.values()))
    # A template may give one to a plan queue's default child.
    yield from (child for queue in tree.switched_queues if queue.is_plan for child in queue.children)


class ShrinkDetector:
    """Finds leaves whose maximum allocation a refresh would lower. It skips the work where no such key changed."""

    def __init__(self, *trees: YarnTree) -> None:
        old, new = ({key: tree.text(key) for key in tree.config.index.allocation_keys} for tree in trees)
        self._has_same_keys = old == new

    def resource(self, old: YarnQueue, new: YarnQueue) -> str | None:
        """Returns a resource whose maximum shrinks or may shrink, or None.

        A cluster maximum that was not supplied counts as at least every queue's own.
        """
        has_same_ancestors = [queue.name for queue in old.lineage()] == [queue.name for queue in new.lineage()]
        if self._has_same_keys and has_same_ancestors and not old.dynamic:
            return None
        before, after = old.get(MAXIMUM_ALLOCATION), new.get(MAXIMUM_ALLOCATION)
        known = [name for name in before if not _is_unknown(new, name)]
        shrinking = [name for name in known if _is_unknown(old, name) or after[name] < before[name]]
        return min(shrinking, key=lambda name: _is_unknown(old, name), default=None)


def _is_unknown(queue: YarnQueue, resource: str) -> bool:
    """Whether the queue inherits the cluster's maximum, and that was not supplied."""
    return resource in keys.ALLOCATION_PART_FOR and NO_SITE in queue.value(keys.ALLOCATION_PART_FOR[resource]).assumed


def shrink_finding(leaf: YarnQueue, old: YarnQueue, resource: str) -> Finding:
    before, after = (format_amount(resource, queue.get(MAXIMUM_ALLOCATION)[resource]) for queue in (old, leaf))
    name = (
        MAXIMUM_ALLOCATION
        if leaf.has_own(MAXIMUM_ALLOCATION)
        else keys.ALLOCATION_PART_FOR.get(resource, MAXIMUM_ALLOCATION)
    )
    if _is_unknown(old, resource):
        message = (
            f"The largest container of {leaf.path} would shrink from the cluster's maximum to {after}, "
            "which a refresh refuses."
        )
        return queue_finding(
            leaf, "refresh-shrinks-allocation", name, message, unsure=f"no whole {keys.SITE_FILE} was given"
        )
    message = (
        f"The largest container of {leaf.path} would shrink from {before} to {after}. "
        "Remove the queue and add it again, or restart."
    )
    return queue_finding(leaf, "refresh-shrinks-allocation", name, message)
