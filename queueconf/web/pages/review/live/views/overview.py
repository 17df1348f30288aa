"""These views show the Live page and handle its buttons: connecting, reading again, and adopting what was read."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from queueconf.web.apps.clusters.access import ClusterVisit
from queueconf.web.apps.clusters.models import Role
from queueconf.web.apps.live import connection_actions, drift_actions
from queueconf.web.apps.live.drift_status import DriftStatus
from queueconf.web.apps.live.models import Apply, Connection, connector_of
from queueconf.web.common.forms import post_data, render_form
from queueconf.web.common.locations import Location, next_url, requested_page
from queueconf.web.common.questions import confirm
from queueconf.web.common.refusals import refusal_as_message, refusal_on
from queueconf.web.pages.review.live import usage
from queueconf.web.pages.review.live.forms import ConnectionForm
from queueconf.web.pages.review.rollout.start import earlier_start
from queueconf.web.pages.workbench.badge import Badge

DIFFERENCES_SHOWN = 12
APPLIES_SHOWN = 5


@require_safe
def overview(request: HttpRequest, name: str) -> HttpResponse:
    visit = ClusterVisit(request, name)
    connection = Connection.for_cluster(visit.cluster)
    applies = visit.cluster.applies.select_related("revision", "started_by").order_by("-number")
    context: dict[str, object] = {
        "visit": visit,
        "section": "live",
        "connection": connection,
        "addresses": _addresses_with_roles(connection) if connection else [],
        "can_connect": visit.user.is_site_admin and visit.is_admin,
        "connector": connector_of(visit.cluster),
        "open_apply": Apply.open_on(visit.cluster),
        "applies": applies[:APPLIES_SHOWN],
    }
    if status := DriftStatus.from_connection(connection):
        context |= _reading_context(request, visit, status)
    return render(request, "review/live/overview.html", context)


def _addresses_with_roles(connection: Connection) -> list[tuple[str, Badge | None]]:
    """Returns each address with its daemon's role, if the last reading worked and tells it."""
    roles = {}
    if (reading := connection.reading) and not connection.problem:
        roles = {
            member.address: Badge(member.role) if member.role else Badge("no answer", "amber")
            for member in reading.members
        }
        roles[reading.address] = Badge("active", "green")
    return [(address, roles.get(address)) for address in connection.endpoint.addresses]


def _reading_context(request: HttpRequest, visit: ClusterVisit, status: DriftStatus) -> dict[str, object]:
    """Returns what the page shows of the cluster's last reading: its drift, usage and nodes."""
    here, reading = Location.from_request(request, "partition", "find", "show"), status.reading
    partitions = usage.partitions_of(reading)
    partition = here["partition"] if here["partition"] in partitions else ""
    rows = usage.usage_rows(reading, visit.scheduler.resources, partition, here["find"].strip())
    return {
        "drift_status": status,
        "here": here,
        "differences": status.drift.differences[: None if here["show"] else DIFFERENCES_SHOWN],
        "partitions": partitions,
        "partition": partition,
        "page": requested_page(request, rows, per_page=100),
        "main_resource": visit.scheduler.resources.types[0],
        "node_count": sum(group.count for group in reading.nodes),
        "node_total": str(visit.scheduler.resources.total(group.total for group in reading.nodes)),
        "dynamic_count": sum(1 for queue in reading.queues if queue.dynamic),
        "has_way_back": status.deployed is not None and earlier_start(status.deployed) is not None,
        "is_snapshot_outdated": bool(drift_actions.snapshot_edits(status)),
    }


@require_POST
def read(request: HttpRequest, name: str) -> HttpResponse:
    """Reads the running cluster now."""
    visit = ClusterVisit(request, name, Role.EDITOR)
    with refusal_as_message(request):
        if connection_actions.pull_reading(visit.user, visit.cluster).problem:
            return redirect("live", name)
    return redirect(next_url(request, reverse("live", args=[name])))


@require_POST
def adopt(request: HttpRequest, name: str) -> HttpResponse:
    """Opens a draft that holds the cluster's drift."""
    visit = ClusterVisit(request, name, Role.EDITOR)
    with refusal_as_message(request):
        connection_actions.pull_reading(visit.user, visit.cluster)
        change, notes = drift_actions.adopt_drift(visit.user, visit.cluster)
        messages.success(request, f"This holds what the cluster has and {change.base} lacks. Review it as any other.")
        for note in notes:
            messages.warning(request, note)
        return redirect(change)
    return redirect("live", name)


@require_POST
def update_snapshot(request: HttpRequest, name: str) -> HttpResponse:
    """Opens a draft with the nodes and the dynamic or busy queues that the cluster has now."""
    visit = ClusterVisit(request, name, Role.EDITOR)
    with refusal_as_message(request):
        return redirect(drift_actions.draft_snapshot_update(visit.user, visit.cluster))
    return redirect("live", name)


def edit_connection(request: HttpRequest, name: str) -> HttpResponse:
    visit = _visit_as_site_admin(request, name)
    saved, connector = Connection.for_cluster(visit.cluster), connector_of(visit.cluster)
    form = ConnectionForm(post_data(request), connector, saved.endpoint if saved else None)
    if form.is_valid():
        with refusal_on(form):
            connection_actions.connect(visit.user, visit.cluster, form.endpoint)
            connection_actions.pull_reading(visit.user, visit.cluster)
            return redirect("live", name)
    context = {"visit": visit, "section": "live", "form": form, "connection": saved, "connector": connector}
    return render_form(request, "review/live/connection.html", context)


@require_POST
def disconnect(request: HttpRequest, name: str) -> HttpResponse:
    visit = _visit_as_site_admin(request, name)
    with refusal_as_message(request):
        text = "Its addresses and the last reading are forgotten."
        confirm(f"Disconnect {visit.cluster}?", text, button="Disconnect", danger=True)
        connection_actions.disconnect(visit.user, visit.cluster)
        messages.success(request, "queueconf no longer contacts this cluster.")
    return redirect("live", name)


def _visit_as_site_admin(request: HttpRequest, name: str) -> ClusterVisit:
    visit = ClusterVisit(request, name)
    if not visit.user.is_site_admin:
        raise PermissionDenied("Only a site admin sets where a cluster is.")
    return visit
