from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from queueconf.web.apps.changes.models import FINISHED
from queueconf.web.apps.clusters.access import ClusterVisit
from queueconf.web.apps.clusters.models import Role
from queueconf.web.pages.review.changes.page import change_page
from queueconf.web.pages.review.changes.views.fetching import fetch


@require_safe
def changes(request: HttpRequest, name: str) -> HttpResponse:
    visit = ClusterVisit(request, name)
    finished = request.GET.get("show") == "finished"
    everything = (
        visit.cluster.changes.select_related("author", "revision")
        .defer("edits_json", "undone", "revision__spec_json", "revision__bundle")
        .order_by("-number")
    )
    listed = everything.filter(state__in=FINISHED) if finished else everything.exclude(state__in=FINISHED)
    page = Paginator(listed, 50).get_page(request.GET.get("page"))
    context = {"section": "changes", "visit": visit, "page": page, "finished": finished}
    return render(request, "review/changes/list.html", context)


@require_safe
def change(request: HttpRequest, name: str, number: int) -> HttpResponse:
    scope, change = fetch(request, name, number, Role.VIEWER)
    return change_page(request, scope, change)
