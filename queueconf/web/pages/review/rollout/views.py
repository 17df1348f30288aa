"""These views show and download a rollout plan, manage live files, and mark which revision is deployed."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.text import capfirst
from django.views.decorators.http import require_POST, require_safe

from queueconf.core import bundle
from queueconf.core.bundle.rollout_files import step_files
from queueconf.web.apps.clusters.access import ClusterVisit
from queueconf.web.apps.clusters.models import Role
from queueconf.web.apps.rollout import actions
from queueconf.web.common.forms import post_data, render_form
from queueconf.web.common.locations import next_url, parse_whole_number, requested_page
from queueconf.web.common.refusals import refusal_as_message
from queueconf.web.pages.common.downloads import UNAPPROVED_PREFIX, attachment, file_or_zip
from queueconf.web.pages.review.rollout.forms import LiveFileForm
from queueconf.web.pages.review.rollout.plan import RolloutPage
from queueconf.web.pages.workbench.scope import Scope
from queueconf.web.pages.workbench.waiting import waits_to_the_end

MOST_FILES_SHOWN = 5


def rollout(request: HttpRequest, name: str, at: str) -> HttpResponse:
    """Shows the plan, or the one step that the query names. A POST uploads a live file to plan from."""
    scope = Scope(request, name, at)
    form = LiveFileForm(post_data(request), request.FILES, scope.content)
    if form.is_valid():
        file = actions.add_live_file(scope.user, scope.cluster, form.name, form.spec)
        for notice in form.notices:
            messages.warning(request, notice)
        return redirect(scope.page("rollout").with_query(file=str(file.pk)))

    rollout_page = RolloutPage(request, scope)
    files = scope.cluster.live_files.select_related("uploaded_by").order_by("-pk")[:MOST_FILES_SHOWN]
    context = {
        "section": "changes" if scope.change else "history",
        "visit": scope,
        "scope": scope,
        "rollout": rollout_page,
        "form": form,
        "live_files": files,
    }
    number = parse_whole_number(request.GET.get("step", ""))
    steps = rollout_page.way.steps if rollout_page.way else []
    if 1 <= number <= len(steps):
        page = requested_page(request, steps[number - 1].key_changes, per_page=200)
        return render_form(request, "review/rollout/step.html", context | {"item": steps[number - 1], "page": page})
    return render_form(request, "review/rollout/rollout.html", context)


@require_POST
def delete_live_file(request: HttpRequest, name: str, pk: int) -> HttpResponse:
    visit = ClusterVisit(request, name)
    with refusal_as_message(request):
        if file := visit.cluster.live_files.filter(pk=pk).first():
            actions.delete_live_file(visit.user, file)
        messages.success(request, "The live file is deleted.")
    return redirect(next_url(request, reverse("rollout", args=[name, "latest"])))


@require_safe
@waits_to_the_end
def download(request: HttpRequest, name: str, at: str) -> HttpResponse:
    """Sends one step's files or API payloads. If the query names no step, it sends the whole plan."""
    scope = Scope(request, name, at)
    rollout, scheduler = RolloutPage(request, scope), scope.content.scheduler
    way = rollout.way
    if way is None or request.GET.get("plan", way.digest) != way.digest:
        messages.error(request, "That plan is out of date, so nothing was downloaded. Check this page first.")
        return redirect(str(rollout.here))
    mark = UNAPPROVED_PREFIX if rollout.is_unapproved else ""
    folder = "rollback" if way.is_back else "rollout"
    if "step" not in request.GET:
        if not way.plan.steps:
            raise Http404
        note = rollout.intermediate_revisions.in_words if rollout.intermediate_revisions else ""
        heading = f"{capfirst(rollout.description)}. {note}".rstrip()
        members = bundle.rollout_members(scheduler, way.plan, mark + folder, heading)
        return attachment(f"{mark}{name}-{str(rollout.target).replace(' ', '-')}-{folder}.zip", bundle.pack(members))

    number = parse_whole_number(request.GET["step"])
    if not 1 <= number <= len(way.plan.steps):
        raise Http404
    step, prefix = way.plan.steps[number - 1], f"{mark}{folder}-step-{number}"
    if request.GET.get("kind") == "payloads":
        return file_or_zip(prefix, dict(step.payloads), "payloads")
    return file_or_zip(prefix, step_files(scheduler, step), "files")


@require_POST
def mark_deployed(request: HttpRequest, name: str, number: int) -> HttpResponse:
    visit = ClusterVisit(request, name, Role.ADMIN)
    with refusal_as_message(request):
        actions.mark_deployed(visit.user, get_object_or_404(visit.cluster.revisions, number=number))
        messages.success(request, f"Revision {number} is marked as deployed. Rollout plans now start from it.")
    return redirect(next_url(request, reverse("history", args=[name])))


@require_POST
def clear_deployed(request: HttpRequest, name: str) -> HttpResponse:
    visit = ClusterVisit(request, name, Role.ADMIN)
    with refusal_as_message(request):
        actions.clear_deployed(visit.user, visit.cluster, seen=parse_whole_number(request.POST.get("seen", "")))
        messages.success(request, "No revision is marked as deployed.")
    return redirect(next_url(request, reverse("history", args=[name])))
