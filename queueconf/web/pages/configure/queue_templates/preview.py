"""The queue that would be created under a parent."""

from collections.abc import Sequence

from queueconf.core.protocols.editors import require_editor
from queueconf.core.protocols.editors.templates import TemplateParent
from queueconf.core.results.findings import Finding
from queueconf.core.results.traces import StepResult
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.common.locations import Location
from queueconf.web.pages.configure.queue_templates.scope import TemplatesScope
from queueconf.web.pages.workbench.tiles import queue_tiles
from queueconf.web.pages.workbench.value_table import ValueTable, value_rows


def preview_context(scope: TemplatesScope, parent: TemplateParent, *, parent_first: bool) -> dict[str, object]:
    # Only one thing is open at a time, so that the page scrolls to it.
    here = Location(scope.here.path, scope.here.state | {"key": ""})
    # Each child that can be looked at, with its path and the leaf whose creation brings it about.
    children = {"leaf": ("New leaf", parent.leaf, parent.leaf)}
    if parent.dynamic:
        children["above"] = ("Its dynamic parent", parent.path, parent.leaf)
    if parent.nested:
        children["parent"] = ("New parent", *parent.nested)
        children["nested"] = ("Leaf in the new parent", parent.nested[1], parent.nested[1])
    child = here["child"] if here["child"] in children else "parent" if parent_first and parent.nested else "leaf"
    _, path, leaf = children[child]

    editor = require_editor(scope.content.scheduler.editors.templates)
    now = editor.preview(scope.content.spec, leaf)
    old = editor.preview(scope.base.spec, leaf) if scope.base and not _errors(scope.base) else None
    partition = here["partition"] if here["partition"] in now.tree.partitions else ""
    context: dict[str, object] = {
        "children": [
            (label, here.with_query(child=name, queue=""), name == child) for name, (label, *_) in children.items()
        ],
        "path": path,
        "now": now,
        "old": old,
        "errors": _errors(scope.content),
        "surely_starts": bool(scope.content.checks_if_quick and scope.content.checks.verdict.accepts_unconditionally),
        "partition": partition,
        "here": here,
    }
    # A formula's inputs lead to other queues of the same tree.
    if now.result is StepResult.CREATED and (queue := now.tree.find(here["queue"]) or now.tree.find(path)):
        before = old.tree.find(queue.path) if old and old.result is StepResult.CREATED else None
        rows = value_rows(scope, queue, before, authored=not queue.dynamic)
        table = ValueTable(scope, here, rows, compared=before is not None)
        context |= {"queue": queue, "tiles": queue_tiles(scope, queue, partition, before), "table": table}
    return context


def _errors(content: EvaluatedSpec) -> Sequence[Finding] | None:
    """None for a large tree that is yet to be checked."""
    return content.tree.errors() if content.checks_if_quick else None
