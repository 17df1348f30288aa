"""Runs every check that a starting ResourceManager makes. YARN stops at its first error; this reports them all."""

from collections.abc import Iterator

from queueconf.core.results.findings import Finding
from queueconf.schedulers.yarn.check import allocations, caveats, cluster, monitors, placement, queues, siblings
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree

_SCHEDULER_CHECKS = (
    cluster.check_scheduler_wide_values,
    allocations.check_cluster_range,
    cluster.check_label_keys,
    cluster.check_workflow_priorities,
    placement.check_rule_classes,
    allocations.check_against_unknown_maximum,
    caveats.check_missing_input,
    caveats.check_assumed_resources,
    caveats.check_default_calculator,
    caveats.check_unmodelled_settings,
    caveats.check_unlisted_resources,
    caveats.check_core_site_keys,
)
_START_ONLY_CHECKS = (
    cluster.check_resource_types,
    cluster.check_sorting_policies,
    placement.check_rules,
    monitors.check_deletion_policy,
)


def scheduler_findings(tree: YarnTree) -> Iterator[Finding]:
    """Runs the checks that concern no single queue.

    A refresh repeats only some of them on the tree that it parses, and checks the rules on the merged tree.
    """
    for check in _SCHEDULER_CHECKS if tree.running else _SCHEDULER_CHECKS + _START_ONLY_CHECKS:
        yield from check(tree)


def queue_findings(queue: YarnQueue) -> Iterator[Finding]:
    yield from queues.check_queue(queue)
    yield from siblings.check_children(queue)
    yield from queues.check_plan_queue(queue)


def all_findings(tree: YarnTree) -> Iterator[Finding]:
    yield from scheduler_findings(tree)
    for queue in tree.walk():
        yield from queue_findings(queue)
