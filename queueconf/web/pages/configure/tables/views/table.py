from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import content_disposition_header

from queueconf.core.protocols.scheduler import Field, Queue
from queueconf.web.apps.clusters.access import needed_for
from queueconf.web.common.addresses import Location
from queueconf.web.common.forms import posted, render_form
from queueconf.web.common.refusals import refusal_as_message, refusal_on
from queueconf.web.pages.common.spreadsheet import as_csv
from queueconf.web.pages.configure.tables.bulk import Bulk, BulkForm
from queueconf.web.pages.configure.tables.cells import Cell, cell_of, properties_of
from queueconf.web.pages.configure.tables.choosing import BY_PATH, FILTERS, Choice, in_order
from queueconf.web.pages.configure.tables.picking import Picked
from queueconf.web.pages.workbench import editing
from queueconf.web.pages.workbench.scope import Scope

PER_PAGE = 100
MOST_COLUMNS = 30


def table(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at, needed_for(request))
    content, columns = scope.content, properties_of(scope.content)
    # The picker sends a parameter for each column, and links send one list.
    asked = list(dict.fromkeys(filter(None, map(str.strip, ",".join(request.GET.getlist("columns")).split(",")))))
    names = asked[:MOST_COLUMNS] or columns.usual
    here = Location.of(request, *FILTERS, "sort", "order", "page")
    here.state["columns"] = ",".join(asked[:MOST_COLUMNS])
    choice = Choice(content.tree, here)
    queues = choice.queues
    if here["sort"] in (BY_PATH, *names):
        queues = in_order(content, queues, here["sort"], descending=here["order"] == "descending")
    if request.GET.get("format") == "csv":
        return _download(scope, as_csv(content, queues, names))

    data = request.POST if request.method == "POST" else request.GET
    picked, is_sending = Picked(scope, data, queues), data.get("do") in ("compare", "extract")
    form = BulkForm(None if is_sending else posted(request))
    if is_sending:
        with refusal_as_message(request):
            return redirect(picked.compare_url() if data["do"] == "compare" else picked.extract_url(here))
    elif form.is_valid():
        with refusal_on(form):
            return redirect(picked.kept_in(_save(request, scope, here, names, picked, form)))

    page = Paginator(queues, PER_PAGE).get_page(here["page"])
    rows = [_row(scope, queue, names) for queue in page]
    fields = {field.name: field for field in columns.offered(content.tree)}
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
    request: HttpRequest, scope: Scope, here: Location, names: Sequence[str], picked: Picked, form: BulkForm
) -> str:
    """Returns the address of the same view of the draft, with the edited column in it."""
    name = form.cleaned_data["name"]
    bulk = Bulk(scope.content, picked.queues(), name, form.cleaned_data["text"])
    change = editing.save(scope, bulk.edits, seen=request.POST.get("seen", ""))
    messages.success(request, bulk.deed)
    if remarks := " ".join(bulk.remarks(change.content)):
        messages.warning(request, remarks)
    shown = here["columns"] if name in names or "," in name else ",".join([name, *names][:MOST_COLUMNS])
    return change.page("table", **here.state).to(columns=shown)


def _row(scope: Scope, queue: Queue, names: Sequence[str]) -> dict[str, Any]:
    is_new = scope.base is not None and scope.on_base(queue.path) is None
    return {"queue": queue, "is_new": is_new, "cells": [cell_of(scope, queue, name) for name in names]}


def _head(here: Location, name: str, field: Field | None, cells: Sequence[Cell]) -> dict[str, object]:
    """Each click goes on to the next of ascending, descending and the order of the tree."""
    order = "" if here["sort"] != name else "descending" if here["order"] == "descending" else "ascending"
    url = here.to(sort=name * (order != "descending"), order="descending" * (order == "ascending"), page="")
    assumed = frozenset(each for cell in cells if cell.resolved for each in cell.resolved.assumed)
    return {"name": name, "field": field, "order": order, "url": url, "assumed": assumed}


def _download(scope: Scope, data: bytes) -> HttpResponse:
    place = f"change-{scope.change.number}" if scope.change else f"revision-{scope.revision.number}"
    disposition = content_disposition_header(True, f"{scope.cluster.name}-{place}-queues.csv")
    return HttpResponse(data, content_type="text/csv; charset=utf-8", headers={"Content-Disposition": disposition})
