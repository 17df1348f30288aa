"""The table as CSV."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from queueconf.core.protocols.tree import Queue
from queueconf.core.resources.amounts import Resources
from queueconf.core.results.provenance import Percentage, Resolved, format_value
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.pages.configure.tables.cells import effective_value, granted_by, invalid_candidate
from queueconf.web.pages.configure.tables.queue_filter import NUMBER

# Where commas mark decimals, a spreadsheet starts a new cell at each semicolon.
_BEFORE_FORMULA = re.compile(r'(?:\A|(?<=;))(?=[\s"]*+[-=+@\uff0d\uff1d\uff0b\uff20])')


def as_csv(content: EvaluatedSpec, queues: Sequence[Queue], names: Sequence[str]) -> bytes:
    values = {name: [effective_value(content, queue, name) for queue in queues] for name in names}
    columns = [["queue", *(queue.path for queue in queues)], ["kind", *(queue.kind for queue in queues)]]
    for name in names:
        columns += _columns(name, values[name])
    assumed = [
        " ".join(name for name, each in zip(names, row, strict=True) if each and each.assumed)
        for row in zip(*values.values(), strict=True)
    ]
    if any(assumed):
        columns.append(["assumed", *assumed])
    # Without the byte order mark, Excel reads the file in a local code page.
    return codecs.BOM_UTF8 + csv_lines(zip(*columns, strict=True))


def csv_lines(rows: Iterable[Iterable[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(escape_formula, row) for row in rows)
    return text.getvalue().encode()


def _columns(name: str, values: Sequence[Resolved | None]) -> Iterator[list[str]]:
    """Resources get a column each, so that they can be added up."""
    amounts = (each.value.plain() for each in values if each and isinstance(each.value, Resources))
    for resource in dict.fromkeys(resource for each in amounts for resource in each) or [""]:
        yield [f"{name} ({resource})" if resource else name, *(_text(each, resource) for each in values)]
    if any(grants := [granted_by(each) for each in values]):
        yield [f"{name} (granted)", *grants]


def _text(resolved: Resolved | None, resource: str) -> str:
    if resolved is None:
        return ""
    if invalid := invalid_candidate(resolved):
        return f"invalid: {invalid.text}"
    if isinstance(resolved.value, Resources):
        return str(resolved.value[resource])
    return format_value(float(resolved.value)) if isinstance(resolved.value, Percentage) else resolved.text


def escape_formula(text: str) -> str:
    return text if NUMBER.fullmatch(text) else _BEFORE_FORMULA.sub("'", text)
