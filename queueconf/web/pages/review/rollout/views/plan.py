from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from queueconf.web.apps.clusters.access import ClusterVisit
from queueconf.web.apps.rollout import live_files
from queueconf.web.common.forms import post_data, render_form
from queueconf.web.common.locations import next_url, parse_whole_number
from queueconf.web.common.refusals import refusal_as_message
from queueconf.web.pages.review.rollout.forms import LiveFileForm
from queueconf.web.pages.review.rollout.page import Rollout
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
