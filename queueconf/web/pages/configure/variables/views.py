"""Serves the Variables page, and the page that imports a Salt pillar tree."""

from http import HTTPStatus

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from queueconf.core.variables.layers import walk_leaves
from queueconf.integrations.salt.importing import ASSUMED
from queueconf.web.apps.clusters.models import Role
from queueconf.web.common.locations import Location
from queueconf.web.pages.configure.variables import forms
from queueconf.web.pages.configure.variables.merged import merged_rows
from queueconf.web.pages.configure.variables.pillar_form import PillarForm
from queueconf.web.pages.workbench import saving
from queueconf.web.pages.workbench.scope import Scope

PER_PAGE = 100


def variables(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at)
    here, spec = Location.from_request(request, "layer", "variable"), scope.content.spec
    rows = merged_rows(scope)
    open_row = next((row for row in rows if row.name == here["variable"]), None)
    page_forms = {"new_form": forms.NewLayerForm(scope), "order_form": forms.ReorderLayersForm(scope)}
    if spec.layer(here["layer"]) or (here["layer"] and scope.is_posted("layer")):
        page_forms["layer_form"] = forms.LayerForm(scope, here["layer"])
    if open_row and open_row.winner and not isinstance(open_row.winner.written, list):
        page_forms["variable_form"] = forms.VariableForm(scope, open_row.winner)
    if saved := saving.submit(scope, "variables", here, page_forms.values()):
        return saved

    old_spec, definitions = (scope.base or scope.content).spec, scope.content.tree.composition.variables.definitions
    default_page = rows.index(open_row) // PER_PAGE + 1 if open_row else 1
    context = {
        "here": here,
        "layers": [
            (layer.name, len(list(walk_leaves(layer.values))), old_spec.layer(layer.name) != layer)
            for layer in spec.layers
        ],
        "invalid_variables": [
            variable for variable in definitions if variable.error and variable.layer == here["layer"]
        ],
        "page": Paginator(rows, PER_PAGE).get_page(request.GET.get("page", default_page)),
        "open_row": open_row,
        **page_forms,
    }
    return scope.render("configure/variables/variables.html", context, section="variables")


def import_pillar(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at, Role.EDITOR)
    if request.method != "POST" and not scope.can_edit:
        return redirect(str(scope.page("variables")))
    form, is_saving = PillarForm(scope), "save" in request.POST
    if is_saving and (saved := saving.submit(scope, "variables", scope.page("variables"), [form])):
        return saved
    context = {"form": form, "pillar_assumptions": ASSUMED}
    status = HTTPStatus.OK if form.is_valid() and not is_saving else None
    return scope.render("configure/variables/pillar.html", context, section="variables", status=status)
