from django.core.paginator import Paginator
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from queueconf.web.apps.changes.models import Approval
from queueconf.web.apps.clusters.access import ClusterVisit
from queueconf.web.apps.rollout.models import Deployment


@require_safe
def history(request: HttpRequest, name: str) -> HttpResponse:
    visit = ClusterVisit(request, name)
    approvals = Approval.objects.filter(voided=False).select_related("user").order_by("pk")
    revisions = (
        visit.cluster.revisions.select_related("published_by", "change__author")
        .defer("change__edits_json", "change__undone")
        .prefetch_related(Prefetch("change__approvals", approvals, to_attr="counted_approvals"))
        .order_by("-number")
    )
    deployment = Deployment.objects.filter(cluster=visit.cluster).select_related("marked_by").first()
    latest = visit.cluster.latest.number
    behind = latest - deployment.revision.number if deployment else 0
    context = {
        "section": "history",
        "visit": visit,
        "page": Paginator(revisions, 50).get_page(request.GET.get("page")),
        "deployment": deployment,
        "behind": behind,
        "compared": {"from": max(1, latest - (behind or 1)), "to": latest},
    }
    return render(request, "review/history/revisions.html", context)
