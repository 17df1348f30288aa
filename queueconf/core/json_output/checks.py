"""Builds the JSON for a verdict and for findings."""

from collections.abc import Iterable

from queueconf.core.edits import Edit, SetValue, UnsetValue
from queueconf.core.json_output import schemas
from queueconf.core.json_output.simulations import trace_json
from queueconf.core.json_output.values import assumptions_json, verdict_fields
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.protocols.tree import Tree
from queueconf.core.results.findings import Finding
from queueconf.core.simulation.scenarios import ScenarioResult


def verdict_json(scheduler: Scheduler, tree: Tree, results: Iterable[ScenarioResult]) -> schemas.Verdict:
    return {
        **verdict_fields(tree.verdict()),
        "scenarios": [
            {
                "name": result.scenario.name,
                "holds": result.holds,
                "doubt": result.doubt or None,
                "placed": result.outcome.placed,
            }
            for result in results
        ],
        "assumptions": assumptions_json(tree.assumptions),
        "caveat": scheduler.accuracy_note or None,
    }


def finding_json(finding: Finding, scheduler: Scheduler) -> schemas.Finding:
    fix = finding.fix
    return {
        "code": finding.code,
        "severity": finding.severity,
        "queue": finding.queue or None,
        "key": finding.key or None,
        "message": finding.message,
        "file": finding.file or None,
        "line": finding.line,
        "preset": finding.preset or None,
        "layer": finding.layer or None,
        "scenario": finding.scenario or None,
        "trace": trace_json(finding.trace) or None,
        "waived": finding.waived or None,
        "condition": finding.condition or None,
        "fix": {"label": fix.label, "edits": [_edit_json(edit, scheduler) for edit in fix.edits]} if fix else None,
    }


def _edit_json(edit: Edit, scheduler: Scheduler) -> dict[str, object]:
    key = {"key": scheduler.key(edit.at)} if isinstance(edit, SetValue | UnsetValue) else {}
    unused = {"renamed_to"} if isinstance(edit, UnsetValue) and not edit.renamed_to else None
    return edit.model_dump(mode="json", exclude=unused) | key
