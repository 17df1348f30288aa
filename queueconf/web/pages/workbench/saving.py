"""Saves a page's edits as one step of a draft, and tells the user what else they did."""

from collections.abc import Iterable, Iterator, Sequence

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.text import capfirst

from queueconf.core.edits import Edit, SetValue, UnsetValue
from queueconf.core.edits.phrases import describe_step
from queueconf.core.protocols.editors.hierarchy import HierarchyPlan
from queueconf.core.text.words import format_list
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.apps.changes.actions import drafting
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.clusters.models import Role
from queueconf.web.common.locations import Location
from queueconf.web.common.questions import confirm
from queueconf.web.common.refusals import Refused, refusal_on
from queueconf.web.pages.workbench.forms import EditForm
from queueconf.web.pages.workbench.scope import LATEST, Scope

MAX_NOTES = 5


def submit(scope: Scope, route: str, here: Location, forms: Iterable[EditForm]) -> HttpResponse | None:
    """Saves whichever of a page's forms was posted, and redirects to the draft: by default to the same page of it.

    Returns None if the page must be rendered instead: for a GET, or to show the form's errors.
    """
    if scope.request.method != "POST":
        return None
    scope.require(Role.EDITOR)
    form = next((form for form in forms if form.is_bound), None)
    if form is None:
        messages.error(scope.request, "That can no longer be edited here, so nothing was saved.")
    elif form.is_valid():
        with refusal_on(form):
            change = save(scope, form.edits(), prepared=form.is_prepared)
            draft = Scope(scope.request, scope.cluster.name, change.at)
            return redirect(form.after_save(draft) or draft.page(route).with_query(**here.state))
    return None


def save(scope: Scope, edits: Sequence[Edit], *, prepared: bool = False) -> Change:
    """Adds the edits to the change on screen, or starts a draft with them. Raises Refused if it cannot.

    The posted field `seen` is the digest of the configuration that the page showed, so a stale page saves nothing.
    """
    seen = scope.request.POST.get("seen", "")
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
    """Yields a sentence for each preset that the edits override, and one for the expressions that they remove."""
    paths_by_preset: dict[str, list[str]] = {}
    expressions = []
    for address in (edit.at for edit in edits if isinstance(edit, SetValue | UnsetValue)):
        recipe = content.tree.composition.recipe(address)
        if recipe.preset:
            paths_by_preset.setdefault(recipe.preset, []).append(address.queue)
        elif recipe.expression:
            expressions.append(address.queue or address.name)
    for preset, paths in paths_by_preset.items():
        yield f"This overrides the preset {preset} on {format_list(paths)}."
    if expressions:
        yield f"This removed an expression from {format_list(expressions)}."


def report_plan(scope: Scope, plan: HierarchyPlan) -> None:
    """Tells the user what a change to the tree did, which references followed it, and which need a look."""
    summary = " ".join([f"{capfirst(describe_step(plan.edits))}.", *plan.followed[:MAX_NOTES]])
    scope.notify(summary, plan.flagged[:MAX_NOTES])
    if more := len(plan.flagged[MAX_NOTES:]):
        scope.notify(warnings=[f"{more:,} more like these are not shown."])
