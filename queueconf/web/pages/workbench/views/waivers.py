from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from queueconf.core.edits import Unwaive, Waive
from queueconf.core.spec.model import Waiver
from queueconf.core.text.words import format_count
from queueconf.web.apps.clusters.models import Role
from queueconf.web.common.forms import post_data, render_form
from queueconf.web.common.refusals import Stale, refusal_as_message, refusal_on
from queueconf.web.pages.workbench import saving
from queueconf.web.pages.workbench.forms import WaiverForm
from queueconf.web.pages.workbench.problem_list import problem_list_url
from queueconf.web.pages.workbench.scope import Scope


def waive(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at, Role.EDITOR)
    subject = request.GET.get("warning")
    warnings = [each for each in scope.problems.all if not each.is_error and each.subject == subject]
    form = WaiverForm(post_data(request), initial={"reason": warnings[0].finding.waived if warnings else ""})
    if form.is_valid():
        with refusal_on(form):
            if not warnings:
                raise Stale("That warning has gone since you loaded the page, so nothing was saved.")
            finding = warnings[0].finding
            waiver = Waiver(code=finding.code, queue=finding.queue, key=finding.key, **form.cleaned_data)
            change = saving.save(scope, [Waive(waiver=waiver)], seen=request.POST.get("seen", ""))
            messages.success(request, f"Waived in the draft: {finding.code}")
            return redirect(problem_list_url(request, name, change.at))
    context = {
        "section": "queues",
        "visit": scope,
        "scope": scope,
        "warnings": warnings,
        "form": form,
        "back": problem_list_url(request, name, at),
    }
    return render_form(request, "workbench/waive.html", context)


@require_POST
def unwaive(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at, Role.EDITOR)
    problems, subject = scope.problems, request.POST.get("waiver")
    chosen = problems.lapsed if "lapsed" in request.POST else [w for w in problems.waived if w.subject == subject]
    with refusal_as_message(request):
        if not chosen:
            raise Stale("The waivers have changed since you loaded the page, so nothing was done. Look again.")
        edits = [Unwaive(waiver=each.waiver) for each in chosen]
        at = saving.save(scope, edits, seen=request.POST.get("seen", "")).at
        messages.success(request, f"Took back {format_count(len(chosen), 'waiver')} in the draft.")
    return redirect(problem_list_url(request, name, at))
