"""The table as CSV."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from queueconf.core.protocols.scheduler import Queue
from queueconf.core.resources.amounts import Resources
from queueconf.core.results.provenance import Percentage, Resolved, show
from queueconf.evaluation.content import Content
from queueconf.web.pages.configure.tables.cells import granted_by, invalid_in, value_of
from queueconf.web.pages.configure.tables.choosing import NUMBER

# Where commas mark decimals, a spreadsheet starts a new cell at each semicolon.
_BEFORE_FORMULA = re.compile(r'(?:\A|(?<=;))(?=[\s"]*+[-=+@\uff0d\uff1d\uff0b\uff20])')


def as_csv(content: Content, queues: Sequence[Queue], names: Sequence[str]) -> bytes:
    values = {name: [value_of(content, queue, name) for queue in queues] for name in names}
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
    csv.writer(text).writerows(map(inert, row) for row in rows)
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
    if invalid := invalid_in(resolved):
        return f"invalid: {invalid.text}"
    if isinstance(resolved.value, Resources):
        return str(resolved.value[resource])
    return show(float(resolved.value)) if isinstance(resolved.value, Percentage) else resolved.text


def inert(text: str) -> str:
    return text if NUMBER.fullmatch(text) else _BEFORE_FORMULA.sub("'", text)
