"""Lists Grid Engine's checks, and turns the faults that they find into findings."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from queueconf.core.edits import SetValue
from queueconf.core.results.findings import Finding, Fix, Severity
from queueconf.core.text.words import format_list
from queueconf.core.variables.expressions import escape_jinja
from queueconf.schedulers.base.tree import Checks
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


def _undeclared(tree: GridTree) -> Iterator[Finding]:
    """One for each kind of object, since a cell names many."""
    for kind, names in tree.undeclared.items():
        if kind == HOSTS:
            condition = f"qmaster can resolve {format_list(names)}"
        else:
            condition = f"the cell has the {KINDS[kind].noun}{'s' if len(names) > 1 else ''} {format_list(names)}"
        message, at = undeclared_text(kind, names), keys.setting(kind)
        fix = Fix(f"Declare {format_list(names)}", (SetValue(at=at, value=escape_jinja(" ".join(names))),))
        yield Finding("not-supplied", Severity.WARNING, message, key=kind, address=at, fix=fix, condition=condition)


def _run(tree: GridTree, checks: Iterable[Check], severity: Severity) -> list[Finding]:
    return [_located(tree, fault, severity) for check in checks for fault in check(tree.config)]


def _located(tree: GridTree, fault: Fault, severity: Severity) -> Finding:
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
    address, key, file, line, recipe = tree.chains.origin(fault.path, fault.name)
    return replace(finding, key=key, address=address, file=file, line=line, preset=recipe.preset)


CHECKS = Checks(
    find_errors=lambda tree: _run(tree, _REFUSALS, Severity.ERROR),
    find_warnings=lambda tree: [*_run(tree, _CONCERNS, Severity.WARNING), *_undeclared(tree)],
)
