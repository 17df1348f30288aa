"""Serves the table with a row for each queue and a column for each chosen property, and its bulk edits."""

from collections.abc import Sequence
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from queueconf.core.protocols.tree import Field, Queue
from queueconf.web.common.forms import post_data
from queueconf.web.common.locations import Location
from queueconf.web.common.refusals import refusal_as_message, refusal_on
from queueconf.web.pages.configure.tables.bulk_edit import BulkEdit, BulkEditForm
from queueconf.web.pages.configure.tables.cells import ValueCell, make_cell
from queueconf.web.pages.configure.tables.csv_export import csv_download
from queueconf.web.pages.configure.tables.queue_filter import BY_PATH, FILTER_PARAMETERS, QueueFilter, sort_queues
from queueconf.web.pages.configure.tables.selection import Selection
from queueconf.web.pages.workbench import saving
from queueconf.web.pages.workbench.scope import Scope

PER_PAGE = 100
MAX_COLUMNS = 30


def table(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope.for_form_page(request, name, at)
    content, editor = scope.content, scope.scheduler.editors.properties
    # The column picker sends a parameter for each column, and links send one list.
    asked = list(dict.fromkeys(filter(None, map(str.strip, ",".join(request.GET.getlist("columns")).split(",")))))
    columns = asked[:MAX_COLUMNS] or editor.default_columns
    here = Location.from_request(request, *FILTER_PARAMETERS, "sort", "order", "page")
    here.state["columns"] = ",".join(asked[:MAX_COLUMNS])
    queue_filter = QueueFilter(content.tree, here)
    queues = queue_filter.queues
    if here["sort"] in (BY_PATH, *columns):
        queues = sort_queues(content, queues, here["sort"], descending=here["order"] == "descending")
    if request.GET.get("format") == "csv":
        return csv_download(scope, queues, columns)

    data = request.POST if request.method == "POST" else request.GET
    selection, leads_elsewhere = Selection(scope, data, queues), data.get("do") in ("compare", "extract")
    form = BulkEditForm(None if leads_elsewhere else post_data(request))
    if leads_elsewhere:
        with refusal_as_message(request):
            return redirect(selection.compare_url() if data["do"] == "compare" else selection.extract_url(here))
    elif form.is_valid():
        with refusal_on(form):
            return redirect(selection.add_to_url(_save(scope, here, columns, selection, form)))

    page = Paginator(queues, PER_PAGE).get_page(here["page"])
    rows = [_row(scope, queue, columns) for queue in page]
    fields = {field.name: field for field in editor.all_fields(content.tree)}
    context = {
        "here": here,
        "queue_filter": queue_filter,
        "page": page,
        "rows": rows,
        "path_heading": _heading(here, BY_PATH, None, []),
        "headings": [
            _heading(here, column, fields.get(column), [row["cells"][index] for row in rows])
            for index, column in enumerate(columns)
        ],
        "fields": fields.values(),
        "other_fields": [field for field in fields.values() if field.name not in columns],
        "exceeded_column_limit": MAX_COLUMNS if len(asked) > MAX_COLUMNS else None,
        "selection": selection,
        "ticked_off_screen": selection.paths_not_in(page),
        "form": form,
    }
    return scope.render("configure/tables/table.html", context, section="table")


def _save(scope: Scope, here: Location, columns: Sequence[str], selection: Selection, form: BulkEditForm) -> str:
    """Returns the URL of the same table in the draft, with a column for the edited key."""
    name = form.cleaned_data["name"]
    bulk_edit = BulkEdit(scope.content, selection.queues(), name, form.cleaned_data["text"])
    change = saving.save(scope, bulk_edit.edits)
    scope.notify(bulk_edit.summary, [" ".join(bulk_edit.warnings(change.content))])
    shown = here["columns"] if name in columns or "," in name else ",".join([name, *columns][:MAX_COLUMNS])
    return change.page("table", **here.state).with_query(columns=shown)


def _row(scope: Scope, queue: Queue, columns: Sequence[str]) -> dict[str, Any]:
    is_new = scope.base is not None and scope.queue_on_base(queue.path) is None
    return {"queue": queue, "is_new": is_new, "cells": [make_cell(scope, queue, name) for name in columns]}


def _heading(here: Location, name: str, field: Field | None, cells: Sequence[ValueCell]) -> dict[str, object]:
    """Each click on a heading goes on to the next of ascending, descending and the order of the tree."""
    if here["sort"] != name:
        order, url = "", here.with_query(sort=name, order="", page="")
    elif here["order"] != "descending":
        order, url = "ascending", here.with_query(order="descending", page="")
    else:
        order, url = "descending", here.with_query(sort="", order="", page="")
    assumed = {assumption for cell in cells if cell.resolved for assumption in cell.resolved.assumed}
    return {"name": name, "field": field, "order": order, "url": url, "assumed": assumed}
