"""A layer cannot take a key away. So where Salt's merge does, the key is taken out of the earlier layers."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from queueconf.core.variables.expressions import VariablePath
from queueconf.integrations.salt.merging import copied, merge_into
from queueconf.integrations.salt.sheets import Cell, Sheet, cells_in


def prune(sheets: Sequence[Sheet], paths: Collection[VariablePath], readers: Sequence[Sheet]) -> list[Cell]:
    """Gives the readers' cells that read one of the paths. They hold their values from now on."""
    for sheet in sheets:
        _drop(sheet.values, (), paths, {path[:length] for path in paths for length in range(len(path))})
    settled = [
        cell
        for sheet in readers
        for cell in cells_in(sheet.values)
        if cell.expression and not cell.has_error
        if any(read[:length] in paths for read in cell.reads for length in range(1, len(read) + 1))
    ]
    for cell in settled:
        cell.expression = ""
    return settled


def _drop(
    values: dict[Any, Any], at: VariablePath, paths: Collection[VariablePath], above: Collection[VariablePath]
) -> None:
    for key, value in list(values.items()):
        if (*at, key) in paths:
            del values[key]
        elif (*at, key) in above and isinstance(value, dict):
            _drop(value, (*at, key), paths, above)


def prune_replaced(sheets: Sequence[Sheet], first: int) -> bool:
    """The sheets from `first` on are one group, which Salt merges before it meets the rest.

    A scalar that the group itself replaces with a mapping then never clears a mapping of the earlier sheets.
    """
    earlier: dict[Any, Any] = {}
    merged: dict[Any, Any] = {}
    for sheet in sheets[:first]:
        merge_into(earlier, copied(sheet.values))
    for sheet in sheets[first:]:
        merge_into(merged, copied(sheet.values))
    pruned = False
    for index in range(first, len(sheets)):
        if paths := set(_replaced(sheets[index].values, merged, earlier, ())):
            prune(sheets[first : index + 1], paths, sheets[first:])
            pruned = True
    return pruned


def _replaced(
    values: dict[Any, Any], merged: dict[Any, Any], earlier: dict[Any, Any], at: VariablePath
) -> Iterator[VariablePath]:
    for key, value in values.items():
        if isinstance(merged.get(key), dict) and isinstance(earlier.get(key), dict):
            if isinstance(value, dict):
                yield from _replaced(value, merged[key], earlier[key], (*at, key))
            else:
                yield (*at, key)
