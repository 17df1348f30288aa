"""These views list a cluster's revisions, and compare two of them."""

from django.core.paginator import Paginator
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from queueconf.web.apps.changes.lineage import moves_between
from queueconf.web.apps.changes.models import Approval
from queueconf.web.apps.clusters.access import ClusterVisit
from queueconf.web.apps.rollout.models import Deployment
from queueconf.web.common.locations import Location, parse_whole_number, requested_page
from queueconf.web.pages.review.changes.comparison import comparison_context
from queueconf.web.pages.workbench.scope import Scope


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
        "page": requested_page(request, revisions, per_page=50),
        "deployment": deployment,
        "revisions_behind": behind,
        "compared": {"from": max(1, latest - (behind or 1)), "to": latest},
    }
    return render(request, "review/history/revisions.html", context)


@require_safe
def compare(request: HttpRequest, name: str) -> HttpResponse:
    """Compares the revisions "from" and "to". They default to the latest one and the one before it."""
    visit = ClusterVisit(request, name)
    revisions, latest = visit.cluster.revisions, visit.cluster.latest.number
    here = Location.from_request(request, "from", "to", "tab")
    here.state["to"] = here["to"] or str(latest)
    here.state["from"] = here["from"] or str(max(1, parse_whole_number(here["to"]) - 1))
    here.state["tab"] = here["tab"] if here["tab"] in ("edits", "file") else ""
    old, new = (revisions.filter(number=parse_whole_number(here[side])).first() for side in ("from", "to"))
    context = {"section": "history", "visit": visit, "compared": here, "old": old, "new": new}
    if old is None or new is None:
        return render(request, "review/history/compare.html", context)

    first, last = sorted((old.number, new.number))
    between = revisions.filter(number__gt=first, number__lte=last)
    listed = between.select_related("change__author").defer("change__edits_json", "change__undone").order_by("-number")
    page = Paginator(listed, per_page=10).get_page(request.GET.get("between"))
    context |= comparison_context(request, Scope(request, name, new.at), old.content, moves_between(old, new), here)
    context |= {
        "compared_with": old,
        "revisions_between": page,
        "is_backwards": old.number > new.number,
        "later_revisions_url": here.with_query(between=str(page.number - 1)),
        "earlier_revisions_url": here.with_query(between=str(page.number + 1)),
    }
    return render(request, "review/history/compare.html", context)
