from collections.abc import Sequence

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from queueconf.core.events import Submission
from queueconf.core.inputs import InputError
from queueconf.core.scheduler import Tree
from queueconf.core.simulation import Outcome
from queueconf.schedulers.example import EXAMPLE_SUBMISSIONS
from queueconf.web.addresses import Location, whole_number
from queueconf.web.clusters.content import Content
from queueconf.web.display import is_fatal
from queueconf.web.refusals import refusal_on
from queueconf.web.simulator import sequence
from queueconf.web.simulator.forms import SubmissionForm
from queueconf.web.workbench.outline import Outline, wants_only_outline
from queueconf.web.workbench.panel import tiles
from queueconf.web.workbench.scope import Scope
from queueconf.web.workbench.table import Table, value_rows


@require_safe
def simulate(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at)
    context: dict[str, object] = {"section": "simulate", "visit": scope, "scope": scope}
    if scope.content.checks.errors:
        return render(request, "simulator/would_not_start.html", context)
    here = Location.of(request, "jobs", "step", "queue", "partition", "find", "show", "open")
    start = Location(here.path, {"partition": here["partition"]})
    try:
        submissions = sequence.decode(here["jobs"])
    except InputError as error:
        messages.error(request, str(error))
        return redirect(str(start))

    step = min(whole_number(here["step"]) or len(submissions), len(submissions))
    if "job-user" in request.GET:
        form = SubmissionForm(request.GET)
        if form.is_valid():
            with refusal_on(form):
                return redirect(start.to(jobs=sequence.encode([*submissions, form.submission()])))
    else:
        form = SubmissionForm.like(submissions[step - 1] if step else None, request.GET.get("requested", ""))

    tree, outcomes = _run(scope.content, submissions[:step])
    outcome = outcomes[-1] if outcomes else None
    path = here["queue"] or (outcome and (outcome.placed or next(reversed(outcome.created), "")))
    queue = tree.find(path) if path else None
    outline = Outline(request, scope, here, tree, queue, outcomes)
    if wants_only_outline(request):
        return render(request, "workbench/outline.html#outline", {"here": here, "outline": outline})

    context |= {
        "here": here,
        "start": start,
        "values_page": here,
        "form": form,
        "step": step,
        "outcome": outcome,
        "crashed_at": next((number for number, each in enumerate(outcomes[:-1], 1) if is_fatal(each)), None),
        "outcomes": outcomes if step == len(submissions) else _run(scope.content, submissions)[1],
        "one_fewer": start.to(jobs=sequence.encode(submissions[:-1])),
        "example": start.to(jobs=sequence.encode(EXAMPLE_SUBMISSIONS), step="1") if scope.cluster.is_example else "",
        "outline": outline,
        "queue": queue,
        "read_only": True,
    }
    if outcome and scope.base and not scope.base.checks.errors:
        context["on_base"] = _run(scope.base, submissions[:step])[1][-1]
    if queue:
        context["tiles"] = tiles(scope, queue, outline.partition, None)
        context["table"] = Table(
            scope, here, value_rows(scope, queue, None, authored=not queue.dynamic), compared=False
        )
    return render(request, "simulator/simulate.html", context)


def _run(content: Content, submissions: Sequence[Submission]) -> tuple[Tree, list[Outcome]]:
    if not submissions:
        return content.tree, []
    simulation = content.scheduler.simulate(content.spec)
    outcomes = [simulation.submit(each) for each in submissions]
    return simulation.tree, outcomes
