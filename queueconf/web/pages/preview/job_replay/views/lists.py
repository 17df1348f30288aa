from functools import partial

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect

from queueconf.core.simulation.job_replay import read_jobs
from queueconf.web.apps.clusters.access import role_needed_for
from queueconf.web.apps.job_replay import actions, group_lookup
from queueconf.web.common.forms import post_data, render_form
from queueconf.web.common.locations import parse_whole_number
from queueconf.web.common.questions import confirm
from queueconf.web.common.refusals import refusal_as_message
from queueconf.web.pages.preview.job_replay.forms import ListForm
from queueconf.web.pages.preview.job_replay.views.results import results
from queueconf.web.pages.workbench.scope import Scope

LISTS_ON_A_PAGE = 25


def runs(request: HttpRequest, name: str, at: str) -> HttpResponseBase:
    scope = Scope(request, name, at, role_needed_for(request))
    context: dict[str, object] = {"section": "simulate", "view": "runs", "visit": scope, "scope": scope}
    if request.method == "POST" or not request.GET.get("list"):
        return _lists(request, scope, context)
    if job_list := scope.cluster.job_lists.filter(pk=parse_whole_number(request.GET.get("list", ""))).first():
        return results(request, scope, job_list, context)
    messages.error(request, "There is no such list. It may have been deleted.")
    return redirect(request.path)


def _lists(request: HttpRequest, scope: Scope, context: dict[str, object]) -> HttpResponse:
    if "delete" in request.POST:
        pk = parse_whole_number(request.POST.get("delete", ""))
        with refusal_as_message(request):
            if listed := scope.cluster.job_lists.filter(pk=pk).first():
                confirm(f"Delete “{listed}”?", "It goes for everyone on this cluster.", button="Delete", danger=True)
            actions.delete_job_list(scope.user, scope.cluster, pk)
            messages.success(request, "The list is deleted.")
        return redirect(request.path)
    form = ListForm(post_data(request), request.FILES or None)
    if found := form.read(partial(read_jobs, scope.content.scheduler)):
        job_list = actions.add_job_list(scope.user, scope.cluster, form.list_name, found.jobs)
        for note in found.notes:
            messages.warning(request, note)
        return redirect(scope.page("runs").with_query(list=str(job_list.pk)))
    lists = scope.cluster.job_lists.select_related("added_by")
    page = Paginator(lists, LISTS_ON_A_PAGE).get_page(request.GET.get("page"))
    context |= {"form": form, "page": page, "group_table": group_lookup.group_table_of(scope.cluster)}
    return render_form(request, "preview/job_replay/lists.html", context)
