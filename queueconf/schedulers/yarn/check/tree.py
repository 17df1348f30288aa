"""Runs every check. YARN stops at its first refusal; this reports them all."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from queueconf.core.findings import Finding, Severity, in_order
from queueconf.schedulers.yarn.check import cluster, placement, queues, refresh, siblings, unknowns
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.warn.everything import warnings
from queueconf.schedulers.yarn.warn.restart import unlike_a_restart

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
    def errors(self) -> Sequence[Finding]:
        return [each for each in in_order(self._checked, ()) if each.severity is Severity.ERROR]

    def findings(self) -> Sequence[Finding]:
        return self._findings

    @cached_property
    def _at_start(self) -> YarnTree:
        """A start knows no dynamic queue, and this tree may have some or be about to get them."""
        return YarnTree(self.spec)

    @cached_property
    def _checked(self) -> list[Finding]:
        if self.running and self.parsed:
            return [
                *_on_reading(self.parsed),
                *refresh.refusals(self.running, self.parsed, self),
                *placement.rules(self),
            ]
        tree = self._at_start
        return [*(each for check in _AT_START_ONLY for each in check(tree)), *_on_reading(tree), *placement.rules(tree)]

    @cached_property
    def _findings(self) -> list[Finding]:
        found = [*self._checked, *unknowns.live_queues_left_out(self)]
        if self.running:
            found += unlike_a_restart(self.running, self)
        return in_order([*found, *warnings(self._at_start)], self.spec.waivers)
