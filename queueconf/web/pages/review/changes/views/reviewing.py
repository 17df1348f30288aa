"""These views request a review of a change, decide on it, comment on it and publish it."""

from collections.abc import Callable
from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.changes.actions import drafting, publishing, reviewing
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.clusters.models import Revision, Role
from queueconf.web.common.locations import next_url, parse_whole_number
from queueconf.web.common.refusals import Refused, refusal_on
from queueconf.web.common.transactions import atomic_action
from queueconf.web.pages.review.changes.forms import BypassForm, ReviewForm
from queueconf.web.pages.review.changes.views.reading import fetch_change, render_change_page, seen_digest


@require_POST
def request_review(request: HttpRequest, name: str, number: int) -> HttpResponse:
    scope, change = fetch_change(request, name, number, Role.EDITOR)
    form = ReviewForm(request.POST)
    if form.is_valid():
        title, text = form.cleaned_data["title"], form.cleaned_data["comment"]
        with refusal_on(form):
            return redirect(
                reviewing.request_review(scope.user, change, seen=seen_digest(request), title=title, comment=text)
            )
    return render_change_page(request, scope, change, form)


@require_POST
def decide(request: HttpRequest, name: str, number: int) -> HttpResponse:
    """Approves the change or requests changes, according to the button that was pressed."""
    scope, change = fetch_change(request, name, number, Role.APPROVER)
    form = ReviewForm(request.POST)
    if form.is_valid():
        text, digest = form.cleaned_data["comment"], seen_digest(request)
        with refusal_on(form):
            if request.POST.get("decision") != "approve":
                return redirect(reviewing.request_changes(scope.user, change, seen=digest, comment=text))
            base = parse_whole_number(request.POST.get("seen-base", "")) or None
            return redirect(reviewing.approve(scope.user, change, seen=digest, comment=text, seen_base=base))
    return render_change_page(request, scope, change, form)


@require_POST
def comment(request: HttpRequest, name: str, number: int) -> HttpResponse:
    scope, change = fetch_change(request, name, number, Role.VIEWER)
    form = ReviewForm(request.POST)
    if form.is_valid():
        with refusal_on(form):
            if not form.cleaned_data["title"] and not form.cleaned_data["comment"].strip():
                raise Refused("Write a comment first.")
            _save_title_and_comment(scope.user, change, form)
            return redirect(next_url(request, change.get_absolute_url()))
    return render_change_page(request, scope, change, form)


@require_POST
def publish(request: HttpRequest, name: str, number: int) -> HttpResponse:
    scope, change = fetch_change(request, name, number, Role.EDITOR)
    form = ReviewForm(request.POST)
    if form.is_valid():
        with refusal_on(form):
            action = partial(publishing.publish, scope.user, change, seen=seen_digest(request))
            messages.success(request, f"Published as {_save_and_publish(scope.user, change, form, action)}.")
            return redirect(change)
    return render_change_page(request, scope, change, form)


@require_POST
def bypass(request: HttpRequest, name: str, number: int) -> HttpResponse:
    """Publishes the change without its approvals."""
    scope, change = fetch_change(request, name, number, Role.ADMIN)
    form, bypass_form = ReviewForm(request.POST), BypassForm(request.POST)
    if form.is_valid() and bypass_form.is_valid():
        with refusal_on(bypass_form):
            action = partial(
                publishing.bypass, scope.user, change, seen=seen_digest(request), **bypass_form.cleaned_data
            )
            messages.success(request, f"Published as {_save_and_publish(scope.user, change, form, action)}.")
            return redirect(change)
    return render_change_page(request, scope, change, form, bypass_form=bypass_form)


@atomic_action
def _save_and_publish(user: User, change: Change, form: ReviewForm, publish: Callable[[], Revision]) -> Revision:
    _save_title_and_comment(user, change, form)
    return publish()


def _save_title_and_comment(user: User, change: Change, form: ReviewForm) -> None:
    """Saves what was typed in the form, whichever of its buttons was pressed."""
    if title := form.cleaned_data["title"]:
        drafting.retitle(user, change, title)
    if form.cleaned_data["comment"].strip():
        reviewing.comment(user, change, form.cleaned_data["comment"], form.cleaned_data["queue"])
