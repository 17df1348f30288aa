"""Serves the "Replay jobs" page: the cluster's lists of jobs, or the results of the one that the URL names."""

import math
from dataclasses import replace
from http import HTTPStatus

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect
from django.utils.http import content_disposition_header

from queueconf.core.simulation.job_replay import read_jobs
from queueconf.core.text.inputs import InputError
from queueconf.core.workloads.jobs import JobEnding, JobReplay
from queueconf.web.apps.job_replay import actions
from queueconf.web.apps.job_replay.models import JobList, group_table_of
from queueconf.web.apps.job_replay.run import replay_job_list
from queueconf.web.apps.results.runner import Pending, waiting_at_most
from queueconf.web.common.forms import post_data
from queueconf.web.common.locations import Location, parse_whole_number, requested_page
from queueconf.web.common.questions import confirm
from queueconf.web.common.refusals import refusal_as_message
from queueconf.web.pages.preview.job_replay.csv_export import csv_chunks
from queueconf.web.pages.preview.job_replay.forms import JobListForm
from queueconf.web.pages.preview.job_replay.report import URL_PARAMETERS, Report
from queueconf.web.pages.preview.job_replay.tallies import Tallies
from queueconf.web.pages.workbench import waiting
from queueconf.web.pages.workbench.scope import Scope

LISTS_PER_PAGE = 25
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
    contents = [scope.content, scope.runnable_base] if scope.runnable_base else [scope.content]
    wants_csv = "csv" in request.GET
    runs, report, pending = [], None, None
    try:
        with waiting_at_most(math.inf if wants_csv else waiting.PATIENCE_SECONDS):
            for content in contents:
                runs.append(replay_job_list(content, job_list, table, replay))
        report = Report(runs[0], runs[1] if scope.runnable_base else None, scope.moves, here)
    except Pending as unfinished:
        pending = replace(unfinished, progress=(len(runs) + (unfinished.progress or 0)) / len(contents))
    except InputError as error:
        messages.error(request, str(error))
        return redirect(request.path)

    if wants_csv and report:
        name = content_disposition_header(True, f"{scope.cluster}-list-{job_list.pk}-{scope.at.replace('s/', '-')}.csv")
        return StreamingHttpResponse(csv_chunks(report), content_type="text/csv", headers={"Content-Disposition": name})
    context = {
        "here": here,
        "unfiltered": Location(here.path, here.without(*URL_PARAMETERS)),
        "job_list": job_list,
        "replay": replay,
        "endings": [(choice, _ENDING_LABELS[choice]) for choice in endings],
        "pending": pending,
        "report": report,
        "tallies": Tallies(report) if report else None,
        "base_scope": Scope(request, scope.cluster.name, scope.revision.at) if report and report.base else None,
    }
    is_poll = request.headers.get("HX-Target") == "run"
    template = "preview/job_replay/results.html#run" if is_poll else "preview/job_replay/results.html"
    return scope.render(template, context, section="simulate", status=HTTPStatus.ACCEPTED if pending else None)
