"""A tree with its findings."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from queueconf.core.edits import SetValue
from queueconf.core.results.findings import Finding, Fix, Severity, waive_and_sort
from queueconf.core.results.verdicts import Verdict
from queueconf.core.text.words import format_list
from queueconf.core.variables.expressions import escape_jinja
from queueconf.schedulers.gridengine import keys
from queueconf.schedulers.gridengine.check import references, subordinates, texts, unknowns
from queueconf.schedulers.gridengine.check.fault import Fault
from queueconf.schedulers.gridengine.resolve.config import Config
from queueconf.schedulers.gridengine.resolve.declared import HOSTS, KINDS
from queueconf.schedulers.gridengine.resolve.tree import GridTree, undeclared_text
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
    unknowns.univa_attributes,
    unknowns.assumed_objects,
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


class CheckedGridTree(GridTree):
    def errors(self) -> Sequence[Finding]:
        return self._errors

    def findings(self) -> Sequence[Finding]:
        return self._findings

    def verdict(self) -> Verdict:
        return Verdict.from_findings(self._findings)

    def _undeclared(self) -> Iterator[Finding]:
        """One for each kind of object, since a cell names many."""
        for kind, names in self.undeclared.items():
            if kind == HOSTS:
                condition = f"qmaster can resolve {format_list(names)}"
            else:
                condition = f"the cell has the {KINDS[kind].noun}{'s' if len(names) > 1 else ''} {format_list(names)}"
            message, at = undeclared_text(kind, names), keys.setting(kind)
            fix = Fix(f"Declare {format_list(names)}", (SetValue(at=at, value=escape_jinja(" ".join(names))),))
            yield Finding("not-supplied", Severity.WARNING, message, key=kind, address=at, fix=fix, condition=condition)

    @cached_property
    def _errors(self) -> list[Finding]:
        return waive_and_sort([*self.composition.errors(), *self._run(_REFUSALS, Severity.ERROR)], ())

    @cached_property
    def _findings(self) -> list[Finding]:
        remarks = [*self.composition.warnings(), *self._run(_CONCERNS, Severity.WARNING), *self._undeclared()]
        return waive_and_sort([*self._errors, *remarks], self.config.spec.waivers)

    def _run(self, checks: Iterable[Check], severity: Severity) -> list[Finding]:
        return [self._located(fault, severity) for check in checks for fault in check(self.config)]

    def _located(self, fault: Fault, severity: Severity) -> Finding:
        finding = Finding(
            fault.code,
            severity,
            fault.message,
            fault.path,
            fix=fault.fix,
            preset=fault.preset,
            condition=fault.condition,
            prevents_verdict=fault.prevents_verdict,
        )
        if not (fault.path and fault.name):
            return finding
        address, key, file, line, recipe = self.chains.origin(fault.path, fault.name)
        return replace(finding, key=key, address=address, file=file, line=line, preset=recipe.preset)
