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
from queueconf.web.pages.review.changes.views.reading import change_page, fetch, seen
from queueconf.web.pages.workbench.scope import Scope


@require_POST
def undo(request: HttpRequest, name: str, number: int) -> HttpResponse:
    scope, change = fetch(request, name, number, Role.EDITOR)
    with refusal_as_message(request):
        now = drafting.undo(scope.user, change, seen=seen(request), number=_step_number(request))
        step = edits_from_json(now.undone[-1])
        # The step may have been on another queue or page, where nobody sees it go.
        messages.success(request, f"Undone: {describe_step(step)}.")
        return _back(request, scope, now, QueueMoves(step, scope.content.spec.paths).before)
    return redirect(next_url(request, change.get_absolute_url()))


@require_POST
def redo(request: HttpRequest, name: str, number: int) -> HttpResponse:
    scope, change = fetch(request, name, number, Role.EDITOR)
    with refusal_as_message(request):
        now = drafting.redo(scope.user, change, seen=seen(request))
        messages.success(request, f"Redone: {describe_step(now.steps[-1])}.")
        return _back(request, scope, now, QueueMoves(now.steps[-1], scope.content.spec.paths).after)
    return redirect(next_url(request, change.get_absolute_url()))


@require_POST
def revert(request: HttpRequest, name: str, number: int) -> HttpResponse:
    scope, change = fetch(request, name, number, Role.EDITOR)
    step = _step_number(request)
    with refusal_as_message(request):
        steps = drafting.revert(scope.user, change, step, seen=seen(request)).steps
        messages.success(request, f"Reverted: {describe_step(steps[step - 1])}.")
    return redirect(next_url(request, change.get_absolute_url()))


@require_POST
def discard(request: HttpRequest, name: str, number: int) -> HttpResponse:
    scope, change = fetch(request, name, number, Role.EDITOR)
    with refusal_as_message(request):
        closing.discard(scope.user, change, seen=seen(request))
        messages.success(request, f"Change {change.number} is closed. It can be reopened under Changes.")
        return redirect("queues", name, "latest")
    return redirect(change)


@require_POST
def reopen(request: HttpRequest, name: str, number: int) -> HttpResponse:
    scope, change = fetch(request, name, number, Role.EDITOR)
    with refusal_as_message(request):
        closing.reopen(scope.user, change)
    return redirect(change)


@require_POST
def rebase(request: HttpRequest, name: str, number: int) -> HttpResponse:
    scope, change = fetch(request, name, number, Role.EDITOR)
    if change.is_open and not change.is_behind:
        messages.success(request, f"It has been rebased on {change.base} in the meantime.")
        return redirect(change)
    choices = {key.removeprefix("take-"): side for key in request.POST for side in Side if request.POST[key] == side}
    with refusal_as_message(request):
        onto = parse_whole_number(request.POST.get("onto", ""))
        change = rebasing.rebase(scope.user, change, seen=seen(request), onto=onto, choices=choices)
        messages.success(request, f"It is now based on {change.base}.")
        return redirect(change)
    return change_page(request, scope, change, choices=choices)


def _step_number(request: HttpRequest) -> int:
    return parse_whole_number(request.POST.get("step", ""))


def _back(request: HttpRequest, scope: Scope, now: Change, moved: Callable[[str], str]) -> HttpResponse:
    return redirect(follow_queue_moves(next_url(request, now.get_absolute_url()), scope.content, now.content, moved))
