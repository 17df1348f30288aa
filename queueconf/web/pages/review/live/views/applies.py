"""These views start an apply, which sends a revision to the cluster step by step, and follow or stop it."""

from collections.abc import Iterator
from typing import NamedTuple

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from queueconf.core.protocols.live import Connector, Procedure, ProcedureStep
from queueconf.core.text.inputs import InputError
from queueconf.evaluation.plans import KeyChange
from queueconf.web.apps.background.models import Heartbeat
from queueconf.web.apps.clusters.access import ClusterVisit
from queueconf.web.apps.clusters.models import Role
from queueconf.web.apps.live import apply_actions
from queueconf.web.apps.live.drift_status import DriftStatus
from queueconf.web.apps.live.models import Apply, Connection, StepProgress, connector_of
from queueconf.web.apps.live.standbys import StandbyRestarts
from queueconf.web.apps.rollout.actions import deployed_revision
from queueconf.web.common import questions
from queueconf.web.common.forms import render_form
from queueconf.web.common.locations import parse_whole_number
from queueconf.web.common.refusals import Refused, refusal_as_message
from queueconf.web.pages.common.downloads import UNAPPROVED_PREFIX, file_or_zip, is_unapproved
from queueconf.web.pages.common.template_filters import html_id
from queueconf.web.pages.review.rollout.plan import has_long_value
from queueconf.web.pages.workbench.badge import Badge


class ApplyStep(NamedTuple):
    """One step of an apply, as templates/review/live/steps.html shows it."""

    number: int
    move: ProcedureStep
    key_changes: list[KeyChange]
    # None before the apply has started, and for a step that is still to come.
    status: Badge | None

    @property
    def is_cut_short(self) -> bool:
        """Whether there is more than the template shows at first: 8 keys, and 200 characters of each value."""
        return len(self.key_changes) > 8 or has_long_value(self.key_changes)


def confirm(request: HttpRequest, name: str) -> HttpResponse:
    """Shows the steps that would apply a revision. A POST starts them."""
    visit = ClusterVisit(request, name, Role.ADMIN)
    cluster = visit.cluster
    number = parse_whole_number(request.GET.get("revision", ""), cluster.latest.number)
    revision = get_object_or_404(cluster.revisions, number=number)
    context: dict[str, object] = {"visit": visit, "section": "live", "revision": revision}
    if request.method == "POST":
        try:
            seen, overwrite = request.POST.get("seen", ""), "overwrite" in request.POST
            return redirect(apply_actions.start(visit.user, revision, seen=seen, overwrite=overwrite))
        except (Refused, InputError) as refusal:
            context["refusal"] = str(refusal)
    try:
        status, procedure = apply_actions.plan_apply(cluster, revision)
    except (Refused, InputError) as obstacle:
        is_already_applied = isinstance(obstacle, apply_actions.AlreadyApplied)
        context |= {
            "obstacle": str(obstacle),
            "open_apply": Apply.open_on(cluster),
            "connection": Connection.for_cluster(cluster),
            "needs_deployed_mark": is_already_applied and deployed_revision(cluster) != revision,
        }
    else:
        context |= {
            "drift_status": status,
            "differences": status.drift.differences,
            "procedure": procedure,
            "seen": apply_actions.confirmation_digest(status, procedure),
            "steps": list(_steps(status.connector, procedure)),
            "needs_restarts": any(move.standbys for move in procedure.moves),
        }
    return render_form(request, "review/live/confirm.html", context)


@require_safe
def progress(request: HttpRequest, name: str) -> HttpResponse:
    """Shows an apply's progress. The page polls this view, and gets 204 while its `version` is still current."""
    visit = ClusterVisit(request, name)
    apply = _requested_apply(request, visit)
    if apply is None:
        return redirect("live", name)
    is_stalled = apply.is_stalled
    has_no_worker = apply.is_active and not Heartbeat.live().exists()
    version = html_id(
        repr((apply.state, apply.steps_done, apply.remark, apply.is_vouched_for, is_stalled, has_no_worker))
    )
    if request.GET.get("unless") == version:
        return HttpResponse(status=204)
    context = {
        "visit": visit,
        "section": "live",
        "apply": apply,
        "is_stalled": is_stalled,
        "has_no_worker": has_no_worker,
        "version": version,
        "steps": list(_steps(connector_of(visit.cluster), apply.procedure, apply)),
        "needs_confirmation": _needs_confirmation(apply),
    }
    return render(request, "review/live/progress.html", context)


