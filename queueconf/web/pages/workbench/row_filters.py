"""Applies the filter chips above a table, such as "All", "Set here" and "Not default"."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

Row = TypeVar("Row")
# The label and the test of each filter, by its value in the query parameter `show`. "" is the default.
RowFilters = Mapping[str, tuple[str, Callable[[Row], object]]]


class Chip(NamedTuple):
    """One filter, with the number of rows that it keeps."""

    name: str
    label: str
    rows: int
    is_current: bool


def apply_filters(filters: RowFilters[Row], rows: Sequence[Row], show: str) -> tuple[list[Row], list[Chip]]:
    """Returns the rows that the filter `show` keeps, and a chip for each filter. An unknown name means the default."""
    show = show if show in filters else ""
    kept = {name: list(filter(keeps, rows)) for name, (_, keeps) in filters.items()}
    return kept[show], [Chip(name, label, len(kept[name]), name == show) for name, (label, _) in filters.items()]
