from collections.abc import Sequence
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, QuerySet, Window
from django.db.models.functions import RowNumber
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from queueconf.web.apps.accounts.access import current_user, require_site_admin
from queueconf.web.apps.audit.models import Event, Value
from queueconf.web.apps.clusters.access import ClusterVisit
from queueconf.web.common.locations import Location
from queueconf.web.pages.review.audit.export import FORMATS
from queueconf.web.pages.review.audit.forms import NO_ACTOR, FilterForm

FIRST_VALUES = 5


@require_safe
def cluster_log(request: HttpRequest, name: str) -> HttpResponseBase:
    visit = ClusterVisit(request, name)
    return _log(request, visit.cluster.events.all(), visit)


@require_safe
def site_log(request: HttpRequest) -> HttpResponseBase:
    require_site_admin(current_user(request))
    return _log(request, Event.objects.all(), None)


def _log(request: HttpRequest, events: QuerySet[Event], visit: ClusterVisit | None) -> HttpResponseBase:
    form = FilterForm(request.GET, events, whole_site=visit is None)
    matching = form.matching()
    kind = request.GET.get("export", "")
    if form.is_valid() and kind in FORMATS:
        file_name = f"{visit.cluster if visit else 'queueconf'}-audit.{kind}"
        headers = {"Content-Disposition": content_disposition_header(True, file_name)}
        return StreamingHttpResponse(FORMATS[kind](matching), content_type="application/octet-stream", headers=headers)
    form.offer_choices()
    listed = matching.select_related("cluster").defer("edits").order_by("-pk")
    page = Paginator(listed, 100).get_page(request.GET.get("page"))
    context: dict[str, Any] = {
        "section": "history",
        "visit": visit,
        "frame": "cluster.html" if visit else "base.html",
        "form": form,
        "here": Location.from_request(request, *form.fields),
        "no_actor": NO_ACTOR,
        "events": page,
    }
    values = form.matching_values()
    if page and form.cleaned_data["event"]:
        page_of_values = Paginator(values.filter(event=page[0]).order_by("pk"), 200).get_page(request.GET.get("page"))
        context |= {"rows": [(page[0], page_of_values, 0)], "page": page_of_values}
    else:
        context |= {"rows": _with_first_values(list(page), values), "page": page}
    # A script that asks for an export must not take the page for one.
    return render(request, "review/audit/log.html", context, status=400 if kind in FORMATS else 200)


def _with_first_values(events: Sequence[Event], values: QuerySet[Value]) -> list[tuple[Event, list[Value], int]]:
    """Each with the number of all its values, which an upload can have thousands of."""
    values = values.filter(event__in=events)
    counts = dict(values.values_list("event").annotate(Count("pk")))
    numbered = values.alias(number=Window(RowNumber(), partition_by="event", order_by="pk"))
    first: dict[int, list[Value]] = {}
    for value in numbered.filter(number__lte=FIRST_VALUES).order_by("pk"):
        first.setdefault(value.event_id, []).append(value)
    return [(event, first.get(event.pk, []), counts.get(event.pk, 0)) for event in events]
