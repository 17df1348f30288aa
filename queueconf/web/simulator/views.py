from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from queueconf.core.events import Event, Submission
from queueconf.core.inputs import InputError
from queueconf.core.scenarios import in_words
from queueconf.core.spec import Scenario
from queueconf.schedulers.example import EXAMPLE_SUBMISSIONS
from queueconf.web.addresses import Location, whole_number
from queueconf.web.clusters.models import Role
from queueconf.web.forms import posted, render_form
from queueconf.web.refusals import refusal_on
from queueconf.web.runs.directory import with_groups
from queueconf.web.simulator import sequence
from queueconf.web.simulator.forms import EventForm, FinishForm, SubmissionForm, WaitForm
from queueconf.web.simulator.keeping import RemoveScenarioForm, ScenarioForm, StaticForm
from queueconf.web.simulator.playback import Playback
from queueconf.web.workbench import editing
from queueconf.web.workbench.chart import Chart
from queueconf.web.workbench.forms import EditForm
from queueconf.web.workbench.outline import Outline, wants_only_outline
from queueconf.web.workbench.panel import tiles
from queueconf.web.workbench.scope import Scope
from queueconf.web.workbench.table import Table, value_rows

STATIC_TREE = "static"


def simulate(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at, Role.EDITOR if request.method == "POST" else Role.VIEWER)
    context: dict[str, Any] = {"section": "simulate", "view": "simulate", "visit": scope, "scope": scope}
    if scope.content.checks.errors:
        return render_form(request, "simulator/would_not_start.html", context)
    here = Location.of(request, "jobs", "scenario", "start", "step", "queue", "partition", "find", "show", "open")
    saved = scope.content.spec.scenario(here["scenario"])
    with_reply = scope.content.spec.live is not None and (saved.with_reply if saved else here["start"] != STATIC_TREE)
    static = STATIC_TREE * (scope.content.spec.live is not None and not with_reply)
    start = Location(here.path, {"partition": here["partition"], "start": static})
    try:
        events = _events(here, saved)
    except InputError as error:
        messages.error(request, str(error))
        return redirect(str(start))

    step = min(whole_number(here["step"]) or len(events), len(events))
    playback = Playback(scope.content, events[:step], with_reply=with_reply)
    adding = _event_forms(request, playback)
    if (form := next((each for each in adding.values() if each.is_bound), None)) and form.is_valid():
        with refusal_on(form):
            event = form.event()
            event = with_groups(request, scope.cluster, event) if isinstance(event, Submission) else event
            return redirect(start.to(jobs=sequence.encode([*events, event])))

    outcome = playback.last.outcome if playback.last else None
    path = here["queue"] or (outcome and (outcome.placed or next(reversed(outcome.created), "")))
    queue = playback.tree.find(path) if path else None
    outline = Outline(request, scope, here, playback.tree, queue, playback)
    if wants_only_outline(request):
        return render(request, "workbench/outline.html#outline", {"here": here, "outline": outline})

    keeping: dict[str, EditForm] = {}
    if outcome and (request.GET.get("do") == "save" or editing.posted_to(request, "scenario")):
        data, label = editing.posted_to(request, "scenario"), outline.partition
        keeping["scenario_form"] = keep = ScenarioForm(
            data, events[:step], outcome, saved, label=label, with_reply=with_reply
        )
        if placed := playback.tree.find(outcome.placed or ""):
            keep.suggest(placed)
    if queue and queue.dynamic:
        keeping["static_form"] = StaticForm(editing.posted_to(request, "static"), queue)
    if request.method == "POST" and (response := editing.submit(request, scope, "simulate", here, keeping)):
        return response

    whole = playback if step == len(events) else Playback(scope.content, events, with_reply=with_reply)
    context |= adding | keeping | {
        "here": here,
        "start": start,
        "values_page": here,
        "step": step,
        "playback": playback,
        "whole": whole,
        "outcome": outcome,
        "shifts": playback.shifts(outline.partition),
        "links": _links(scope, start, events),
        "result": next((each for each in scope.content.scenarios if each.scenario == saved), None),
        "with_reply": with_reply,
        "outline": outline,
        "chart": Chart(playback.tree, queue, outline.partition, here),
        "queue": queue,
        "read_only": True,
    }  # fmt: skip
    if outcome and scope.base and not scope.base.checks.errors:
        context["on_base"] = Playback(scope.base, events[:step], with_reply=with_reply).outcomes[-1]
    if queue:
        rows = value_rows(scope, queue, None, authored=not queue.dynamic)
        context |= {
            "tiles": tiles(scope, queue, outline.partition, None),
            "table": Table(scope, here, rows, compared=False),
        }
    return render_form(request, "simulator/simulate.html", context)


def scenarios(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope, form = Scope(request, name, at), RemoveScenarioForm(posted(request))
    if request.method == "POST" and (
        saved := editing.submit(request, scope, "scenarios", Location.of(request), {"": form})
    ):
        return saved
    spec, base = scope.content.spec, scope.base.spec if scope.base else scope.content.spec
    results = {each.scenario.name: each for each in scope.content.scenarios}
    held_before = {each.scenario.name for each in (scope.base.scenarios if scope.base else ()) if not each.fault}
    rows = [
        {
            "scenario": each,
            "expected": in_words(each.expect),
            "result": results.get(each.name),
            "held_before": each.name in held_before,
            "change": "" if each in base.scenarios else "edited" if base.scenario(each.name) else "new",
        }
        for each in sorted(spec.scenarios, key=lambda each: not (each.name in results and results[each.name].fault))
    ]
    context = {"section": "simulate", "view": "scenarios", "visit": scope, "scope": scope, "form": form, "rows": rows}
    removed = [each.name for each in base.scenarios if not spec.scenario(each.name)]
    return render_form(request, "simulator/scenarios.html", context | {"removed": removed})


def _events(here: Location, saved: Scenario | None) -> list[Event]:
    if saved:
        return [*saved.before, saved.submit]
    if here["scenario"]:
        raise InputError(f"There is no scenario “{here['scenario']}” here.")
    return sequence.decode(here["jobs"])


def _event_forms(request: HttpRequest, playback: Playback) -> dict[str, EventForm]:
    last = playback.outcomes[-1].submission if playback.outcomes else None
    asked = request.GET
    return {
        "form": SubmissionForm(asked) if "job-user" in asked else SubmissionForm.like(last, asked.get("requested", "")),
        "finish_form": FinishForm(asked if "finish-number" in asked else None),
        "wait_form": WaitForm(asked if "wait-amount" in asked else None),
    }


def _links(scope: Scope, start: Location, events: Sequence[Event]) -> dict[str, str]:
    links = {"example": start.to(jobs=sequence.encode(EXAMPLE_SUBMISSIONS), step="1") * scope.cluster.is_example}
    try:
        jobs, one_fewer = sequence.encode(events), sequence.encode(events[:-1])
    except InputError:
        # A scenario from a file may be longer than a link can be.
        return links
    other_start = start.to(jobs=jobs, start="" if start["start"] else STATIC_TREE)
    return links | {"one_fewer": start.to(jobs=one_fewer), "other_start": other_start}
