from typing import NamedTuple

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from queueconf.core import bundle
from queueconf.core.protocols.live import Connector, DriftDifference, Procedure, ProcedureStep
from queueconf.core.text.inputs import InputError
from queueconf.web.apps.background.models import Heartbeat
from queueconf.web.apps.clusters.access import ClusterVisit
from queueconf.web.apps.clusters.models import Role
from queueconf.web.apps.live import apply_actions
from queueconf.web.apps.live.drift_status import DriftStatus
from queueconf.web.apps.live.models import Apply, Connection, connector_of
from queueconf.web.apps.live.standbys import StandbyRestarts
from queueconf.web.apps.rollout.deployed import deployed_revision
from queueconf.web.common import questions
from queueconf.web.common.forms import render_form
from queueconf.web.common.locations import parse_whole_number
from queueconf.web.common.refusals import Refused, refusal_as_message
from queueconf.web.pages.common.downloads import UNAPPROVED_PREFIX, attachment, is_unapproved
from queueconf.web.pages.common.template_filters import html_id


class ShownMove(NamedTuple):
    number: int
    move: ProcedureStep
    differences: list[DriftDifference]

    @property
    def is_cut_short(self) -> bool:
        """review/live/steps.html first shows 8 keys, and 200 characters of each value."""
        texts = (text or "" for each in self.differences for text in (each.expected, each.found))
        return len(self.differences) > 8 or any(len(text) > 200 for text in texts)


def confirm(request: HttpRequest, name: str) -> HttpResponse:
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
        standing, procedure = apply_actions.plan_apply(cluster, revision)
    except (Refused, InputError) as obstacle:
        context |= {"obstacle": str(obstacle), "open_apply": Apply.open_on(cluster)}
        context["connection"] = Connection.of(cluster)
        context["is_to_mark"] = (
            isinstance(obstacle, apply_actions.AlreadyApplied) and deployed_revision(cluster) != revision
        )
    else:
        context |= {
            "standing": standing,
            "procedure": procedure,
            "seen": apply_actions.confirmation_digest(standing, procedure),
        }
        context["steps"] = _shown(standing.connector, procedure)
        context["needs_restarts"] = any(move.standbys for move in procedure.moves)
    return render_form(request, "review/live/confirm.html", context)


@require_safe
def progress(request: HttpRequest, name: str) -> HttpResponse:
    visit = ClusterVisit(request, name)
    apply = Apply.objects.filter(cluster=visit.cluster, number=parse_whole_number(request.GET.get("apply", ""))).first()
    if apply is None:
        return redirect("live", name)
    is_stalled = apply.is_stalled
    has_no_worker = apply.is_active and not Heartbeat.live().exists()
    version = html_id(
        repr((apply.state, apply.steps_done, apply.remark, apply.is_vouched_for, is_stalled, has_no_worker))
    )
    if request.GET.get("unless") == version:
        return HttpResponse(status=204)
    context = {"visit": visit, "section": "live", "apply": apply, "is_stalled": is_stalled, "version": version}
    context |= {"has_no_worker": has_no_worker, "steps": _shown(connector_of(visit.cluster), apply.procedure)}
    context["needs_confirmation"] = _needs_confirmation(apply)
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
    visit, number = ClusterVisit(request, name, Role.ADMIN), parse_whole_number(request.POST.get("apply", ""))
    with refusal_as_message(request):
        apply_actions.confirm_standbys(
            visit.user, visit.cluster, number, step=parse_whole_number(request.POST.get("step", ""))
        )
    return redirect(f"{reverse('live-progress', args=[name])}?apply={number}")


@require_safe
def step_file(request: HttpRequest, name: str) -> HttpResponse:
    """The configuration as a step leaves it, for the standbys to start with."""
    visit = ClusterVisit(request, name)
    apply = Apply.objects.filter(cluster=visit.cluster, number=parse_whole_number(request.GET.get("apply", ""))).first()
    if apply is None:
        return redirect("live", name)
    step, content = parse_whole_number(request.GET.get("step", "")), apply.revision.content
    if not 1 <= step <= len(apply.procedure.moves):
        raise Http404
    spec = connector_of(visit.cluster).with_keys(content.spec, apply.procedure.keys_after(step))
    files = content.scheduler.write(spec)
    prefix = f"{UNAPPROVED_PREFIX if is_unapproved(apply.revision) else ''}apply-{apply.number}-step-{step}"
    if len(files) > 1:
        return attachment(f"{prefix}-files.zip", bundle.pack(files))
    ((file_name, data),) = files.items()
    return attachment(f"{prefix}-{file_name}", data)


def _needs_confirmation(apply: Apply) -> bool:
    """Whether all that it still waits for is standbys that queueconf cannot see."""
    if not apply.awaits_standbys or not apply.is_active or apply.is_vouched_for or apply.standby_starts is None:
        return False
    standing = DriftStatus.of(Connection.of(apply.cluster))
    return (
        standing is not None and not StandbyRestarts.since(apply.standby_starts, standing.reading, apply.procedure).due
    )


def _shown(connector: Connector, procedure: Procedure) -> list[ShownMove]:
    return [
        ShownMove(done + 1, move, connector.compare_keys(procedure.keys_after(done), procedure.keys_after(done + 1)))
        for done, move in enumerate(procedure.moves)
    ]
