import time

from django.contrib import messages
from django.http import HttpRequest, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header

from queueconf.core.workloads.jobs import JobEnding, JobReplay
from queueconf.web.apps.job_replay import group_lookup
from queueconf.web.apps.job_replay.models import JobList
from queueconf.web.apps.job_replay.run import get_or_start_run
from queueconf.web.common.locations import Location
from queueconf.web.pages.preview.job_replay.download import as_csv
from queueconf.web.pages.preview.job_replay.report import URL_PARAMETERS, Report
from queueconf.web.pages.preview.job_replay.tallies import Tallies
from queueconf.web.pages.workbench.scope import Scope

# In seconds. The longer one is for a browser that does not ask again by itself.
SLICE = 0.5
LONG_SLICE = 15.0


def results(request: HttpRequest, scope: Scope, job_list: JobList, context: dict[str, object]) -> HttpResponseBase:
    if scope.content.checks.errors:
        return render(request, "preview/simulator/would_not_start.html", context)
    here = Location.from_request(request, "list", "ask", "finish", *URL_PARAMETERS)
    endings = list(JobEnding) if job_list.is_recorded else [JobEnding.NEVER, JobEnding.AT_ONCE]
    ending = next((each for each in endings if each == here["finish"]), endings[0])
    replay = JobReplay(job_list.is_recorded and here["ask"] == "recorded", ending)
    table = group_lookup.group_table_of(scope.cluster)
    run = get_or_start_run(scope.content, job_list, table, replay)
    base = get_or_start_run(scope.runnable_base, job_list, table, replay) if scope.runnable_base else None

    runs = [run, base] if base else [run]
    wants_csv = "csv" in request.GET
    deadline = time.monotonic() + (LONG_SLICE if wants_csv or "more" in request.GET else SLICE)
    for each in runs:
        each.advance(deadline)
    report = Report(run, base, scope.moves, here) if all(each.is_done for each in runs) else None

    if wants_csv and report:
        name = content_disposition_header(True, f"{scope.cluster}-list-{job_list.pk}-{scope.at.replace('s/', '-')}.csv")
        return StreamingHttpResponse(as_csv(report), content_type="text/csv", headers={"Content-Disposition": name})
    if wants_csv:
        messages.warning(request, "The list has to be run again first. Download it when that is done.")
        return redirect(str(here))
    context |= {
        "here": here,
        "start": Location(here.path, here.without(*URL_PARAMETERS)),
        "job_list": job_list,
        "replay": replay,
        "endings": endings,
        "report": report,
        "done": sum(len(each.results.each) for each in runs),
        "total": job_list.size * len(runs),
        "is_compared": bool(base),
    }
    if report:
        context["tallies"] = Tallies(report)
        context["base_scope"] = Scope(request, scope.cluster.name, scope.revision.at) if base else None
    is_poll = request.headers.get("HX-Target") == "run"
    return render(
        request, "preview/job_replay/results.html#run" if is_poll else "preview/job_replay/results.html", context
    )
