"""A tree with its findings."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from queueconf.core.findings import Finding, Severity, in_order
from queueconf.core.verdicts import Verdict
from queueconf.schedulers.gridengine.check import references, subordinates, texts
from queueconf.schedulers.gridengine.check.fault import Fault
from queueconf.schedulers.gridengine.resolve.config import Config
from queueconf.schedulers.gridengine.resolve.tree import GridTree
from queueconf.schedulers.gridengine.warn import hosts, instances, values

Check = Callable[[Config], Iterable[Fault]]

_REFUSALS: list[Check] = [
    texts.names,
    texts.attributes,
    texts.values,
    references.hostlists,
    references.cycles,
    references.overridden_groups,
    references.objects,
    references.complex_values,
    subordinates.named_queues,
    subordinates.slot_wise_loops,
]
_CONCERNS: list[Check] = [
    hosts.ambiguity,
    hosts.empty_queues,
    hosts.idle_overrides,
    hosts.hidden_overrides,
    hosts.two_spellings,
    hosts.awkward_names,
    instances.limits,
    instances.access,
    instances.mutual_suspension,
    values.each_value,
    values.unlisted_presets,
]


class CheckedTree(GridTree):
    def errors(self) -> Sequence[Finding]:
        return self._errors

    def findings(self) -> Sequence[Finding]:
        return self._findings

    def verdict(self) -> Verdict:
        return Verdict.of(self._findings)

    @cached_property
    def _errors(self) -> list[Finding]:
        return in_order([*self.composition.errors(), *self._run(_REFUSALS, Severity.ERROR)], ())

    @cached_property
    def _findings(self) -> list[Finding]:
        return in_order([*self._errors, *self._run(_CONCERNS, Severity.WARNING)], self.config.spec.waivers)

    def _run(self, checks: Iterable[Check], severity: Severity) -> list[Finding]:
        return [self._located(fault, severity) for check in checks for fault in check(self.config)]

    def _located(self, fault: Fault, severity: Severity) -> Finding:
        if not (fault.path and fault.name):
            return Finding(fault.code, severity, fault.message, fault.path, fix=fault.fix, preset=fault.preset)
        address, key, file, line, recipe = self.chains.origin(fault.path, fault.name)
        return Finding(
            fault.code, severity, fault.message, fault.path, key, address, file, line, fault.fix, preset=recipe.preset
        )
