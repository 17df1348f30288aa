"""These views show or export the audit log of a cluster, or of the whole site."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Count, QuerySet, Window
from django.db.models.functions import RowNumber
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from queueconf.web.apps.accounts.access import current_user, require_site_admin
from queueconf.web.apps.audit.models import Event, Value
from queueconf.web.apps.clusters.access import ClusterVisit
from queueconf.web.common.locations import Location, requested_page
from queueconf.web.pages.review.audit.export import EXPORT_FORMATS
from queueconf.web.pages.review.audit.forms import NO_ACTOR, EventFilterForm

VALUES_PER_EVENT = 5


@require_safe
def cluster_log(request: HttpRequest, name: str) -> HttpResponseBase:
    visit = ClusterVisit(request, name)
    return _show_log(request, visit.cluster.events.all(), visit)


@require_safe
def site_log(request: HttpRequest) -> HttpResponseBase:
    require_site_admin(current_user(request))
    return _show_log(request, Event.objects.all(), None)


def _show_log(request: HttpRequest, events: QuerySet[Event], visit: ClusterVisit | None) -> HttpResponseBase:
    form = EventFilterForm(request.GET, events, whole_site=visit is None)
    matching = form.matching_events()
    export_format = request.GET.get("export", "")
    if form.is_valid() and export_format in EXPORT_FORMATS:
        file_name = f"{visit.cluster if visit else 'queueconf'}-audit.{export_format}"
        headers = {"Content-Disposition": content_disposition_header(True, file_name)}
        return StreamingHttpResponse(
            EXPORT_FORMATS[export_format](matching), content_type="application/octet-stream", headers=headers
        )
    form.fill_choices()
    listed = matching.select_related("cluster").defer("edits").order_by("-pk")
    page = requested_page(request, listed, per_page=100)
    context: dict[str, Any] = {
        "section": "history",
        "visit": visit,
        "base_template": "cluster.html" if visit else "base.html",
        "form": form,
        "here": Location.from_request(request, *form.fields),
        "no_actor": NO_ACTOR,
        "event_count": page.paginator.count,
    }
    values = form.matching_values()
    if page and form.cleaned_data["event"]:
        value_page = requested_page(request, values.filter(event=page[0]).order_by("pk"), per_page=200)
        context |= {"rows": [(page[0], value_page, 0)], "page": value_page, "shows_whole_values": True}
    else:
        context |= {"rows": _with_first_values(list(page), values), "page": page}
    # An export gets here only with a bad filter. The status keeps a script from taking the page for its export.
    return render(request, "review/audit/log.html", context, status=400 if export_format in EXPORT_FORMATS else 200)


def _with_first_values(events: Sequence[Event], values: QuerySet[Value]) -> list[tuple[Event, list[Value], int]]:
    """Returns each event with its first few values and the number of all, since an upload can set thousands."""
    values = values.filter(event__in=events)
    counts = dict(values.values_list("event").annotate(Count("pk")))
    numbered = values.alias(number=Window(RowNumber(), partition_by="event", order_by="pk"))
    first: dict[int, list[Value]] = {}
    for value in numbered.filter(number__lte=VALUES_PER_EVENT).order_by("pk"):
        first.setdefault(value.event_id, []).append(value)
    return [(event, first.get(event.pk, []), counts.get(event.pk, 0)) for event in events]
