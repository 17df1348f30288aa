from itertools import islice
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from queueconf.core.protocols.editors.templates import Template, TemplateParent
from queueconf.core.text.inputs import InputError
from queueconf.web.common.forms import render_form
from queueconf.web.pages.configure.queue_templates.forms import CreationModeForm, RemoveForm
from queueconf.web.pages.configure.queue_templates.keys import key_rows
from queueconf.web.pages.configure.queue_templates.lists import PER_PAGE, describe_change, paginate, side_lists
from queueconf.web.pages.configure.queue_templates.preview import preview_context
from queueconf.web.pages.configure.queue_templates.scope import TemplatesScope
from queueconf.web.pages.workbench import saving
from queueconf.web.pages.workbench.forms import EditForm, ValueForm

Context = dict[str, Any]
# Few, so that the preview below them stays in sight.
REACHED_PER_PAGE = 5


def templates(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = TemplatesScope(request, name, at)
    here = scope.here
    context: Context = {"section": "templates", "visit": scope, "scope": scope, "here": here}
    template = parent = None
    try:
        if here["kind"] and (here["on"] or not here["new"]):
            template = scope.catalogue.template(here["kind"], here["on"])
    except InputError as error:
        context["path_error"] = str(error)
    is_adding = bool(here["new"] or "path_error" in context)
    try:
        if not is_adding and (path := here["parent"] or _first_parent(scope, template)):
            parent = scope.catalogue.parent(path)
    except InputError as error:
        context["parent_error"] = str(error)
    context |= {"template": template, "parent": parent}

    if request.headers.get("HX-Target") == "template-lists":
        context |= side_lists(scope, template, parent.path if parent else "")
        return render(request, "configure/queue_templates/lists.html#lists", context)
    if is_adding:
        context |= _add_template_context(scope)
    elif template:
        context |= _template_context(request, scope, template, parent)
    elif parent:
        # Saving must return to this parent, even if it is no longer the first.
        here.state["parent"] = parent.path
        context |= _parent_context(request, scope, parent)
    if row := next((each.row for each in context.get("keys", ()) if each.row.is_open), None):
        context["value_form"] = form = ValueForm(
            saving.data_posted_to(request, "value"), row, scope, parent.path if parent else None
        )
        form.fields["text"].widget.attrs["autofocus"] = row.authored is None and not row.edited
    forms = {name: form for name, form in context.items() if isinstance(form, EditForm)}
    if request.method == "POST" and (saved := saving.submit(request, scope, "templates", here, forms)):
        return saved

    if parent and parent.mode and request.headers.get("HX-Target") != "template-findings":
        context["preview"] = preview_context(scope, parent, parent_first=bool(template and template.kind.for_parents))
    context |= side_lists(scope, template, parent.path if parent else "")
    return render_form(request, "configure/queue_templates/templates.html", context)


def _first_parent(scope: TemplatesScope, template: Template | None) -> str:
    creating = (path for path, mode in scope.catalogue.mode_by_path.items() if mode)
    return next(iter(template.reaches) if template else creating, "")


def _add_template_context(scope: TemplatesScope) -> Context:
    catalogue, here = scope.catalogue, scope.here
    modes = set(catalogue.mode_by_path.values())
    likeliest = min(catalogue.kinds, key=lambda each: (each.name != here["kind"], each.mode not in modes))
    suggestions = list(islice(catalogue.suggestions(likeliest.name, here["on"]), PER_PAGE))
    return {"is_adding": True, "kind": likeliest, "suggestions": suggestions}


def _template_context(
    request: HttpRequest, scope: TemplatesScope, template: Template, parent: TemplateParent | None
) -> Context:
    old, settable_keys = scope.old_templates.get(template.identity), scope.catalogue.settable_keys(template)
    addresses = {key.address for key in template.keys}
    problems = scope.problems if "check" in request.GET else scope.problems_if_quick
    now, then = set(template.reaches), set(old.reaches if old else template.reaches)
    reached = [(path, "" if path in then else "gained") for path in template.reaches]
    reached += [(path, "lost") for path in sorted(then - now)]
    reached.sort(key=lambda each: not each[1])
    selected = next((index for index, (path, _) in enumerate(reached) if parent and path == parent.path), 0)
    return {
        "change": describe_change(scope, template),
        "keys": key_rows(scope, template.keys, old.keys if old else (), settable_keys),
        "offered": [key.field for key in settable_keys if key.origin is None],
        "reached": paginate(scope.here, "reached", reached, selected, REACHED_PER_PAGE),
        "findings": problems and [each for each in problems.unwaived if each.finding.address in addresses],
        "remove_form": RemoveForm(saving.data_posted_to(request, "remove"), template, scope.content),
    }


def _parent_context(request: HttpRequest, scope: TemplatesScope, parent: TemplateParent) -> Context:
    was = scope.base_catalogue.mode_by_path.get(parent.path, "")
    old = scope.base_catalogue.parent(parent.path).limits if was and was == parent.mode else parent.limits
    problems = scope.problems if "check" in request.GET else scope.problems_if_quick
    context: Context = {
        "was": was,
        "likeliest": next((each for each in scope.catalogue.kinds if each.mode == parent.mode), None),
        "keys": key_rows(scope, parent.limits, old, ()),
        "findings": problems and [each for each in problems.unwaived if each.finding.queue == parent.path],
    }
    if not parent.dynamic:
        context["switch_form"] = CreationModeForm(saving.data_posted_to(request, "switch"), scope.catalogue, parent)
    return context
