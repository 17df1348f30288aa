from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.text import capfirst
from django.views.decorators.http import require_POST, require_safe

from queueconf.core import bundle
from queueconf.core.bundle.rollout_files import step_files
from queueconf.core.results.rollout import RolloutStep
from queueconf.web.apps.clusters.access import ClusterVisit
from queueconf.web.apps.clusters.models import Role
from queueconf.web.apps.rollout import deployed, live_files
from queueconf.web.common.forms import post_data, render_form
from queueconf.web.common.locations import next_url, parse_whole_number
from queueconf.web.common.refusals import refusal_as_message
from queueconf.web.pages.common.downloads import UNAPPROVED_PREFIX, attachment
from queueconf.web.pages.review.rollout.forms import LiveFileForm
from queueconf.web.pages.review.rollout.plan import Rollout
from queueconf.web.pages.workbench.scope import Scope

LATEST_FILES = 5


def rollout(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at)
    form = LiveFileForm(post_data(request), request.FILES, scope.content)
    if form.is_valid():
        file = live_files.add_live_file(scope.user, scope.cluster, form.name, form.spec)
        for notice in form.notices:
            messages.warning(request, notice)
        return redirect(scope.page("rollout").with_query(file=str(file.pk)))

    shown = Rollout(request, scope)
    files = scope.cluster.live_files.select_related("uploaded_by").order_by("-pk")[:LATEST_FILES]
    context = {
        "section": "changes" if scope.change else "history",
        "visit": scope,
        "scope": scope,
        "rollout": shown,
        "form": form,
        "files": files,
    }
    number = parse_whole_number(request.GET.get("step", ""))
    if opened := next((each for each in (shown.way.steps if shown.way else ()) if each.number == number), None):
        page = Paginator(opened.alterations, 200).get_page(request.GET.get("page"))
        return render_form(request, "review/rollout/step.html", context | {"shown": opened, "page": page})
    return render_form(request, "review/rollout/rollout.html", context)


@require_POST
def delete_live_file(request: HttpRequest, name: str, pk: int) -> HttpResponse:
    visit = ClusterVisit(request, name)
    with refusal_as_message(request):
        if file := visit.cluster.live_files.filter(pk=pk).first():
            live_files.delete_live_file(visit.user, file)
        messages.success(request, "The live file is deleted.")
    return redirect(next_url(request, reverse("rollout", args=[name, "latest"])))


@require_safe
def download(request: HttpRequest, name: str, at: str) -> HttpResponseBase:
    """A step's files, its payloads, or with no step the whole plan."""
    scope = Scope(request, name, at)
    rollout = Rollout(request, scope)
    way = rollout.way
    if way is None or request.GET.get("plan", way.mark) != way.mark:
        messages.error(request, "That plan is out of date, so nothing was downloaded. Check this page first.")
        return redirect(str(rollout.here))
    mark, folder = UNAPPROVED_PREFIX * rollout.is_unapproved, "rollback" if way.is_back else "rollout"
    if "step" not in request.GET:
        if not way.plan.steps:
            raise Http404
        carried = rollout.carried.in_words if rollout.carried else ""
        heading = f"{capfirst(rollout.ends)}. {carried}".rstrip()
        members = bundle.rollout_members(scope.content.scheduler, way.plan, mark + folder, heading)
        return attachment(f"{mark}{name}-{str(rollout.target).replace(' ', '-')}-{folder}.zip", bundle.pack(members))

    number = parse_whole_number(request.GET["step"])
    if not 1 <= number <= len(way.plan.steps):
        raise Http404
    kind = "payloads" if request.GET.get("kind") == "payloads" else "files"
    members = _members(scope, way.plan.steps[number - 1], kind)
    prefix = f"{mark}{folder}-step-{number}"
    if len(members) > 1:
        return attachment(f"{prefix}-{kind}.zip", bundle.pack(members))
    for file_name, data in members.items():
        return attachment(f"{prefix}-{file_name}", data)
    raise Http404


def _members(scope: Scope, step: RolloutStep, kind: str) -> dict[str, bytes]:
    if kind == "payloads":
        return dict(step.payloads)
    return step_files(scope.content.scheduler, step)


@require_POST
def mark_deployed(request: HttpRequest, name: str, number: int) -> HttpResponse:
    visit = ClusterVisit(request, name, Role.ADMIN)
    with refusal_as_message(request):
        deployed.mark_deployed(visit.user, get_object_or_404(visit.cluster.revisions, number=number))
        messages.success(request, f"Revision {number} is marked as deployed. Rollout plans now start from it.")
    return redirect(next_url(request, reverse("history", args=[name])))


@require_POST
def clear_deployed(request: HttpRequest, name: str) -> HttpResponse:
    visit = ClusterVisit(request, name, Role.ADMIN)
    with refusal_as_message(request):
        deployed.clear_deployed(visit.user, visit.cluster, seen=parse_whole_number(request.POST.get("seen", "")))
        messages.success(request, "No revision is marked as deployed.")
    return redirect(next_url(request, reverse("history", args=[name])))