@require_POST
def stop(request: HttpRequest, name: str) -> HttpResponse:
    visit, number = ClusterVisit(request, name, Role.ADMIN), parse_whole_number(request.POST.get("apply", ""))
    with refusal_as_message(request):
        questions.confirm(
            f"Stop apply {number} for good?", "The steps that are done stay done.", button="Stop", danger=True
        )
        apply = apply_actions.stop(visit.user, visit.cluster, number)
        messages.success(request, f"Apply {number} is {apply.state}.")
    return redirect(f"{reverse('live-progress', args=[name])}?apply={number}")


@require_POST
def resume(request: HttpRequest, name: str) -> HttpResponse:
    visit, number = ClusterVisit(request, name, Role.ADMIN), parse_whole_number(request.POST.get("apply", ""))
    with refusal_as_message(request):
        apply_actions.resume(visit.user, visit.cluster, number)
    return redirect(f"{reverse('live-progress', args=[name])}?apply={number}")


@require_POST
def confirm_standbys(request: HttpRequest, name: str) -> HttpResponse:
    """Takes an admin's word that the standbys were restarted, so that the apply goes on."""
    visit, number = ClusterVisit(request, name, Role.ADMIN), parse_whole_number(request.POST.get("apply", ""))
    with refusal_as_message(request):
        apply_actions.confirm_standbys(
            visit.user, visit.cluster, number, step=parse_whole_number(request.POST.get("step", ""))
        )
    return redirect(f"{reverse('live-progress', args=[name])}?apply={number}")


@require_safe
def step_file(request: HttpRequest, name: str) -> HttpResponse:
    """Sends the configuration as a step leaves it, for the standbys to restart with."""
    visit = ClusterVisit(request, name)
    apply = _requested_apply(request, visit)
    if apply is None:
        return redirect("live", name)
    step, content = parse_whole_number(request.GET.get("step", "")), apply.revision.content
    if not 1 <= step <= len(apply.procedure.moves):
        raise Http404
    spec = connector_of(visit.cluster).with_keys(content.spec, apply.procedure.keys_after(step))
    prefix = f"{UNAPPROVED_PREFIX if is_unapproved(apply.revision) else ''}apply-{apply.number}-step-{step}"
    return file_or_zip(prefix, content.scheduler.write(spec), "files")


def _requested_apply(request: HttpRequest, visit: ClusterVisit) -> Apply | None:
    return visit.cluster.applies.filter(number=parse_whole_number(request.GET.get("apply", ""))).first()


def _needs_confirmation(apply: Apply) -> bool:
    """Whether the apply now waits only for standbys whose restart queueconf cannot see."""
    if not apply.awaits_standbys or not apply.is_active or apply.is_vouched_for or apply.standby_starts is None:
        return False
    status = DriftStatus.from_connection(Connection.for_cluster(apply.cluster))
    return status is not None and not StandbyRestarts.since(apply.standby_starts, status.reading, apply.procedure).due


def _steps(connector: Connector, procedure: Procedure, apply: Apply | None = None) -> Iterator[ApplyStep]:
    for number, move in enumerate(procedure.moves, 1):
        differences = connector.compare_keys(procedure.keys_after(number - 1), procedure.keys_after(number))
        key_changes = [KeyChange(key.subject, key.expected, key.found) for key in differences]
        yield ApplyStep(number, move, key_changes, _step_status(apply, number) if apply else None)


def _step_status(apply: Apply, number: int) -> Badge | None:
    if number < apply.step:
        return Badge("done", "green")
    if number > apply.step:
        return None if apply.is_open else Badge("not done")
    if apply.is_open:
        return Badge("now" if apply.is_active else "next", f"apply-{apply.state}")
    if apply.sending == StepProgress.READ_BACK:
        return Badge("standbys not done", "amber")
    return Badge("not done") if apply.sending == StepProgress.NOT_YET else Badge("unknown", "amber")
