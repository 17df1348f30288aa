from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from queueconf.core.edits import SetVersion
from queueconf.evaluation.comparison import impact_between
from queueconf.evaluation.evaluated_spec import EvaluatedSpec, evaluate_spec
from queueconf.web.apps.clusters.access import role_needed_for
from queueconf.web.common.locations import Location
from queueconf.web.common.refusals import refusal_as_message
from queueconf.web.pages.preview.upgrade.summary import group_by_property
from queueconf.web.pages.workbench import saving
from queueconf.web.pages.workbench.problems import problems_only_in, sample_problems
from queueconf.web.pages.workbench.scope import Scope

PER_PAGE = 50
MOST_REFUSALS = 4


def upgrade(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at, role_needed_for(request))
    if request.method == "POST":
        return _save_version(request, scope)
    now = scope.content
    others = [version for version in now.scheduler.versions if version != now.spec.version]
    context = {"section": "settings", "visit": scope, "scope": scope, "versions": others}
    version = wanted if (wanted := request.GET.get("to", "")) in others else _default_version(now)
    then = evaluate_spec(SetVersion(version=version).apply(now.spec))
    impact = impact_between(now, then)
    tab = asked if (asked := request.GET.get("tab", "")) in ("new", "gone") else ""
    here = Location(request.path, {"to": version, "tab": tab, "property": request.GET.get("property", "")})
    appearing, vanishing = problems_only_in(then, now), problems_only_in(now, then)
    properties = group_by_property(impact.queues)
    listed: list[object] = []
    if tab:
        listed += appearing if tab == "new" else vanishing
    elif here["property"]:
        shifts = (shift for each in properties if each.name == here["property"] for shift in each.shifts)
        listed += [(path, shift) for shift in shifts for path in shift.paths]
    else:
        listed += properties
    context |= {
        "here": here,
        "then": then,
        "impact": impact,
        "appearing": appearing,
        "refusals": sample_problems([each for each in appearing if each.is_error])[:MOST_REFUSALS],
        "vanishing": vanishing,
        "properties": properties,
        "reshaped": [row for row in impact.queues if row.kind_before != row.kind_after],
        "page": Paginator(listed, PER_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "preview/upgrade/preview.html", context)


def _save_version(request: HttpRequest, scope: Scope) -> HttpResponse:
    edit = SetVersion(version=request.GET.get("to", ""))
    with refusal_as_message(request):
        change = saving.save(scope, [edit], seen=request.POST.get("seen", ""))
        messages.success(request, f"The draft is now for {change.content.scheduler_title}.")
        return redirect("findings" if change.content.checks.errors else "queues", scope.cluster.name, change.at)
    return redirect(request.get_full_path())


def _default_version(content: EvaluatedSpec) -> str:
    """The next version, or the one before the newest."""
    versions = content.scheduler.versions
    index = versions.index(content.spec.version)
    return versions[index + 1 if index + 1 < len(versions) else index - 1]
