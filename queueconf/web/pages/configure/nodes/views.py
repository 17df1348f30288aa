"""Serves the Nodes page. Adding a row, removing one and reading a file change only the form; Save stores it."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from queueconf.core.changes.readable_diff import describe_nodes
from queueconf.core.edits import SetNodes
from queueconf.core.protocols.editors import require_editor
from queueconf.core.text.inputs import InputError
from queueconf.web.common.forms import post_data
from queueconf.web.common.locations import parse_whole_number, requested_page
from queueconf.web.common.refusals import refusal_on
from queueconf.web.pages.configure.nodes.effects import NodeEffects
from queueconf.web.pages.configure.nodes.forms import NodesFileForm, NodeTableForm
from queueconf.web.pages.workbench import saving
from queueconf.web.pages.workbench.scope import Scope


def nodes(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope.for_form_page(request, name, at)
    data = request.POST
    form = NodeTableForm(post_data(request), scope.content.spec.nodes, scope.scheduler.resources.types)
    if "preview" in data:
        return scope.render("configure/nodes/effects.html", _effects_context(scope, form), status=HTTPStatus.OK)
    file_form, imported = NodesFileForm(initial={"pasted": data.get("file-pasted", "")}), None
    if form.is_bound:
        with refusal_on(form):
            if "add" in data:
                form.add_row()
            elif "remove" in data:
                form.remove_row(parse_whole_number(data.get("remove", "")))
            # Saving must not drop a file that is waiting to be read.
            elif "read" in data or request.FILES or data.get("file-pasted", "").strip():
                file_form = NodesFileForm(data, request.FILES)
                if found := file_form.read(require_editor(scope.scheduler.editors.nodes)):
                    form.add_groups(found.groups, replace=data.get("read") == "replace")
                    file_form, imported = NodesFileForm(), found
            elif data.get("seen") == scope.content.digest and (groups := form.groups()) is not None:
                return redirect("nodes", name, saving.save(scope, [SetNodes(nodes=groups)]).at)
        # The page comes back with the present digest, so this is the only chance to tell of another tab's edit.
        if not form.errors and data.get("seen") != scope.content.digest:
            stored = "; ".join((describe_nodes(scope.content.spec) or "none").splitlines())
            form.add_error(
                None,
                "This was edited elsewhere after you loaded the page, so nothing was saved. "
                f"Your rows are still here, and saving them replaces the nodes, which now are: {stored}.",
            )
    changed_rows = (imported or "add" in data or "remove" in data) and not form.errors
    context = {"file_form": file_form, "imported": imported, **_effects_context(scope, form)}
    status = HTTPStatus.OK if changed_rows else None
    return scope.render("configure/nodes/nodes.html", context, section="nodes", status=status)


def _effects_context(scope: Scope, form: NodeTableForm) -> dict[str, object]:
    """Previews the rows on screen, unless one has a mistake or the scheduler refuses them."""
    content, groups = scope.content, form.groups()
    context = {"form": form, "is_unsaved": groups != form.stored}
    if groups is None:
        return context
    try:
        content.scheduler.prepare(content.spec, SetNodes(nodes=groups))
    except InputError as error:
        return context | {"refusal": error}
    effects = NodeEffects(content, (scope.base or content).spec.nodes, groups)
    page = requested_page(scope.request, effects.guarantees(), per_page=50)
    return context | {
        "effects": effects,
        "page": page,
        "nouns": [kind.noun for kind in scope.scheduler.resources.types],
    }
