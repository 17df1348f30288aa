"""Serves the Templates page. Its detail pane shows a template, a parent, or the form that adds a template."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from django.http import HttpRequest, HttpResponse

from queueconf.core.protocols.editors.templates import Template, TemplateKey, TemplateParent
from queueconf.core.text.inputs import InputError
from queueconf.web.pages.configure.queue_templates.forms import CreationModeForm, RemoveTemplateForm
from queueconf.web.pages.configure.queue_templates.lists import PER_PAGE, describe_change, paginate, side_lists
from queueconf.web.pages.configure.queue_templates.preview import preview_context
from queueconf.web.pages.configure.queue_templates.scope import TemplatesScope
from queueconf.web.pages.workbench import saving
from queueconf.web.pages.workbench.forms import EditForm, ValueForm
from queueconf.web.pages.workbench.problems import Problems
from queueconf.web.pages.workbench.value_table import ValueRow

# Few, so that the preview below them stays in sight.
REACHED_PER_PAGE = 5


def templates(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = TemplatesScope.for_form_page(request, name, at)
    here = scope.here
    context: dict[str, Any] = {"here": here}
    template = parent = None
    try:
        if here["kind"] and (here["on"] or not here["new"]):
            template = scope.catalogue.template(here["kind"], here["on"])
    except InputError as error:
        context["path_error"] = str(error)
    is_adding = bool(here["new"] or "path_error" in context)
    try:
        if not is_adding and (path := here["parent"] or _default_parent(scope, template)):
            parent = scope.catalogue.parent(path)
    except InputError as error:
        context["parent_error"] = str(error)
    context |= {"template": template, "parent": parent}
    if request.headers.get("HX-Target") == "template-lists":
        return scope.render("configure/queue_templates/lists.html#lists", context | side_lists(scope, template, parent))

    if is_adding:
        context |= _add_template_context(scope)
    elif template:
        context |= _template_context(scope, template, parent)
    elif parent:
        # Saving must return to this parent, even if it is no longer the default one.
        here.state["parent"] = parent.path
        context |= _parent_context(scope, parent)
    if row := next((row for _, row in context.get("key_rows", ()) if row.is_open), None):
        context["value_form"] = form = ValueForm(scope, row, parent.path if parent else None)
        form.fields["text"].widget.attrs["autofocus"] = row.own_text is None and not row.edited
    forms = [value for value in context.values() if isinstance(value, EditForm)]
    if saved := saving.submit(scope, "templates", here, forms):
        return saved
    if parent and parent.mode and request.headers.get("HX-Target") != "template-findings":
        context["preview"] = preview_context(scope, parent, parent_first=bool(template and template.kind.for_parents))
    context |= side_lists(scope, template, parent)
    return scope.render("configure/queue_templates/templates.html", context, section="templates")


def _default_parent(scope: TemplatesScope, template: Template | None) -> str:
    """Returns the first parent that the template reaches or, without a template, that creates queues. It may be ""."""
    creating = (path for path, mode in scope.catalogue.mode_by_path.items() if mode)
    return next(iter(template.reaches) if template else creating, "")


def _add_template_context(scope: TemplatesScope) -> dict[str, Any]:
    catalogue, here = scope.catalogue, scope.here
    modes_in_use = set(catalogue.mode_by_path.values())
    # The kind that the URL names, or else the first whose mode of creation some parent uses.
    kind = min(catalogue.kinds, key=lambda kind: (kind.name != here["kind"], kind.mode not in modes_in_use))
    suggestions = list(islice(catalogue.suggestions(kind.name, here["on"]), PER_PAGE))
    return {"is_adding": True, "chosen_kind": kind, "suggestions": suggestions}


def _template_context(scope: TemplatesScope, template: Template, parent: TemplateParent | None) -> dict[str, Any]:
    old, settable_keys = scope.old_templates.get(template.identity), scope.catalogue.settable_keys(template)
    addresses, problems = {key.address for key in template.keys}, _problems(scope)
    old_reach = set((old or template).reaches)
    # Each parent with what the draft did to the template's reach there, the changed ones first.
    reached = [(path, "gained") for path in template.reaches if path not in old_reach]
    reached += [(path, "lost") for path in sorted(old_reach.difference(template.reaches))]
    reached += [(path, "") for path in template.reaches if path in old_reach]
    return {
        "template_change": describe_change(scope, template),
        "key_rows": _key_rows(scope, template.keys, old.keys if old else (), settable_keys),
        "unset_fields": [key.field for key in settable_keys if key.origin is None],
        "reached": paginate(
            scope.here, "reached", reached, lambda row: parent and row[0] == parent.path, REACHED_PER_PAGE
        ),
        "own_problems": problems and [problem for problem in problems.unwaived if problem.finding.address in addresses],
        "remove_form": RemoveTemplateForm(scope, template),
    }


def _parent_context(scope: TemplatesScope, parent: TemplateParent) -> dict[str, Any]:
    old_mode, problems = scope.base_catalogue.mode_by_path.get(parent.path, ""), _problems(scope)
    old = scope.base_catalogue.parent(parent.path) if old_mode and old_mode == parent.mode else parent
    return {
        "old_mode": old_mode,
        "default_kind": next((kind for kind in scope.catalogue.kinds if kind.mode == parent.mode), None),
        "key_rows": _key_rows(scope, parent.limits, old.limits, ()),
        "own_problems": problems and problems.of_queue(parent.path),
        "mode_form": None if parent.dynamic else CreationModeForm(scope, parent),
    }


def _problems(scope: TemplatesScope) -> Problems | None:
    """Returns None for a large tree that is not checked yet. The page then asks again, with `check` in the URL."""
    return scope.problems if "check" in scope.request.GET else scope.problems_if_quick


def _key_rows(
    scope: TemplatesScope, keys: Sequence[TemplateKey], old_keys: Sequence[TemplateKey], settable: Sequence[TemplateKey]
) -> list[tuple[TemplateKey, ValueRow]]:
    """Pairs each key with its table row. Keys that the draft cleared get one too, and so does the one being added."""
    here, old_texts = scope.here, {key.field.name: key.text for key in old_keys}
    shown = {key.field.name: key for key in keys}
    for key in [*(key for key in settable if key.field.name == here["key"]), *old_keys]:
        shown.setdefault(key.field.name, replace(key, text=None, origin=None))
    rows = []
    for name, key in shown.items():
        own_text, before = scope.content.spec.text_at(key.address), old_texts.get(name)
        row = ValueRow(key.field, None, key.address, own_text, before != key.text, before, is_open=name == here["key"])
        row.edited = scope.base is not None and scope.text_on_base(key.address) != own_text
        row.url = here.with_query(key="" if row.is_open else name, open="")
        rows.append((key, row))
    return rows
