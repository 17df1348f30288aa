"""A resolved tree with its verdict and warnings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from queueconf.core.results.findings import Finding, Severity, in_order
from queueconf.core.results.verdicts import Verdict
from queueconf.core.spec.model import NodeGroup, Spec
from queueconf.schedulers.yarn import keys, resourcemanagers
from queueconf.schedulers.yarn.check import placement, refresh, start, unknowns
from queueconf.schedulers.yarn.resolve import managed
from queueconf.schedulers.yarn.resolve.table import Kind
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.warn.everything import warnings
from queueconf.schedulers.yarn.warn.restart import unlike_a_restart


class CheckedTree(YarnTree):
    _checked: list[Finding] | None = None

    def errors(self) -> Sequence[Finding]:
        return [each for each in in_order(self._check(), ()) if each.severity is Severity.ERROR]

    def verdict(self) -> Verdict:
        return Verdict.of(self._check())

    def findings(self) -> Sequence[Finding]:
        return self._findings

    def findings_without_advice(self) -> Sequence[Finding]:
        return in_order(self._of_this_run(), self.spec.waivers)

    def _at_start(self) -> YarnTree:
        """A start knows no dynamic queue, and this tree may have some. Once walked it is large, so it is not kept."""
        return YarnTree(self.config.at_start)

    def _check(self, started: YarnTree | None = None) -> list[Finding]:
        """What YARN would make of an expression that stays as it was written is of no use to anyone."""
        if self._checked is None:
            recipe, faults = self.composition.recipe, [*self.composition.errors(), *self.composition.doubts()]
            own = [replace(each, key=keys.key_of(each.address)) if each.address else each for each in faults]
            refusals = self._refusals(started)
            self._checked = own + [each for each in refusals if not (each.address and recipe(each.address).error)]
        return self._checked

    def _refusals(self, started: YarnTree | None) -> list[Finding]:
        if not (self.running and self.parsed):
            started = started or self._at_start()
            found = list(start.findings(started))
            return found if Verdict.of(found).refuses else [*found, *_on_becoming_active(started)]
        on_reading = list(start.findings(self.parsed))
        # YARN checks siblings again once it has merged them, in another order.
        reported = {(each.code, each.queue, each.unbalanced) for each in on_reading if each.unbalanced is not None}
        on_merging = refresh.refusals(self.running, self.parsed, self)
        return [
            *on_reading,
            *(each for each in on_merging if (each.code, each.queue, each.unbalanced) not in reported),
            *placement.rules(self),
            *unknowns.about_a_refresh(self.running, self),
        ]

    def _of_this_run(self, started: YarnTree | None = None) -> list[Finding]:
        remarks = unlike_a_restart(self) if self.running else unknowns.live_queues_left_out(self)
        return [*self._check(started), *remarks]

    @cached_property
    def _findings(self) -> list[Finding]:
        started = self._at_start()
        return in_order([*self._of_this_run(started), *warnings(started)], self.spec.waivers)


def after_refresh(before: YarnTree, new: Spec) -> CheckedTree:
    parsed = YarnTree(new, before)
    tree = CheckedTree(parsed.config, before, parsed)
    for queue in tree.walk():
        if queue.before and queue.kind is Kind.MANAGED:
            managed.hand_out_again(queue)
    tree.forget_shares()
    return tree


def failover_errors(loaded: Spec, present: Spec) -> Sequence[Finding]:
    """A standby that started with `loaded` becomes active by one refresh, before any node has registered."""
    unregistered = {"nodes": (NodeGroup(count=0, resources="memory-mb=1"),), "live": None}
    standby = YarnTree(loaded.model_copy(update=unregistered))
    return after_refresh(standby, present.model_copy(update=unregistered)).errors()


def _on_becoming_active(tree: YarnTree) -> Iterator[Finding]:
    """With HA every ResourceManager starts as a standby, so a file must also pass a refresh to itself."""
    if tree.get(resourcemanagers.HA) and refresh.may_refuse_unchanged(tree):
        for each in failover_errors(tree.spec, tree.spec):
            yield replace(each, message=f"With HA, becoming active takes a refresh, which would fail. {each.message}")
