"""These views let a site admin set or remove the addresses of a running cluster."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from queueconf.web.apps.clusters.access import ClusterVisit
from queueconf.web.apps.live import connection_actions, reading_actions
from queueconf.web.apps.live.models import Connection, connector_of
from queueconf.web.common.forms import post_data, render_form
from queueconf.web.common.questions import confirm
from queueconf.web.common.refusals import refusal_as_message, refusal_on
from queueconf.web.pages.review.live.forms import ConnectionForm


def connection(request: HttpRequest, name: str) -> HttpResponse:
    visit = _visit_as_site_admin(request, name)
    saved, connector = Connection.of(visit.cluster), connector_of(visit.cluster)
    form = ConnectionForm(post_data(request), connector, saved.endpoint if saved else None)
    if form.is_valid():
        with refusal_on(form):
            connection_actions.connect(visit.user, visit.cluster, form.endpoint)
            reading_actions.pull_reading(visit.user, visit.cluster)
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
