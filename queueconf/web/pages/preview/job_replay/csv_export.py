"""Writes the jobs of a report as CSV, which can be uploaded as a list again."""

import codecs
from collections.abc import Iterator
from itertools import islice

from queueconf.core.results.traces import JobStatus
from queueconf.web.pages.common.spreadsheet import csv_lines
from queueconf.web.pages.preview.job_replay.report import JobRow, ReplayedJob, Report

ROWS_PER_CHUNK = 500


def csv_chunks(report: Report) -> Iterator[bytes]:
    """Yields the file for a streaming response. It has the jobs that the report's filters keep, in the list's order."""
    yield codecs.BOM_UTF8  # Without it, Excel reads the file in a local code page.
    yield csv_lines([_cells(next(report.rows([1]))).keys()])
    rows = report.rows(sorted(report.numbers))
    while chunk := list(islice(rows, ROWS_PER_CHUNK)):
        yield csv_lines(_cells(row).values() for row in chunk)


def _cells(row: JobRow) -> dict[str, str]:
    """Returns the texts of one row, by their headings."""
    cells = {"job": str(row.number)}
    cells |= {name: value if isinstance(value, str) else ",".join(value) for name, value in row.submission}
    cells["unknown user"] = "yes" if row.has_unknown_user else ""
    if row.job.recorded_queue:
        cells["recorded queue"] = row.job.recorded_queue
    cells |= _outcome_cells(row.outcome, "")
    if row.base_outcome:
        cells |= _outcome_cells(row.base_outcome, " on base") | {"moves": "yes" if row.moves else ""}
    return cells


def _outcome_cells(outcome: ReplayedJob, suffix: str) -> dict[str, str]:
    result, cause = outcome.result, ""
    if result.code != JobStatus.ACCEPTED:
        cause = ": ".join(filter(None, [outcome.cause.text, outcome.cause.detail]))
    return {f"outcome{suffix}": result.code, f"placed{suffix}": result.queue or "", f"cause{suffix}": cause}
