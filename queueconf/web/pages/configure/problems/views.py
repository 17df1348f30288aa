"""Serves the Problems page, and the buttons that fix a problem, waive a warning and take a waiver back."""

from collections import Counter
from collections.abc import Sequence
from http import HTTPStatus

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import trigger_client_event
from django_htmx.middleware import HtmxDetails

from queueconf.core.edits import Unwaive, Waive
from queueconf.core.spec.model import Waiver
from queueconf.core.text.words import format_count
from queueconf.web.apps.clusters.models import Role
from queueconf.web.apps.results.runner import Pending, WorkFailed, waiting_at_most
from queueconf.web.common.forms import ExactTextField, post_data
from queueconf.web.common.locations import Location
from queueconf.web.common.refusals import Stale, refusal_as_message, refusal_on
from queueconf.web.pages.workbench import saving, waiting
from queueconf.web.pages.workbench.confirmations import ask_before_removing_expressions
from queueconf.web.pages.workbench.problems import AppliedWaiver, Problem, Problems
from queueconf.web.pages.workbench.row_filters import Chip, RowFilters, apply_filters
from queueconf.web.pages.workbench.scope import Scope

NO_REASON = "Give a reason, so that the next person knows why this was let stand."
URL_PARAMETERS = ("show", "code", "find", "page")
PER_PAGE = 50
WAIVED = "waived"
FILTERS: RowFilters[Problem] = {
    "": ("All", lambda problem: True),
    "errors": ("Errors", lambda problem: problem.is_error),
    "warnings": ("Warnings", lambda problem: not problem.is_error),
    "refresh": ("Only on a refresh", lambda problem: problem.on_refresh),
}


class ProblemList:
    """One page of the problems, or of the waivers, that the URL asks for."""

    def __init__(self, problems: Problems, here: Location) -> None:
        self.show = here["show"] if here["show"] in (*FILTERS, WAIVED) else ""
        self.shows_waivers = self.show == WAIVED
        kept, chips = apply_filters(FILTERS, problems.unwaived, self.show)
        chips.append(Chip(WAIVED, "Waived", len(problems.waivers), self.shows_waivers))
        self.chips = [chip for chip in chips if chip.rows or chip.name in ("", self.show)]
        entries: Sequence[Problem | AppliedWaiver] = problems.waivers if self.shows_waivers else kept
        search = here["find"].strip().lower()
        found = [entry for entry in entries if search in _searchable_text(entry).lower()]
        self.code_counts = list(Counter(map(_code, found)).items())
        self.is_filtered = bool(search or here["code"])
        listed = [entry for entry in found if here["code"] in ("", _code(entry))]
        self.page = Paginator(listed, PER_PAGE).get_page(here["page"])


def _code(entry: Problem | AppliedWaiver) -> str:
    return entry.finding.code if isinstance(entry, Problem) else entry.waiver.code


def _searchable_text(entry: Problem | AppliedWaiver) -> str:
    if isinstance(entry, AppliedWaiver):
        return " ".join([*entry.waiver.subject, entry.waiver.reason, *map(_searchable_text, entry.problems)])
    return " ".join([entry.finding.code, entry.finding.queue, entry.finding.key, entry.finding.message])


class WaiverForm(forms.Form):
    reason = ExactTextField(
        label="Why is this acceptable?",
        max_length=2000,
        widget=forms.Textarea({"rows": 3, "autofocus": True}),
        error_messages={"required": NO_REASON},
        help_text="The reason is kept with the configuration, and the approver sees it.",
    )

    def clean_reason(self) -> str:
        reason: str = self.cleaned_data["reason"].strip()
        if not reason:
            raise forms.ValidationError(NO_REASON)
        return reason


@require_safe
def problems(request: HttpRequest, name: str, at: str) -> HttpResponse:
    """Also answers other pages, which ask for their verdict and their problems panel once a large tree is checked."""
    scope = Scope(request, name, at)
    if request.headers.get("HX-Target") == "verdict":
        return _verdict(scope)
    context = {"problems": scope.problems}
    if request.headers.get("HX-Target") == "problems":
        return scope.render("workbench/problems_panel.html#contents", context)
    here = Location.from_request(request, *URL_PARAMETERS)
    list_context = {"here": here, "problem_list": ProblemList(scope.problems, here), **context}
    return scope.render("configure/problems/problems.html", list_context, section="queues")


