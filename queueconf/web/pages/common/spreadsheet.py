"""Writes CSV that is safe to open in a spreadsheet, which would run any text that looks like a formula."""

import csv
import io
import re
from collections.abc import Iterable

NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?")
# Where commas mark decimals, a spreadsheet starts a new cell at each semicolon.
_BEFORE_FORMULA = re.compile(r'(?:\A|(?<=;))(?=[\s"]*+[-=+@\uff0d\uff1d\uff0b\uff20])')


def csv_lines(rows: Iterable[Iterable[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_escape_formula, row) for row in rows)
    return text.getvalue().encode()


def _escape_formula(text: str) -> str:
    return text if NUMBER.fullmatch(text) else _BEFORE_FORMULA.sub("'", text)
