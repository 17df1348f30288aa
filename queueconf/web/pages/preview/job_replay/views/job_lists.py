"""Serves the "Replay jobs" page: the cluster's lists of jobs, or the results of the one that the URL names.

There is no background worker. Each request takes the replay a little further, and the page asks again until it is done.
"""

import time

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect
from django.utils.http import content_disposition_header

from queueconf.core.simulation.job_replay import read_jobs
from queueconf.core.workloads.jobs import JobEnding, JobReplay
from queueconf.web.apps.job_replay import actions
from queueconf.web.apps.job_replay.models import JobList, group_table_of
from queueconf.web.apps.job_replay.run import get_or_start_run
from queueconf.web.common.forms import post_data
from queueconf.web.common.locations import Location, parse_whole_number, requested_page
from queueconf.web.common.questions import confirm
from queueconf.web.common.refusals import refusal_as_message
from queueconf.web.pages.preview.job_replay.csv_export import csv_chunks
from queueconf.web.pages.preview.job_replay.forms import JobListForm
from queueconf.web.pages.preview.job_replay.report import URL_PARAMETERS, Report
from queueconf.web.pages.preview.job_replay.tallies import Tallies
from queueconf.web.pages.workbench.scope import Scope

LISTS_PER_PAGE = 25
# How long one request works on a replay. The longer time is for a browser that does not ask again by itself.
SECONDS_PER_POLL = 0.5
SECONDS_WITHOUT_POLLING = 15.0
_ENDING_LABELS = {JobEnding.RECORDED: "as recorded", JobEnding.NEVER: "never", JobEnding.AT_ONCE: "at once"}


def replay_jobs(request: HttpRequest, name: str, at: str) -> HttpResponseBase:
    scope = Scope.for_form_page(request, name, at)
    if "delete" in request.POST:
        _delete_list(scope, parse_whole_number(request.POST.get("delete", "")))
    elif request.method == "POST" or not request.GET.get("list"):
        return _lists_page(scope)
    elif job_list := scope.cluster.job_lists.filter(pk=parse_whole_number(request.GET.get("list", ""))).first():
        return _results_page(scope, job_list)
    else:
        messages.error(request, "There is no such list. It may have been deleted.")
    return redirect(request.path)


def _delete_list(scope: Scope, pk: int) -> None:
    with refusal_as_message(scope.request):
        if job_list := scope.cluster.job_lists.filter(pk=pk).first():
            confirm(f"Delete “{job_list}”?", "It goes for everyone on this cluster.", button="Delete", danger=True)
        actions.delete_job_list(scope.user, scope.cluster, pk)
        scope.notify("The list is deleted.")


def _lists_page(scope: Scope) -> HttpResponse:
    request = scope.request
    form = JobListForm(post_data(request), request.FILES or None)
    if imported := form.read(lambda file: read_jobs(scope.scheduler, file)):
        job_list = actions.add_job_list(scope.user, scope.cluster, form.list_name, imported.jobs)
        scope.notify(warnings=imported.notes)
        return redirect(scope.page("replay-jobs").with_query(list=str(job_list.pk)))
    lists = scope.cluster.job_lists.select_related("added_by")
    context = {
        "form": form,
        "page": requested_page(request, lists, per_page=LISTS_PER_PAGE),
        "group_table": group_table_of(scope.cluster),
    }
    return scope.render("preview/job_replay/lists.html", context, section="simulate")


def _results_page(scope: Scope, job_list: JobList) -> HttpResponseBase:
    if scope.content.checks.errors:
        return scope.render("preview/simulator/would_not_start.html", {}, section="simulate")
    request = scope.request
    here = Location.from_request(request, "list", "ask", "finish", *URL_PARAMETERS)
    endings = list(JobEnding) if job_list.is_recorded else [JobEnding.NEVER, JobEnding.AT_ONCE]
    ending = JobEnding(here["finish"]) if here["finish"] in endings else endings[0]
    replay = JobReplay(job_list.is_recorded and here["ask"] == "recorded", ending)
    table = group_table_of(scope.cluster)
    run = get_or_start_run(scope.content, job_list, table, replay)
    base_run = get_or_start_run(scope.runnable_base, job_list, table, replay) if scope.runnable_base else None
    runs = [run, base_run] if base_run else [run]
    wants_csv = "csv" in request.GET
    deadline = time.monotonic() + (SECONDS_WITHOUT_POLLING if wants_csv or "more" in request.GET else SECONDS_PER_POLL)
    for pending in runs:
        pending.advance(deadline)
    report = Report(run, base_run, scope.moves, here) if all(each.is_done for each in runs) else None

    if wants_csv and report:
        name = content_disposition_header(True, f"{scope.cluster}-list-{job_list.pk}-{scope.at.replace('s/', '-')}.csv")
        return StreamingHttpResponse(csv_chunks(report), content_type="text/csv", headers={"Content-Disposition": name})
    if wants_csv:
        scope.notify(warnings=["The list has to be run again first. Download it when that is done."])
        return redirect(str(here))
    context = {
        "here": here,
        "unfiltered": Location(here.path, here.without(*URL_PARAMETERS)),
        "job_list": job_list,
        "replay": replay,
        "endings": [(choice, _ENDING_LABELS[choice]) for choice in endings],
        "done": sum(len(each.results.entries) for each in runs),
        "total": job_list.size * len(runs),
        "report": report,
        "tallies": Tallies(report) if report else None,
        "base_scope": Scope(request, scope.cluster.name, scope.revision.at) if report and base_run else None,
    }
    is_poll = request.headers.get("HX-Target") == "run"
    template = "preview/job_replay/results.html#run" if is_poll else "preview/job_replay/results.html"
    return scope.render(template, context, section="simulate")
