"""Runs every check. YARN stops at its first refusal; this reports them all."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from queueconf.core.findings import Finding, in_order
from queueconf.schedulers.yarn.check import cluster, placement, queues, refresh, siblings, unknowns
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.warn.everything import warnings

_AT_START_ONLY = (cluster.resource_types, cluster.sorting_policies)
_ON_READING = (
    cluster.scheduler_wide_values,
    cluster.allocation_range,
    cluster.label_keys,
    cluster.workflow_priorities,
    placement.rule_classes,
    unknowns.missing_includes,
    unknowns.beyond_the_model,
)


def _on_reading(tree: YarnTree) -> Iterator[Finding]:
    for check in _ON_READING:
        yield from check(tree)
    for queue in tree.walk():
        yield from queues.refusals(queue)
        yield from siblings.refusals(queue)


class CheckedTree(YarnTree):
    def findings(self) -> Sequence[Finding]:
        return self._findings

    @cached_property
    def _findings(self) -> list[Finding]:
        # A start knows no dynamic queue, and this tree may have some or be about to get them.
        fresh = YarnTree(self.spec)
        if self.running and self.parsed:
            found = [
                *_on_reading(self.parsed),
                *refresh.findings(self.running, self.parsed, self),
                *placement.rules(self),
            ]
        else:
            found = [
                *(each for check in _AT_START_ONLY for each in check(fresh)),
                *_on_reading(fresh),
                *placement.rules(fresh),
            ]
        return in_order([*found, *unknowns.live_queues_left_out(self), *warnings(fresh)], self.spec.waivers)
