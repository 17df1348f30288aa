from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from queueconf.web.addresses import whole_number
from queueconf.web.clusters.models import Role
from queueconf.web.refusals import Stale, refusal_as_message
from queueconf.web.workbench import editing
from queueconf.web.workbench.scope import Scope


@require_safe
def findings(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at)
    checks = scope.content.checks
    context = {"section": "queues", "visit": scope, "scope": scope, "checks": checks}
    if request.headers.get("HX-Target") == "verdict":
        return render(request, "workbench/checked.html", context)
    page = Paginator(checks.findings, 100).get_page(request.GET.get("page"))
    return render(request, "workbench/findings.html", context | {"page": page, "skipped": page.start_index() - 1})


@require_POST
def apply_fix(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at, Role.EDITOR)
    seen, index = request.POST.get("seen", ""), whole_number(request.POST.get("finding", ""))
    with refusal_as_message(request):
        listed = scope.content.checks.findings
        fix = listed[index].fix if seen == scope.content.digest and index < len(listed) else None
        if fix is None:
            raise Stale("The problems have changed since you loaded the page, so nothing was done. Look again.")
        change = editing.save(scope, fix.edits, seen=seen)
        messages.success(request, f"Done in the draft: {fix.label}")
        return redirect(editing.last_step_url(request, change))
    return redirect(str(scope.queues))
