"""A resolved tree with its verdict and warnings."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from queueconf.core.findings import Finding, Severity, in_order
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check import placement, refresh, start, unknowns
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.warn.everything import warnings
from queueconf.schedulers.yarn.warn.restart import unlike_a_restart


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
        """What YARN would make of an expression that stays as it was written is of no use to anyone."""
        composition = self.composition
        own = [replace(each, key=keys.key_of(each.address)) if each.address else each for each in composition.errors()]
        return own + [
            each for each in self._refusals() if not (each.address and composition.recipe(each.address).error)
        ]

    def _refusals(self) -> list[Finding]:
        if not (self.running and self.parsed):
            return list(start.findings(self._at_start))
        return [
            *start.findings(self.parsed),
            *refresh.refusals(self.running, self.parsed, self),
            *placement.rules(self),
        ]

    @cached_property
    def _findings(self) -> list[Finding]:
        found = [*self._checked, *unknowns.live_queues_left_out(self)]
        if self.running:
            found += [*unknowns.twins(self.running), *unlike_a_restart(self.running, self)]
        return in_order([*found, *warnings(self._at_start)], self.spec.waivers)
