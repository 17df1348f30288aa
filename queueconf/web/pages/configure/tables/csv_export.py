"""Writes the table of queues as a CSV download."""

import codecs
from collections.abc import Iterator, Sequence

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from queueconf.core.protocols.tree import Queue
from queueconf.core.resources.amounts import Resources
from queueconf.core.results.provenance import Percentage, Resolved, format_value
from queueconf.web.pages.common.spreadsheet import csv_lines
from queueconf.web.pages.configure.tables.cells import effective_value, granted_by, invalid_candidate
from queueconf.web.pages.workbench.scope import Scope


def csv_download(scope: Scope, queues: Sequence[Queue], names: Sequence[str]) -> HttpResponse:
    """`names` are the properties to export. A last column lists, for each queue, those that rest on an assumption."""
    values = {name: [effective_value(scope.content, queue, name) for queue in queues] for name in names}
    columns = [["queue", *(queue.path for queue in queues)], ["kind", *(queue.kind for queue in queues)]]
    for name in names:
        columns += _columns(name, values[name])
    assumed = [
        " ".join(name for name, value in zip(names, row, strict=True) if value and value.assumed)
        for row in zip(*values.values(), strict=True)
    ]
    if any(assumed):
        columns.append(["assumed", *assumed])
    # Without the byte order mark, Excel reads the file in a local code page.
    data = codecs.BOM_UTF8 + csv_lines(zip(*columns, strict=True))
    source = f"change-{scope.change.number}" if scope.change else f"revision-{scope.revision.number}"
    disposition = content_disposition_header(True, f"{scope.cluster.name}-{source}-queues.csv")
    return HttpResponse(data, content_type="text/csv; charset=utf-8", headers={"Content-Disposition": disposition})


def _columns(name: str, values: Sequence[Resolved | None]) -> Iterator[list[str]]:
    """Yields the columns of one property, headings first. Each resource gets its own, so that it can be added up."""
    amounts = (resolved.value.plain() for resolved in values if resolved and isinstance(resolved.value, Resources))
    for resource in dict.fromkeys(resource for amount in amounts for resource in amount) or [""]:
        yield [f"{name} ({resource})" if resource else name, *(_cell_text(value, resource) for value in values)]
    if any(grants := [granted_by(value) for value in values]):
        yield [f"{name} (granted)", *grants]


def _cell_text(resolved: Resolved | None, resource: str) -> str:
    if resolved is None:
        return ""
    if invalid := invalid_candidate(resolved):
        return f"invalid: {invalid.text}"
    if isinstance(resolved.value, Resources):
        return str(resolved.value[resource])
    return format_value(float(resolved.value)) if isinstance(resolved.value, Percentage) else resolved.text
