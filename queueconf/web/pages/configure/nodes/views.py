from http import HTTPStatus
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from queueconf.core.changes.readable_diff import describe_nodes
from queueconf.core.edits import SetNodes
from queueconf.core.protocols.editors import require_editor
from queueconf.core.text.inputs import InputError
from queueconf.web.apps.clusters.access import role_needed_for
from queueconf.web.common.forms import post_data
from queueconf.web.common.locations import parse_whole_number
from queueconf.web.common.refusals import refusal_on
from queueconf.web.pages.configure.nodes.effects import NodeEffects
from queueconf.web.pages.configure.nodes.forms import NodesFileForm, NodeTableForm
from queueconf.web.pages.workbench import saving
from queueconf.web.pages.workbench.scope import Scope

QUEUES_ON_A_PAGE = 50


def nodes(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at, role_needed_for(request))
    data = request.POST
    form = NodeTableForm(post_data(request), scope.content.spec.nodes, scope.scheduler.resource_types)
    if "preview" in data:
        return render(request, "configure/nodes/effects.html", _effects_context(request, scope, form))

    file_form, read = NodesFileForm(initial={"pasted": data.get("file-pasted", "")}), None
    if form.is_bound:
        with refusal_on(form):
            if "add" in data:
                form.add_row()
            elif "remove" in data:
                form.remove_row(parse_whole_number(data.get("remove", "")))
            # Saving must not drop a file that is waiting to be read.
            elif "read" in data or request.FILES or data.get("file-pasted", "").strip():
                file_form = NodesFileForm(data, request.FILES)
                if found := file_form.read(require_editor(scope.content.scheduler.editors.nodes)):
                    form.add_groups(found.groups, replace=data.get("read") == "replace")
                    file_form, read = NodesFileForm(), found
            elif data.get("seen") == scope.content.digest and (groups := form.groups()) is not None:
                change = saving.save(scope, [SetNodes(nodes=groups)], seen=data.get("seen", ""))
                return redirect("nodes", name, change.at)
        # The page comes back with the present digest, so the next save would not be refused.
        if not form.errors and data.get("seen") != scope.content.digest:
            now = "; ".join((describe_nodes(scope.content.spec) or "none").splitlines())
            form.add_error(
                None,
                "This was edited elsewhere after you loaded the page, so nothing was saved. "
                f"Your rows are still here, and saving them replaces the nodes, which now are: {now}.",
            )

    is_step = read or "add" in data or "remove" in data
    status = HTTPStatus.UNPROCESSABLE_ENTITY if form.errors or (form.is_bound and not is_step) else HTTPStatus.OK
    context = {"section": "nodes", "visit": scope, "form": form, "file_form": file_form, "read": read}
    return render(
        request, "configure/nodes/nodes.html", context | _effects_context(request, scope, form), status=status
    )


def _effects_context(request: HttpRequest, scope: Scope, form: NodeTableForm) -> dict[str, Any]:
    content, groups = scope.content, form.groups()
    context = {"scope": scope, "form": form, "unsaved": groups != form.stored}
    if groups is None:
        return context
    try:
        content.scheduler.prepare(content.spec, SetNodes(nodes=groups))
    except InputError as error:
        return context | {"refusal": error}
    effects = NodeEffects(content, (scope.base or content).spec.nodes, groups)
    page = Paginator(effects.guarantees, QUEUES_ON_A_PAGE).get_page(request.GET.get("page"))
    return context | {"effects": effects, "page": page}
