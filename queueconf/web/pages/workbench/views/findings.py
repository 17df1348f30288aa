from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import trigger_client_event
from django_htmx.middleware import HtmxDetails

from queueconf.web.apps.clusters.models import Role
from queueconf.web.common.locations import Location
from queueconf.web.common.refusals import Stale, refusal_as_message
from queueconf.web.pages.workbench import saving
from queueconf.web.pages.workbench.confirmations import ask_before_removing_expressions
from queueconf.web.pages.workbench.problem_list import URL_PARAMETERS, ProblemList, problem_list_url
from queueconf.web.pages.workbench.scope import Scope


@require_safe
def findings(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at)
    context = {"section": "queues", "visit": scope, "scope": scope, "problems": scope.problems}
    if request.headers.get("HX-Target") == "verdict":
        # What else on the page waited for the checks asks again on this event.
        return trigger_client_event(render(request, "workbench/verdict.html", context), "checked", after="swap")
    if request.headers.get("HX-Target") == "problems":
        return render(request, "workbench/problems.html#contents", context)
    here = Location.from_request(request, *URL_PARAMETERS)
    listing = ProblemList(scope.problems, here)
    return render(request, "workbench/findings.html", context | {"here": here, "listing": listing})


@require_POST
def apply_fix(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at, Role.EDITOR)
    seen, wanted, in_list = request.POST.get("seen", ""), request.POST.get("finding"), "in-list" in request.POST
    with refusal_as_message(request):
        fix = next((each.finding.fix for each in scope.problems.all if each.id == wanted), None)
        if fix is None or seen != scope.content.digest:
            raise Stale("The problems have changed since you loaded the page, so nothing was done. Look again.")
        ask_before_removing_expressions(scope.content, fix.edits)
        change = saving.save(scope, fix.edits, seen=seen, prepared=True)
        messages.success(request, f"Done in the draft: {fix.label}")
        for text in saving.override_warnings(scope.content, fix.edits):
            messages.warning(request, text)
        # A page that edits one subject shows the result itself.
        page = (HtmxDetails(request).current_url_abs_path or "").removeprefix(f"/clusters/{name}/{at}/")
        if page.startswith(("templates/", "placement/")):
            return redirect(f"/clusters/{name}/{change.at}/{page}")
        return redirect(
            problem_list_url(request, name, change.at) if in_list else Scope(request, name, change.at).last_step_url
        )
    return redirect(problem_list_url(request, name, at) if in_list else str(scope.queues))
