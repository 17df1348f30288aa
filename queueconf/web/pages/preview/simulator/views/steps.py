from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from queueconf.core.protocols.editors.hierarchy import MakesStatic
from queueconf.core.protocols.tree import Queue
from queueconf.core.spec.events import Event, Submission, Wait
from queueconf.core.spec.model import Scenario
from queueconf.core.text.inputs import InputError
from queueconf.web.apps.clusters.access import role_needed_for
from queueconf.web.apps.job_replay.group_lookup import groups_of
from queueconf.web.common.forms import render_form
from queueconf.web.common.locations import Location, parse_whole_number
from queueconf.web.common.refusals import refusal_on
from queueconf.web.pages.preview.simulator import url_encoding
from queueconf.web.pages.preview.simulator.draft_forms import MakeStaticForm, ScenarioForm
from queueconf.web.pages.preview.simulator.forms import EventForm, FinishForm, SubmissionForm, WaitForm
from queueconf.web.pages.preview.simulator.groups import with_groups
from queueconf.web.pages.preview.simulator.playback import Playback
from queueconf.web.pages.workbench import saving
from queueconf.web.pages.workbench.chart import Chart
from queueconf.web.pages.workbench.forms import EditForm
from queueconf.web.pages.workbench.outline import Outline, wants_only_outline
from queueconf.web.pages.workbench.scope import Scope
from queueconf.web.pages.workbench.tiles import queue_tiles
from queueconf.web.pages.workbench.value_table import ValueTable, value_rows

STATIC_TREE = "static"


def simulate(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at, role_needed_for(request))
    context: dict[str, Any] = {"section": "simulate", "view": "simulate", "visit": scope, "scope": scope}
    if scope.content.checks.errors:
        return render_form(request, "preview/simulator/would_not_start.html", context)
    here = Location.from_request(
        request, "jobs", "scenario", "start", "step", "queue", "partition", "find", "show", "open"
    )
    saved, has_reply = scope.content.spec.scenario(here["scenario"]), scope.content.spec.live is not None
    with_reply = has_reply and (saved.with_reply if saved else here["start"] != STATIC_TREE)
    start = Location(here.path, {"start": STATIC_TREE * (has_reply and not with_reply)})
    try:
        events = _events(here, saved)
    except InputError as error:
        messages.error(request, str(error))
        return redirect(str(start))

    step = min(parse_whole_number(here["step"]) or len(events), len(events))
    playback = Playback(scope.content, events[:step], with_reply=with_reply)
    adding = _event_forms(request, scope, playback)
    if (form := next((each for each in adding.values() if each.is_bound), None)) and form.is_valid():
        with refusal_on(form):
            event = form.event()
            event = with_groups(request, scope.cluster, event) if isinstance(event, Submission) else event
            return redirect(start.with_query(jobs=url_encoding.encode([*events, event])))

    outcome = playback.last.outcome if playback.last else None
    path = here["queue"] or (outcome and (outcome.placed or next(reversed(outcome.created), "")))
    queue = playback.tree.find(path) if path else None
    if outcome and "partition" not in request.GET:
        here.state["partition"] = outcome.result.partition
    outline = Outline(request, scope, here, playback.tree, queue, playback)
    if wants_only_outline(request):
        return render(request, "workbench/outline.html#outline", {"scope": scope, "here": here, "outline": outline})

    keeping = _draft_forms(request, scope, playback, queue, saved)
    if request.method == "POST" and (response := saving.submit(request, scope, "simulate", here, keeping)):
        return response

    context |= {
        **adding,
        **keeping,
        **(_panel(scope, here, queue, outline.partition) if queue else {}),
        "here": here,
        "start": start,
        "step": step,
        "playback": playback,
        "whole": playback if step == len(events) else Playback(scope.content, events, with_reply=with_reply),
        "outcome": outcome,
        "shifts": playback.shifts(outline.partition),
        "links": _links(scope, start, events),
        "result": next((each for each in scope.content.scenarios if each.scenario == saved), None),
        "with_reply": with_reply,
        "outline": outline,
        "chart": Chart(playback.tree, queue, outline.partition, here),
    }
    if outcome and (base := scope.runnable_base):
        on_base = Playback(base, events[:step], with_reply=with_reply).outcomes[-1].result
        context |= {"on_base": on_base, "differs_from_base": outcome.result.differs_from(on_base, scope.moves)}
    return render_form(request, "preview/simulator/simulate.html", context)


def _events(here: Location, saved: Scenario | None) -> list[Event]:
    if saved:
        return [*saved.before, saved.submit]
    if here["scenario"]:
        raise InputError(f"There is no scenario “{here['scenario']}” here.")
    return url_encoding.decode(here["jobs"])


def _event_forms(request: HttpRequest, scope: Scope, playback: Playback) -> dict[str, EventForm]:
    asked, last = request.GET, playback.outcomes[-1].submission if playback.outcomes else None
    # Groups that the table gave must not stay behind for the next user.
    if last and last.groups == groups_of(scope.cluster, last.user):
        last = last.model_copy(update={"groups": ()})
    wait = next((each.event for each in reversed(playback.played) if isinstance(each.event, Wait)), None)
    return {
        "form": SubmissionForm(asked) if "job-user" in asked else SubmissionForm.like(last, asked.get("requested", "")),
        "finish_form": FinishForm(asked if "finish-number" in asked else None),
        "wait_form": WaitForm(asked) if "wait-amount" in asked else WaitForm.like(wait),
    }


def _draft_forms(
    request: HttpRequest, scope: Scope, playback: Playback, queue: Queue | None, saved: Scenario | None
) -> dict[str, EditForm]:
    forms: dict[str, EditForm] = {}
    outcome, posted_scenario = (
        playback.last.outcome if playback.last else None,
        saving.data_posted_to(request, "scenario"),
    )
    if outcome and (request.GET.get("do") == "save" or posted_scenario):
        forms["scenario_form"] = ScenarioForm(posted_scenario, playback, outcome, saved)
    editor = scope.content.scheduler.editors.hierarchy
    if queue and isinstance(editor, MakesStatic) and editor.can_make_static(queue):
        forms["static_form"] = MakeStaticForm(saving.data_posted_to(request, "static"), queue)
    return forms


def _panel(scope: Scope, here: Location, queue: Queue, partition: str) -> dict[str, object]:
    return {
        "queue": queue,
        "tiles": queue_tiles(scope, queue, partition, None),
        "table": ValueTable(scope, here, value_rows(scope, queue, None, authored=not queue.dynamic), compared=False),
        "values_page": here,
        "read_only": True,
    }


def _links(scope: Scope, start: Location, events: Sequence[Event]) -> dict[str, str]:
    links = {
        "example": start.with_query(jobs=url_encoding.encode(scope.content.job_simulator.example_jobs), step="1")
        * scope.cluster.is_example
    }
    try:
        jobs, one_fewer = url_encoding.encode(events), url_encoding.encode(events[:-1])
    except InputError:
        # A scenario from a file may be longer than a link can be.
        return links
    other_start = start.with_query(jobs=jobs, start="" if start["start"] else STATIC_TREE)
    return links | {"one_fewer": start.with_query(jobs=one_fewer), "other_start": other_start}
