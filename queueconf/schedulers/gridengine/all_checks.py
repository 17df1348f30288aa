"""Lists Grid Engine's checks for errors and warnings, in order, and turns what they yield into findings."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from queueconf.core.edits import SetValue
from queueconf.core.results.findings import Finding, Fix, Severity
from queueconf.core.text.words import format_list
from queueconf.core.variables.expressions import escape_jinja
from queueconf.schedulers.base.tree import Checks
from queueconf.schedulers.gridengine import keys
from queueconf.schedulers.gridengine.check import references, texts
from queueconf.schedulers.gridengine.check.fixes import PartialFinding
from queueconf.schedulers.gridengine.resolve.config import CellConfig
from queueconf.schedulers.gridengine.resolve.declared import HOSTS, OBJECT_KINDS
from queueconf.schedulers.gridengine.resolve.tree import GridTree, undeclared_text
from queueconf.schedulers.gridengine.warn import assumptions, hosts, values

Check = Callable[[CellConfig], Iterable[PartialFinding]]

_ERROR_CHECKS: list[Check] = [
    texts.bad_names,
    texts.bad_attributes,
    texts.bad_values,
    references.bad_hostlists,
    references.group_cycles,
    references.unknown_override_groups,
    references.unknown_objects,
    references.bad_complex_values,
    references.bad_subordinates,
    references.slot_wise_loops,
]
_WARNING_CHECKS: list[Check] = [
    assumptions.univa_attributes,
    assumptions.assumed_objects,
    hosts.ambiguous_values,
    hosts.empty_queues,
    hosts.idle_overrides,
    hosts.hidden_overrides,
    hosts.two_spellings,
    hosts.awkward_names,
    values.soft_above_hard,
    values.allowed_and_barred,
    values.mutual_suspension,
    values.suspicious_values,
    values.unknown_preset_keys,
]


def _undeclared_warnings(tree: GridTree) -> Iterator[Finding]:
    """Yields one warning for each kind of object that is not declared, since a cell names many objects."""
    for kind, names in tree.undeclared.items():
        noun = OBJECT_KINDS[kind].noun + ("s" if len(names) > 1 else "")
        clause = "qmaster can resolve" if kind == HOSTS else f"the cell has the {noun}"
        condition = f"{clause} {format_list(names)}"
        message, at = undeclared_text(kind, names), keys.setting_address(kind)
        fix = Fix(f"Declare {format_list(names)}", (SetValue(at=at, value=escape_jinja(" ".join(names))),))
        yield Finding("not-supplied", Severity.WARNING, message, key=kind, address=at, fix=fix, condition=condition)


def _run(tree: GridTree, checks: Iterable[Check], severity: Severity) -> list[Finding]:
    return [_to_finding(tree, partial, severity) for check in checks for partial in check(tree.config)]


def _to_finding(tree: GridTree, partial: PartialFinding, severity: Severity) -> Finding:
    finding = Finding(
        partial.code,
        severity,
        partial.message,
        partial.path,
        fix=partial.fix,
        preset=partial.preset,
        condition=partial.condition,
        prevents_verdict=partial.prevents_verdict,
    )
    if not (partial.path and partial.name):
        return finding
    address, key, file, line, recipe = tree.provenance.origin(partial.path, partial.name)
    return replace(finding, key=key, address=address, file=file, line=line, preset=recipe.preset)


CHECKS = Checks(
    find_errors=lambda tree: _run(tree, _ERROR_CHECKS, Severity.ERROR),
    find_warnings=lambda tree: [*_run(tree, _WARNING_CHECKS, Severity.WARNING), *_undeclared_warnings(tree)],
)
