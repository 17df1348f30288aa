from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import content_disposition_header

from queueconf.core.protocols.tree import Field, Queue
from queueconf.web.apps.clusters.access import role_needed_for
from queueconf.web.common.forms import post_data, render_form
from queueconf.web.common.locations import Location
from queueconf.web.common.refusals import refusal_as_message, refusal_on
from queueconf.web.pages.common.spreadsheet import as_csv
from queueconf.web.pages.configure.tables.bulk_edit import BulkEdit, BulkForm
from queueconf.web.pages.configure.tables.cells import ValueCell, make_cell, properties_of
from queueconf.web.pages.configure.tables.queue_filter import BY_PATH, FILTER_PARAMETERS, QueueFilter, sort_queues
from queueconf.web.pages.configure.tables.selection import Selection
from queueconf.web.pages.workbench import saving
from queueconf.web.pages.workbench.scope import Scope

PER_PAGE = 100
MOST_COLUMNS = 30


def table(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at, role_needed_for(request))
    content, columns = scope.content, properties_of(scope.content)
    # The picker sends a parameter for each column, and links send one list.
    asked = list(dict.fromkeys(filter(None, map(str.strip, ",".join(request.GET.getlist("columns")).split(",")))))
    names = asked[:MOST_COLUMNS] or columns.default_columns
    here = Location.from_request(request, *FILTER_PARAMETERS, "sort", "order", "page")
    here.state["columns"] = ",".join(asked[:MOST_COLUMNS])
    choice = QueueFilter(content.tree, here)
    queues = choice.queues
    if here["sort"] in (BY_PATH, *names):
        queues = sort_queues(content, queues, here["sort"], descending=here["order"] == "descending")
    if request.GET.get("format") == "csv":
        return _download(scope, as_csv(content, queues, names))

    data = request.POST if request.method == "POST" else request.GET
    picked, is_sending = Selection(scope, data, queues), data.get("do") in ("compare", "extract")
    form = BulkForm(None if is_sending else post_data(request))
    if is_sending:
        with refusal_as_message(request):
            return redirect(picked.compare_url() if data["do"] == "compare" else picked.extract_url(here))
    elif form.is_valid():
        with refusal_on(form):
            return redirect(picked.kept_in(_save(request, scope, here, names, picked, form)))

    page = Paginator(queues, PER_PAGE).get_page(here["page"])
    rows = [_row(scope, queue, names) for queue in page]
    fields = {field.name: field for field in columns.all_fields(content.tree)}
    context = {
        "section": "table",
        "visit": scope,
        "scope": scope,
        "here": here,
        "choice": choice,
        "page": page,
        "rows": rows,
        "path_head": _head(here, BY_PATH, None, []),
        "heads": [
            _head(here, each, fields.get(each), [row["cells"][n] for row in rows]) for n, each in enumerate(names)
        ],
        "fields": fields.values(),
        "unchosen": [field for field in fields.values() if field.name not in names],
        "most_columns": MOST_COLUMNS if len(asked) > MOST_COLUMNS else 0,
        "picked": picked,
        "other_ticks": picked.besides(page),
        "form": form,
    }
    return render_form(request, "configure/tables/table.html", context)


def _save(
    request: HttpRequest, scope: Scope, here: Location, names: Sequence[str], picked: Selection, form: BulkForm
) -> str:
    """Returns the address of the same view of the draft, with the edited column in it."""
    name = form.cleaned_data["name"]
    bulk = BulkEdit(scope.content, picked.queues(), name, form.cleaned_data["text"])
    change = saving.save(scope, bulk.edits, seen=request.POST.get("seen", ""))
    messages.success(request, bulk.deed)
    if remarks := " ".join(bulk.remarks(change.content)):
        messages.warning(request, remarks)
    shown = here["columns"] if name in names or "," in name else ",".join([name, *names][:MOST_COLUMNS])
    return change.page("table", **here.state).with_query(columns=shown)


def _row(scope: Scope, queue: Queue, names: Sequence[str]) -> dict[str, Any]:
    is_new = scope.base is not None and scope.on_base(queue.path) is None
    return {"queue": queue, "is_new": is_new, "cells": [make_cell(scope, queue, name) for name in names]}


def _head(here: Location, name: str, field: Field | None, cells: Sequence[ValueCell]) -> dict[str, object]:
    """Each click goes on to the next of ascending, descending and the order of the tree."""
    order = "" if here["sort"] != name else "descending" if here["order"] == "descending" else "ascending"
    url = here.with_query(sort=name * (order != "descending"), order="descending" * (order == "ascending"), page="")
    assumed = frozenset(each for cell in cells if cell.resolved for each in cell.resolved.assumed)
    return {"name": name, "field": field, "order": order, "url": url, "assumed": assumed}


def _download(scope: Scope, data: bytes) -> HttpResponse:
    place = f"change-{scope.change.number}" if scope.change else f"revision-{scope.revision.number}"
    disposition = content_disposition_header(True, f"{scope.cluster.name}-{place}-queues.csv")
    return HttpResponse(data, content_type="text/csv; charset=utf-8", headers={"Content-Disposition": disposition})
