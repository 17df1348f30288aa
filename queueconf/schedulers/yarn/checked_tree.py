"""A resolved tree with its verdict and warnings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from queueconf.core.results.findings import Finding, Severity, waive_and_sort
from queueconf.core.results.verdicts import Verdict
from queueconf.core.spec.model import NodeGroup, Spec
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check import caveats, placement, refresh, startup
from queueconf.schedulers.yarn.resolve import resourcemanagers, v1_parents
from queueconf.schedulers.yarn.resolve.property_row import QueueKind
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.warn.all_warnings import find_warnings
from queueconf.schedulers.yarn.warn.refresh_differences import differences_from_restart


class CheckedYarnTree(YarnTree):
    _checked: list[Finding] | None = None

    def errors(self) -> Sequence[Finding]:
        return [each for each in waive_and_sort(self._check(), ()) if each.severity is Severity.ERROR]

    def verdict(self) -> Verdict:
        return Verdict.from_findings(self._check())

    def findings(self) -> Sequence[Finding]:
        return self._findings

    def findings_without_advice(self) -> Sequence[Finding]:
        return waive_and_sort(self._of_this_run(), self.spec.waivers)

    def _at_start(self) -> YarnTree:
        """A start knows no dynamic queue, and this tree may have some. Once walked it is large, so it is not kept."""
        return YarnTree(self.config.at_start)

    def _check(self, started: YarnTree | None = None) -> list[Finding]:
        """What YARN would make of an expression that stays as it was written is of no use to anyone."""
        if self._checked is None:
            recipe, faults = self.composition.recipe, [*self.composition.errors(), *self.composition.warnings()]
            own = [replace(each, key=keys.key_of(each.address)) if each.address else each for each in faults]
            refusals = self._refusals(started)
            self._checked = own + [each for each in refusals if not (each.address and recipe(each.address).error)]
        return self._checked

    def _refusals(self, started: YarnTree | None) -> list[Finding]:
        if not (self.running and self.parsed):
            started = started or self._at_start()
            found = list(startup.all_findings(started))
            return found if Verdict.from_findings(found).refuses else [*found, *_on_becoming_active(started)]
        on_reading = list(startup.all_findings(self.parsed))
        # YARN checks siblings again once it has merged them, in another order.
        reported = {(each.code, each.queue, each.unbalanced) for each in on_reading if each.unbalanced is not None}
        on_merging = refresh.check_refresh(self.running, self.parsed, self)
        return [
            *on_reading,
            *(each for each in on_merging if (each.code, each.queue, each.unbalanced) not in reported),
            *placement.check_rules(self),
            *caveats.refresh_caveats(self.running, self),
        ]

    def _of_this_run(self, started: YarnTree | None = None) -> list[Finding]:
        remarks = differences_from_restart(self) if self.running else caveats.check_live_queues(self)
        return [*self._check(started), *remarks]

    @cached_property
    def _findings(self) -> list[Finding]:
        started = self._at_start()
        return waive_and_sort([*self._of_this_run(started), *find_warnings(started)], self.spec.waivers)


def after_refresh(before_refresh: YarnTree, new: Spec) -> CheckedYarnTree:
    parsed = YarnTree(new, before_refresh)
    tree = CheckedYarnTree(parsed.config, before_refresh, parsed)
    for queue in tree.walk():
        if queue.before_refresh and queue.kind is QueueKind.MANAGED:
            v1_parents.regrant_capacity(queue)
    tree.invalidate_shares()
    return tree


def failover_errors(loaded: Spec, present: Spec) -> Sequence[Finding]:
    """A standby that started with `loaded` becomes active by one refresh, before any node has registered."""
    unregistered = {"nodes": (NodeGroup(count=0, resources="memory-mb=1"),), "live": None}
    standby = YarnTree(loaded.model_copy(update=unregistered))
    return after_refresh(standby, present.model_copy(update=unregistered)).errors()


def _on_becoming_active(tree: YarnTree) -> Iterator[Finding]:
    """With HA every ResourceManager starts as a standby, so a file must also pass a refresh to itself."""
    if tree.get(resourcemanagers.HA_ENABLED) and refresh.may_refuse_unchanged(tree):
        for each in failover_errors(tree.spec, tree.spec):
            yield replace(each, message=f"With HA, becoming active takes a refresh, which would fail. {each.message}")
