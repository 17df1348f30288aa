"""Runs every check. YARN stops at its first refusal; this reports them all."""

from collections.abc import Sequence
from functools import cached_property

from queueconf.core.findings import Finding, in_order
from queueconf.schedulers.yarn.check import cluster, placement, queues, siblings, unknowns
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.warn.everything import warnings

_FOR_THE_TREE = (
    cluster.scheduler_wide_values,
    cluster.allocation_range,
    cluster.resource_types,
    cluster.label_keys,
    cluster.workflow_priorities,
    cluster.sorting_policies,
    placement.rule_classes,
    placement.rules,
    unknowns.missing_includes,
    unknowns.beyond_the_model,
)
_FOR_EACH_QUEUE = (queues.refusals, siblings.refusals)


class CheckedTree(YarnTree):
    def findings(self) -> Sequence[Finding]:
        return self._findings

    @cached_property
    def _findings(self) -> list[Finding]:
        found = [each for check in _FOR_THE_TREE for each in check(self)]
        found += [each for queue in self.walk() for check in _FOR_EACH_QUEUE for each in check(queue)]
        return in_order([*found, *warnings(self)], self.spec.waivers)
