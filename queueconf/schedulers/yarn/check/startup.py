"""Runs every check that a starting ResourceManager makes. YARN stops at its first error; this reports them all."""

from collections.abc import Iterator

from queueconf.core.results.findings import Finding
from queueconf.schedulers.yarn.check import allocations, caveats, cluster, monitors, placement, queues, siblings
from queueconf.schedulers.yarn.check.codes import with_current_lines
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


def all_findings(started: YarnTree) -> Iterator[Finding]:
    yield from scheduler_findings(started)
    yield from with_current_lines(started, (finding for _, finding in started.for_each_queue(_findings_with_path)))


def paths_with_findings(started: YarnTree) -> list[str]:
    """Returns the queues whose checks find anything, which need not be those that the findings are about."""
    return [path for path, _ in started.for_each_queue(_findings_with_path)]


def _findings_with_path(queue: YarnQueue) -> Iterator[tuple[str, Finding]]:
    return ((queue.path, finding) for finding in queue_findings(queue))
