"""Turns what is posted to a workbench page into a step of a draft."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect

from queueconf.core.edits import Edit, SetValue, UnsetValue
from queueconf.core.text.words import format_list
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.apps.changes.actions import drafting
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.clusters.models import Role
from queueconf.web.common.locations import Location
from queueconf.web.common.questions import confirm
from queueconf.web.common.refusals import Refused, refusal_on
from queueconf.web.pages.workbench.forms import EditForm, KeyForm, ValueForm
from queueconf.web.pages.workbench.scope import LATEST, Scope
from queueconf.web.pages.workbench.value_table import ValueTable


def data_posted_to(request: HttpRequest, form_name: str) -> QueryDict | None:
    """A page has several forms, and each says which it is."""
    return request.POST if request.POST.get("form") == form_name else None


def files_posted_to(request: HttpRequest, form_name: str) -> tuple[QueryDict | None, Any]:
    data = data_posted_to(request, form_name)
    return data, None if data is None else request.FILES


def table_forms(
    request: HttpRequest, scope: Scope, here: Location, table: ValueTable, queue: str | None
) -> dict[str, EditForm]:
    # A link to a key that is not there yet, as from a finding, leads to the form that adds it.
    missing = {} if table.open or not here["open"] else {"name": here["open"], **here.without("open")}
    adding = data_posted_to(request, "key")
    if not table.open and (orphaned := data_posted_to(request, "value")):
        # The key went away in another tab. What was typed comes back in the form that adds it.
        missing["text"] = orphaned.get("value-text", "")
    forms: dict[str, EditForm] = {}
    if scope.scheduler.takes_unknown_keys:
        forms["key_form"] = KeyForm(adding, queue, missing)
    if table.open and table.open.address:
        forms["value_form"] = ValueForm(data_posted_to(request, "value"), table.open, scope, queue)
    return forms


def submit(
    request: HttpRequest, scope: Scope, route: str, here: Location, forms: dict[str, EditForm]
) -> HttpResponse | None:
    """Redirects to the same view of the draft. None means that the page must be shown again, with the errors."""
    scope.require(Role.EDITOR)
    form = next((each for each in forms.values() if each.is_bound), None)
    if form is None:
        messages.error(request, "That can no longer be edited here, so nothing was saved.")
    elif form.is_valid():
        with refusal_on(form):
            edits = form.edits(scope.content)
            change = save(scope, edits, seen=request.POST.get("seen", ""), prepared=form.is_prepared)
            draft = Scope(request, scope.cluster.name, change.at)
            return redirect(form.done(request, draft) or draft.page(route).with_query(**here.state))
    return None


def save(scope: Scope, edits: Sequence[Edit], *, seen: str, prepared: bool = False) -> Change:
    if scope.change and (published := scope.change.revision):
        text = f"It takes no more edits. This one can go into a draft on {published}, which it became."
        confirm(f"Change {scope.change.number} has been published", text, button="Save in a draft")
        return drafting.start_draft(
            scope.user, scope.cluster, edits, seen=seen, prepared=prepared, base=published, may_join=True
        )
    if scope.change:
        return drafting.edit(scope.user, scope.change, edits, seen=seen, prepared=prepared)
    if scope.at != LATEST:
        raise Refused("A numbered revision is never altered. Edit the latest one.")
    return drafting.start_draft(scope.user, scope.cluster, edits, seen=seen, prepared=prepared, may_join=True)


def override_warnings(content: EvaluatedSpec, edits: Sequence[Edit]) -> Iterator[str]:
    """Says where the edits override a preset or remove an expression."""
    presets: dict[str, list[str]] = {}
    expressions = []
    for edit in (each for each in edits if isinstance(each, SetValue | UnsetValue)):
        recipe = content.tree.composition.recipe(edit.at)
        if recipe.preset:
            presets.setdefault(recipe.preset, []).append(edit.at.queue)
        elif recipe.expression:
            expressions.append(edit.at.queue or edit.at.name)
    for preset, paths in presets.items():
        yield f"This overrides the preset {preset} on {format_list(paths)}."
    if expressions:
        yield f"This removed an expression from {format_list(expressions)}."
