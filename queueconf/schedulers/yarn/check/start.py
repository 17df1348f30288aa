"""Every check that a start makes. YARN stops at its first refusal; these report them all."""

from collections.abc import Iterator

from queueconf.core.results.findings import Finding
from queueconf.schedulers.yarn.check import (
    allocations,
    cluster,
    monitors,
    placement,
    queues,
    reservations,
    siblings,
    unknowns,
)
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree

_FOR_THE_FILE = (
    cluster.scheduler_wide_values,
    allocations.cluster_range,
    cluster.label_keys,
    cluster.workflow_priorities,
    placement.rule_classes,
    allocations.needed_of_the_site,
    unknowns.missing_input,
    unknowns.assumed_resources,
    unknowns.default_calculator,
    unknowns.beyond_the_model,
    unknowns.unlisted_resources,
    unknowns.core_site_keys,
)
_NOT_ON_REFRESH = (cluster.resource_types, cluster.sorting_policies, placement.rules, monitors.deletion_policy)


def of_the_whole(tree: YarnTree) -> Iterator[Finding]:
    """A refresh repeats only some of them on the tree that it parses, and judges the rules on the merged one."""
    for check in _FOR_THE_FILE + (() if tree.running else _NOT_ON_REFRESH):
        yield from check(tree)


def of_queue(queue: YarnQueue) -> Iterator[Finding]:
    yield from queues.refusals(queue)
    yield from siblings.refusals(queue)
    yield from reservations.plan_values(queue)


def findings(tree: YarnTree) -> Iterator[Finding]:
    yield from of_the_whole(tree)
    for queue in tree.walk():
        yield from of_queue(queue)
