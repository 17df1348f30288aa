from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from queueconf.core.resources.amounts import Resources
from queueconf.web.apps.clusters.access import ClusterVisit
from queueconf.web.apps.clusters.models import Role
from queueconf.web.apps.live import adoption_actions, reading_actions
from queueconf.web.apps.live.drift_status import DriftStatus
from queueconf.web.apps.live.models import Apply, Connection, connector_of
from queueconf.web.common.locations import Location, next_url
from queueconf.web.common.refusals import refusal_as_message
from queueconf.web.pages.review.live import usage
from queueconf.web.pages.review.rollout.start import earlier_start

QUEUES_A_PAGE = 100
DIFFERENCES_AT_FIRST = 12
APPLIES_SHOWN = 5


@require_safe
def overview(request: HttpRequest, name: str) -> HttpResponse:
    visit = ClusterVisit(request, name)
    connection = Connection.of(visit.cluster)
    applies = Apply.objects.filter(cluster=visit.cluster).order_by("-number")
    context: dict[str, object] = {
        "visit": visit,
        "section": "live",
        "connection": connection,
        "connector": connector_of(visit.cluster),
        "open_apply": Apply.open_on(visit.cluster),
        "applies": applies.select_related("revision", "started_by")[:APPLIES_SHOWN],
    }
    if standing := DriftStatus.of(connection):
        context |= _of_reading(request, visit, standing)
    return render(request, "review/live/overview.html", context)


def _of_reading(request: HttpRequest, visit: ClusterVisit, standing: DriftStatus) -> dict[str, object]:
    here, reading = Location.from_request(request, "partition", "find", "show"), standing.reading
    partitions = usage.partitions_of(reading)
    partition = here["partition"] if here["partition"] in partitions else ""
    rows = usage.usage_rows(reading, visit.scheduler.resource_types, partition, here["find"].strip())
    return {
        "standing": standing,
        "here": here,
        "differences": standing.drift.differences[: None if here["show"] else DIFFERENCES_AT_FIRST],
        "partitions": partitions,
        "partition": partition,
        "page": Paginator(rows, QUEUES_A_PAGE).get_page(request.GET.get("page")),
        "node_count": sum(group.count for group in reading.nodes),
        "node_total": str(Resources.total(group.total for group in reading.nodes)),
        "dynamic_count": sum(queue.dynamic for queue in reading.queues),
        "has_way_back": standing.deployed is not None and earlier_start(standing.deployed) is not None,
        "has_news": bool(adoption_actions.snapshot_edits(standing)),
    }


@require_POST
def read(request: HttpRequest, name: str) -> HttpResponse:
    visit = ClusterVisit(request, name, Role.EDITOR)
    with refusal_as_message(request):
        if reading_actions.pull_reading(visit.user, visit.cluster).problem:
            return redirect("live", name)
    return redirect(next_url(request, reverse("live", args=[name])))


@require_POST
def adopt(request: HttpRequest, name: str) -> HttpResponse:
    visit = ClusterVisit(request, name, Role.EDITOR)
    with refusal_as_message(request):
        reading_actions.pull_reading(visit.user, visit.cluster)
        change, notes = adoption_actions.adopt_drift(visit.user, visit.cluster)
        messages.success(request, f"This holds what the cluster has and {change.base} lacks. Review it as any other.")
        for note in notes:
            messages.warning(request, note)
        return redirect(change)
    return redirect("live", name)


@require_POST
def take_news(request: HttpRequest, name: str) -> HttpResponse:
    visit = ClusterVisit(request, name, Role.EDITOR)
    with refusal_as_message(request):
        return redirect(adoption_actions.draft_snapshot_update(visit.user, visit.cluster))
    return redirect("live", name)
