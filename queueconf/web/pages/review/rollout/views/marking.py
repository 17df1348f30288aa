from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from queueconf.web.apps.clusters.access import ClusterVisit
from queueconf.web.apps.clusters.models import Role
from queueconf.web.apps.rollout import deployed
from queueconf.web.common.locations import next_url, parse_whole_number
from queueconf.web.common.refusals import refusal_as_message


@require_POST
def mark_deployed(request: HttpRequest, name: str, number: int) -> HttpResponse:
    visit = ClusterVisit(request, name, Role.ADMIN)
    with refusal_as_message(request):
        deployed.mark_deployed(visit.user, get_object_or_404(visit.cluster.revisions, number=number))
        messages.success(request, f"Revision {number} is marked as deployed. Rollout plans now start from it.")
    return redirect(next_url(request, reverse("history", args=[name])))


@require_POST
def clear_deployed(request: HttpRequest, name: str) -> HttpResponse:
    visit = ClusterVisit(request, name, Role.ADMIN)
    with refusal_as_message(request):
        deployed.clear_deployed(visit.user, visit.cluster, seen=parse_whole_number(request.POST.get("seen", "")))
        messages.success(request, "No revision is marked as deployed.")
    return redirect(next_url(request, reverse("history", args=[name])))
