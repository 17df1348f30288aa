from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from queueconf.core.variables.layers import walk_leaves
from queueconf.integrations.salt.importing import ASSUMED
from queueconf.web.apps.clusters.models import Role
from queueconf.web.common.forms import post_data, render_form
from queueconf.web.common.locations import Location
from queueconf.web.pages.configure.variables import forms
from queueconf.web.pages.configure.variables.merged import merged_rows
from queueconf.web.pages.configure.variables.pillar_form import PillarForm
from queueconf.web.pages.workbench import saving
from queueconf.web.pages.workbench.forms import EditForm
from queueconf.web.pages.workbench.scope import Scope

PER_PAGE = 100


def variables(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at)
    here, spec = Location.from_request(request, "layer", "variable"), scope.content.spec
    rows = merged_rows(scope)
    opened = next((row for row in rows if row.name == here["variable"]), None)
    every: dict[str, EditForm] = {
        "new_form": forms.NewForm(saving.data_posted_to(request, "new")),
        "order_form": forms.OrderForm(saving.data_posted_to(request, "order")),
    }
    if spec.layer(here["layer"]) or (here["layer"] and saving.data_posted_to(request, "layer")):
        every["layer_form"] = forms.LayerForm(saving.data_posted_to(request, "layer"), here["layer"], spec)
    if opened and opened.winner and not isinstance(opened.winner.written, list):
        every["variable_form"] = forms.VariableForm(saving.data_posted_to(request, "variable"), opened.winner, spec)
    if request.method == "POST" and (saved := saving.submit(request, scope, "variables", here, every)):
        return saved

    before = scope.base.spec if scope.base else spec
    first_page = rows.index(opened) // PER_PAGE + 1 if opened else 1
    context = {
        "section": "variables",
        "visit": scope,
        "scope": scope,
        "here": here,
        "layers": [(x.name, len(list(walk_leaves(x.values))), before.layer(x.name) != x) for x in spec.layers],
        "faulty": [
            x for x in scope.content.tree.composition.variables.definitions if x.error and x.layer == here["layer"]
        ],
        "page": Paginator(rows, PER_PAGE).get_page(request.GET.get("page", first_page)),
        "opened": opened,
        **every,
    }
    return render_form(request, "configure/variables/variables.html", context)


def pillar(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at, Role.EDITOR)
    page = scope.page("variables")
    if request.method != "POST" and not scope.can_edit:
        return redirect(str(page))
    form = PillarForm(post_data(request), request.FILES, scope.content)
    is_saving = "save" in request.POST
    if is_saving and (saved := saving.submit(request, scope, "variables", page, {"form": form})):
        return saved
    context = {"section": "variables", "visit": scope, "scope": scope, "form": form}
    show = render if form.is_valid() and not is_saving else render_form
    return show(request, "configure/variables/pillar.html", context | {"variables_page": page, "assumed": ASSUMED})
