"""Picks the parts of a file diff that are about one queue."""

from collections.abc import Sequence

from queueconf.evaluation.comparison import DiffLine


def mentioning(lines: Sequence[DiffLine], wanted: str) -> Sequence[DiffLine]:
    if not wanted:
        return lines
    kept: list[DiffLine] = []
    starts = [index for index, line in enumerate(lines) if line.kind in ("file", "hunk")]
    unnamed: list[DiffLine] = []
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        if lines[start].kind == "file":
            unnamed = [lines[start]]
        elif any(wanted in line.text.lower() for line in lines[start + 1 : end]):
            kept += [*unnamed, *lines[start:end]]
            unnamed = []
    return kept
