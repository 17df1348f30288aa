"""These views undo, redo and revert a change's edits, and discard, reopen or rebase the change."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from queueconf.core.changes.merge import Side
from queueconf.core.edits import edits_from_json
from queueconf.core.edits.moves import QueueMoves
from queueconf.core.edits.phrases import describe_step
from queueconf.web.apps.changes.actions import closing, drafting, rebasing
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.clusters.models import Role
from queueconf.web.common.locations import next_url, parse_whole_number
from queueconf.web.common.refusals import refusal_as_message
from queueconf.web.pages.review.changes.redirects import follow_queue_moves
from queueconf.web.pages.review.changes.views.reading import fetch_change, render_change_page, seen_digest
from queueconf.web.pages.workbench.scope import Scope


@require_POST
def undo(request: HttpRequest, name: str, number: int) -> HttpResponse:
    scope, change = fetch_change(request, name, number, Role.EDITOR)
    with refusal_as_message(request):
        updated = drafting.undo(scope.user, change, seen=seen_digest(request), number=_posted_step(request))
        step = edits_from_json(updated.undone[-1])
        # The step may have edited another page than this one, so the message says what it was.
        messages.success(request, f"Undone: {describe_step(step)}.")
        return _redirect_back(request, scope, updated, QueueMoves(step, scope.content.spec.paths).before)
    return redirect(next_url(request, change.get_absolute_url()))


@require_POST
def redo(request: HttpRequest, name: str, number: int) -> HttpResponse:
    scope, change = fetch_change(request, name, number, Role.EDITOR)
    with refusal_as_message(request):
        updated = drafting.redo(scope.user, change, seen=seen_digest(request))
        messages.success(request, f"Redone: {describe_step(updated.steps[-1])}.")
        return _redirect_back(request, scope, updated, QueueMoves(updated.steps[-1], scope.content.spec.paths).after)
    return redirect(next_url(request, change.get_absolute_url()))


@require_POST
def revert(request: HttpRequest, name: str, number: int) -> HttpResponse:
    scope, change = fetch_change(request, name, number, Role.EDITOR)
    step = _posted_step(request)
    with refusal_as_message(request):
        steps = drafting.revert(scope.user, change, step, seen=seen_digest(request)).steps
        messages.success(request, f"Reverted: {describe_step(steps[step - 1])}.")
    return redirect(next_url(request, change.get_absolute_url()))


@require_POST
def discard(request: HttpRequest, name: str, number: int) -> HttpResponse:
    scope, change = fetch_change(request, name, number, Role.EDITOR)
    with refusal_as_message(request):
        closing.discard(scope.user, change, seen=seen_digest(request))
        messages.success(request, f"Change {change.number} is closed. It can be reopened under Changes.")
        return redirect("queues", name, "latest")
    return redirect(change)


@require_POST
def reopen(request: HttpRequest, name: str, number: int) -> HttpResponse:
    scope, change = fetch_change(request, name, number, Role.EDITOR)
    with refusal_as_message(request):
        closing.reopen(scope.user, change)
    return redirect(change)


@require_POST
def rebase(request: HttpRequest, name: str, number: int) -> HttpResponse:
    scope, change = fetch_change(request, name, number, Role.EDITOR)
    if change.is_open and not change.is_behind:
        messages.success(request, f"It has been rebased on {change.base} in the meantime.")
        return redirect(change)
    choices = {key.removeprefix("take-"): side for key in request.POST for side in Side if request.POST[key] == side}
    with refusal_as_message(request):
        onto = parse_whole_number(request.POST.get("onto", ""))
        change = rebasing.rebase(scope.user, change, seen=seen_digest(request), onto=onto, choices=choices)
        messages.success(request, f"It is now based on {change.base}.")
        return redirect(change)
    return render_change_page(request, scope, change, choices=choices)


def _posted_step(request: HttpRequest) -> int:
    return parse_whole_number(request.POST.get("step", ""))


def _redirect_back(
    request: HttpRequest, scope: Scope, updated: Change, new_path_of: Callable[[str], str]
) -> HttpResponse:
    return redirect(
        follow_queue_moves(next_url(request, updated.get_absolute_url()), scope.content, updated.content, new_path_of)
    )