def _verdict(scope: Scope) -> HttpResponse:
    try:
        with waiting_at_most(waiting.PATIENCE_SECONDS):
            context = {"problems": scope.problems}
    except Pending:
        return scope.render("workbench/verdict.html", {}, status=HTTPStatus.ACCEPTED)
    except WorkFailed:
        return scope.render("workbench/verdict.html", {"has_failed": True})
    # The other parts of the page that wait for the checks ask again on this event.
    return trigger_client_event(scope.render("workbench/verdict.html", context), "checked", after="swap")


@require_POST
def apply_fix(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at, Role.EDITOR)
    problem_id, is_in_list = request.POST.get("finding"), "in-list" in request.POST
    with refusal_as_message(request):
        fix = next((problem.finding.fix for problem in scope.problems.all if problem.id == problem_id), None)
        if fix is None or request.POST.get("seen") != scope.content.digest:
            raise Stale("The problems have changed since you loaded the page, so nothing was done. Look again.")
        ask_before_removing_expressions(scope.content, fix.edits)
        change = saving.save(scope, fix.edits, prepared=True)
        scope.notify(f"Done in the draft: {fix.label}", saving.override_warnings(scope.content, fix.edits))
        # The Templates and Placement pages show the result of a fix themselves, so the user stays there.
        page = (HtmxDetails(request).current_url_abs_path or "").removeprefix(f"/clusters/{name}/{at}/")
        if page.startswith(("templates/", "placement/")):
            return redirect(f"/clusters/{name}/{change.at}/{page}")
        return redirect(_list_url(scope, change.at) if is_in_list else Scope(request, name, change.at).last_step_url)
    return redirect(_list_url(scope, at) if is_in_list else str(scope.queues))


def waive(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at, Role.EDITOR)
    subject_id = request.GET.get("warning")
    warnings = [problem for problem in scope.problems.all if not problem.is_error and problem.subject_id == subject_id]
    form = WaiverForm(post_data(request), initial={"reason": warnings[0].finding.waived if warnings else ""})
    if form.is_valid():
        with refusal_on(form):
            if not warnings:
                raise Stale("That warning has gone since you loaded the page, so nothing was saved.")
            finding = warnings[0].finding
            waiver = Waiver(code=finding.code, queue=finding.queue, key=finding.key, **form.cleaned_data)
            change = saving.save(scope, [Waive(waiver=waiver)])
            scope.notify(f"Waived in the draft: {finding.code}")
            return redirect(_list_url(scope, change.at))
    context = {"warnings": warnings, "form": form, "list_url": _list_url(scope, at)}
    return scope.render("configure/problems/waive.html", context, section="queues")


@require_POST
def unwaive(request: HttpRequest, name: str, at: str) -> HttpResponse:
    """Takes back one waiver, or all that match no warning any more."""
    scope = Scope(request, name, at, Role.EDITOR)
    if "lapsed" in request.POST:
        chosen = scope.problems.unused_waivers
    else:
        chosen = [waiver for waiver in scope.problems.waivers if waiver.subject_id == request.POST.get("waiver")]
    with refusal_as_message(request):
        if not chosen:
            raise Stale("The waivers have changed since you loaded the page, so nothing was done. Look again.")
        at = saving.save(scope, [Unwaive(waiver=applied.waiver) for applied in chosen]).at
        scope.notify(f"Took back {format_count(len(chosen), 'waiver')} in the draft.")
    return redirect(_list_url(scope, at))


def _list_url(scope: Scope, at: str) -> str:
    """Returns the URL of the Problems page of `at`, with the filters that the user had set."""
    filters = Location.from_request(scope.request, *URL_PARAMETERS).state
    return str(Location(reverse("findings", args=[scope.cluster.name, at]), filters))
