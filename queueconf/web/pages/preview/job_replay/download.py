"""The jobs of a report as CSV."""

import codecs
from collections.abc import Iterator
from itertools import islice

from queueconf.core.results.traces import JobStatus
from queueconf.web.pages.common.spreadsheet import csv_lines
from queueconf.web.pages.preview.job_replay.report import JobOutcome, JobRow, Report

ROWS_IN_A_PIECE = 500


def as_csv(report: Report) -> Iterator[bytes]:
    """In pieces, and in the order of the list."""
    yield codecs.BOM_UTF8  # Without it, Excel reads the file in a local code page.
    yield csv_lines([_cells(next(report.rows([1]))).keys()])
    rows = report.rows(sorted(report.numbers))
    while piece := list(islice(rows, ROWS_IN_A_PIECE)):
        yield csv_lines(_cells(row).values() for row in piece)


def _cells(row: JobRow) -> dict[str, str]:
    cells = {"job": str(row.number)}
    cells |= {name: value if isinstance(value, str) else ",".join(value) for name, value in row.submission}
    cells["unknown user"] = "yes" * row.is_unknown
    if row.job.recorded_queue:
        cells["recorded queue"] = row.job.recorded_queue
    cells |= _outcome(row.now, "")
    if row.on_base:
        cells |= _outcome(row.on_base, " on base") | {"moves": "yes" * row.moves}
    return cells


def _outcome(side: JobOutcome, suffix: str) -> dict[str, str]:
    cause = ""
    if side.result.code != JobStatus.ACCEPTED:
        cause = ": ".join(filter(None, [side.cause.text, side.cause.detail]))
    return {f"outcome{suffix}": side.result.code, f"placed{suffix}": side.result.queue or "", f"cause{suffix}": cause}
