"""The home page: the clusters that a user sees."""

from django.db.models import Count, OuterRef, Q, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from queueconf.web.apps.accounts.access import current_user
from queueconf.web.apps.changes.inbox import count_actionable, inbox_sections
from queueconf.web.apps.changes.models import UNDER_REVIEW
from queueconf.web.apps.clusters.access import readable_clusters, visible_clusters
from queueconf.web.apps.clusters.models import Revision


@require_safe
def clusters(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    newest = Revision.objects.filter(cluster=OuterRef("pk")).order_by("-number").values("pk")[:1]
    latest = visible_clusters(user).annotate(newest=Subquery(newest)).values("newest")
    revisions = Revision.objects.filter(pk__in=latest).select_related("cluster", "published_by")
    # Approved ones count too, since telling whether an approval still stands takes the change's effects.
    under_review = Count("cluster__changes", filter=Q(cluster__changes__state__in=UNDER_REVIEW))
    context = {
        "revisions": revisions.annotate(under_review=under_review).order_by("cluster__name"),
        "archived": readable_clusters(user).exclude(archived_at=None),
        "waiting": count_actionable(inbox_sections(user)),
    }
    return render(request, "admin/clusters/list.html", context)
