"""Previews the next queue that the scheduler would create under a parent."""

from collections.abc import Sequence

from queueconf.core.protocols.editors import require_editor
from queueconf.core.protocols.editors.templates import CreationPreview, TemplateParent
from queueconf.core.results.findings import Finding
from queueconf.core.results.traces import StepResult
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.common.locations import Location
from queueconf.web.pages.configure.queue_templates.scope import TemplatesScope
from queueconf.web.pages.workbench.badge import Badge
from queueconf.web.pages.workbench.value_table import ValueTable, queue_tiles, value_rows


def preview_context(scope: TemplatesScope, parent: TemplateParent, *, parent_first: bool) -> dict[str, object]:
    """`parent_first` shows a new parent rather than a new leaf, unless the URL chooses."""
    # Opening a value closes the template's open key, so that the page scrolls to the value.
    here = Location(scope.here.path, scope.here.state | {"key": ""})
    # The queues that can be previewed. Each has a label, a path, and the leaf whose creation brings it about.
    children = {"leaf": ("New leaf", parent.leaf, parent.leaf)}
    if parent.dynamic:
        children["above"] = ("Its dynamic parent", parent.path, parent.leaf)
    if parent.nested:
        nested_parent, nested_leaf = parent.nested
        children["parent"] = ("New parent", nested_parent, nested_leaf)
        children["nested"] = ("Leaf in the new parent", nested_leaf, nested_leaf)
    default_child = "parent" if parent_first and parent.nested else "leaf"
    child = here["child"] if here["child"] in children else default_child
    _, path, leaf = children[child]

    editor = require_editor(scope.scheduler.editors.templates)
    new = editor.preview(scope.content.spec, leaf)
    old = editor.preview(scope.base.spec, leaf) if scope.base and not _known_errors(scope.base) else None
    partition = here["partition"] if here["partition"] in new.tree.partitions else ""
    context: dict[str, object] = {
        "here": here,
        "children": [(name, label, name == child) for name, (label, _, _) in children.items()],
        "path": path,
        "creation": new,
        "badge": _badge(scope, new),
        "base_badge": _base_badge(scope, old, new) if old else None,
        "errors": _known_errors(scope.content),
        "partition": partition,
    }
    # The URL names another queue of the previewed tree when the user follows a formula to one of its inputs.
    if new.result is StepResult.CREATED and (queue := new.tree.find(here["queue"]) or new.tree.find(path)):
        before = old.tree.find(queue.path) if old and old.result is StepResult.CREATED else None
        rows = value_rows(scope, queue, before, in_spec=not queue.dynamic)
        table = ValueTable(scope, here, rows, compared=before is not None)
        context |= {"queue": queue, "tiles": queue_tiles(scope, queue, partition, before), "table": table}
    return context


def _badge(scope: TemplatesScope, creation: CreationPreview) -> Badge | None:
    """Says how good a creation is. The template adds a badge for one that is rejected or fatal."""
    if _known_errors(scope.content):
        return Badge("provisional", "amber")
    if creation.why_no_jobs:
        return Badge("✕ would run no job", "red")
    if creation.result is not StepResult.CREATED:
        return None
    if scope.content.checks_if_quick and scope.content.checks.verdict.accepts_unconditionally:
        return Badge("✓ would be created", "green")
    return Badge(f"would be created, if {scope.scheduler.title} starts")


def _base_badge(scope: TemplatesScope, old: CreationPreview, new: CreationPreview) -> Badge | None:
    if old.result != new.result:
        return Badge(f"on {scope.revision}: {old.result}", "amber")
    return Badge(f"on {scope.revision}: runs no job", "amber") if old.why_no_jobs and not new.why_no_jobs else None


def _known_errors(content: EvaluatedSpec) -> Sequence[Finding]:
    """Returns none for a large tree that is not checked yet."""
    return content.tree.errors() if content.checks_if_quick else ()
