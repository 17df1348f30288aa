"""Serves the "Step by step" page, which plays the events in its URL, or those of a scenario, and shows one step."""

from collections.abc import Sequence

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from queueconf.core.protocols.editors.hierarchy import MakesStatic
from queueconf.core.protocols.tree import Queue
from queueconf.core.results.traces import JobOutcome
from queueconf.core.spec.events import Event, Submission, Wait
from queueconf.core.spec.model import Scenario
from queueconf.core.text.inputs import InputError
from queueconf.web.apps.job_replay.models import groups_of
from queueconf.web.common.locations import Location, parse_whole_number
from queueconf.web.common.refusals import refusal_on
from queueconf.web.pages.preview.simulator import url_encoding
from queueconf.web.pages.preview.simulator.draft_forms import MakeStaticForm, ScenarioForm
from queueconf.web.pages.preview.simulator.event_forms import (
    EventForm,
    FinishForm,
    SubmissionForm,
    WaitForm,
    fill_in_groups,
)
from queueconf.web.pages.preview.simulator.playback import Playback
from queueconf.web.pages.workbench import saving
from queueconf.web.pages.workbench.chart import Chart
from queueconf.web.pages.workbench.forms import EditForm
from queueconf.web.pages.workbench.outline import Outline, wants_only_outline
from queueconf.web.pages.workbench.scope import Scope
from queueconf.web.pages.workbench.value_table import ValueTable, queue_tiles, value_rows

# The value of the query parameter `start` that leaves the scheduler snapshot's queues and applications out.
STATIC_TREE = "static"


def simulate(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope.for_form_page(request, name, at)
    if scope.content.checks.errors:
        return scope.render("preview/simulator/would_not_start.html", {}, section="simulate")
    here = Location.from_request(
        request, "jobs", "scenario", "start", "step", "queue", "partition", "find", "show", "open"
    )
    scenario, has_snapshot = scope.content.spec.scenario(here["scenario"]), scope.content.spec.live is not None
    with_snapshot = has_snapshot and (scenario.with_reply if scenario else here["start"] != STATIC_TREE)
    # The same page before any event.
    start = Location(here.path, {"start": STATIC_TREE if has_snapshot and not with_snapshot else ""})
    try:
        events = _events(here, scenario)
    except InputError as error:
        messages.error(request, str(error))
        return redirect(str(start))
    step = min(parse_whole_number(here["step"]) or len(events), len(events))
    playback = Playback(scope.content, events[:step], with_snapshot=with_snapshot)

    event_forms = _event_forms(scope, playback)
    form = next((form for form in event_forms.values() if form.is_bound), None)
    if form and form.is_valid():
        with refusal_on(form):
            event = form.event()
            event = fill_in_groups(scope, event) if isinstance(event, Submission) else event
            return redirect(start.with_query(jobs=url_encoding.encode([*events, event])))

    outcome = playback.last.outcome if playback.last else None
    path = here["queue"] or (outcome and (outcome.placed or next(reversed(outcome.created), "")))
    queue = playback.tree.find(path) if path else None
    if outcome and "partition" not in request.GET:
        here.state["partition"] = outcome.result.partition
    created = [path for job in playback.outcomes for path in job.created]
    outline = Outline(scope, here, playback.tree, queue, before_step=playback.tree_before, created=created)
    if wants_only_outline(request):
        return scope.render("workbench/outline.html#outline", {"here": here, "outline": outline})
    draft_forms = _draft_forms(scope, playback, outcome, queue, scenario)
    if saved := saving.submit(scope, "simulate", here, draft_forms.values()):
        return saved

    context: dict[str, object] = {
        "here": here,
        "start": start,
        "step": step,
        "playback": playback,
        "all_steps": playback if step == len(events) else Playback(scope.content, events, with_snapshot=with_snapshot),
        "outcome": outcome,
        "side_effects": playback.side_effects(outline.partition),
        "scenario_result": next((result for result in scope.content.scenarios if result.scenario == scenario), None),
        "outline": outline,
        "chart": Chart(playback.tree, queue, outline.partition, here),
        **event_forms,
        **draft_forms,
        **_links(scope, start, events),
    }
    if queue:
        rows = value_rows(scope, queue, None, in_spec=not queue.dynamic)
        table = ValueTable(scope, here, rows, compared=False)
        context |= {"queue": queue, "tiles": queue_tiles(scope, queue, outline.partition), "table": table}
    if outcome and scope.runnable_base:
        on_base = Playback(scope.runnable_base, events[:step], with_snapshot=with_snapshot).outcomes[-1].result
        context |= {"base_result": on_base, "differs_from_base": outcome.result.differs_from(on_base, scope.moves)}
    return scope.render("preview/simulator/simulate.html", context, section="simulate")


def _events(here: Location, scenario: Scenario | None) -> list[Event]:
    if scenario:
        return [*scenario.before, scenario.submit]
    if here["scenario"]:
        raise InputError(f"There is no scenario “{here['scenario']}” here.")
    return url_encoding.decode(here["jobs"])


def _event_forms(scope: Scope, playback: Playback) -> dict[str, EventForm]:
    """Returns the forms that add an event. The one whose fields are in the URL is bound."""
    query, last_job = scope.request.GET, playback.outcomes[-1].submission if playback.outcomes else None
    # Groups that the table gave must not stay behind for the next user.
    if last_job and last_job.groups == groups_of(scope.cluster, last_job.user):
        last_job = last_job.model_copy(update={"groups": ()})
    last_wait = next((played.event for played in reversed(playback.played) if isinstance(played.event, Wait)), None)
    queue = query.get("requested", "")
    return {
        "job_form": SubmissionForm(query) if "job-user" in query else SubmissionForm.filled_from(last_job, queue),
        "finish_form": FinishForm(query if "finish-number" in query else None),
        "wait_form": WaitForm(query) if "wait-amount" in query else WaitForm.filled_from(last_wait),
    }


def _draft_forms(
    scope: Scope, playback: Playback, outcome: JobOutcome | None, queue: Queue | None, scenario: Scenario | None
) -> dict[str, EditForm]:
    """Returns the forms that save the sequence as a scenario, and the queue on screen as a static one."""
    forms: dict[str, EditForm] = {}
    if outcome and (scope.request.GET.get("do") == "save" or scope.is_posted("scenario")):
        forms["scenario_form"] = ScenarioForm(scope, playback, outcome, scenario)
    editor = scope.scheduler.editors.hierarchy
    if queue and isinstance(editor, MakesStatic) and editor.can_make_static(queue):
        forms["static_form"] = MakeStaticForm(scope, editor, queue)
    return forms


def _links(scope: Scope, start: Location, events: Sequence[Event]) -> dict[str, str]:
    """Returns the URLs of the example's jobs, of the sequence without its last event, and of the other start."""
    example_jobs = url_encoding.encode(scope.content.job_simulator.example_jobs)
    links = {"example_url": start.with_query(jobs=example_jobs, step="1")} if scope.cluster.is_example else {}
    try:
        jobs, all_but_last = url_encoding.encode(events), url_encoding.encode(events[:-1])
    except InputError:
        # A scenario from a file may be longer than a link can be.
        return links
    return links | {
        "step_back_url": start.with_query(jobs=all_but_last),
        "other_start_url": start.with_query(jobs=jobs, start="" if start["start"] else STATIC_TREE),
    }
