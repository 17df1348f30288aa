"""Removes keys from earlier layers wherever Salt's merge removes them, since a later layer cannot."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from queueconf.core.variables.expressions import VariablePath
from queueconf.integrations.salt.layer_drafts import LayerDraft, Scalar, merge_drafts, scalars_in


def prune(drafts: Sequence[LayerDraft], paths: Collection[VariablePath], readers: Sequence[LayerDraft]) -> list[Scalar]:
    """Removes the paths from `drafts`. Expressions in `readers` that read one become plain text, and are returned."""
    for draft in drafts:
        _drop(draft.values, (), paths, {path[:length] for path in paths for length in range(len(path))})
    frozen = [
        scalar
        for draft in readers
        for scalar in scalars_in(draft.values)
        if scalar.expression and not scalar.has_error
        if any(read[:length] in paths for read in scalar.reads for length in range(1, len(read) + 1))
    ]
    for scalar in frozen:
        scalar.expression = ""
    return frozen


def _drop(
    values: dict[Any, Any], at: VariablePath, paths: Collection[VariablePath], ancestors: Collection[VariablePath]
) -> None:
    """Deletes the paths from `values`, which is the mapping at `at`. `ancestors` are the paths that lead to them."""
    for key, value in list(values.items()):
        if (*at, key) in paths:
            del values[key]
        elif (*at, key) in ancestors and isinstance(value, dict):
            _drop(value, (*at, key), paths, ancestors)


def prune_replaced(drafts: Sequence[LayerDraft], first: int) -> bool:
    """Removes each scalar that a later draft of its own group replaces with a mapping. Returns whether there was one.
    The drafts from index `first` on are one group, such as a file with its includes, which Salt merges before it merges
    the result into the rest. So in Salt, unlike in layers, that scalar never clears a mapping of an earlier draft.
    """
    earlier, merged = merge_drafts(drafts[:first]), merge_drafts(drafts[first:])
    pruned = False
    for index in range(first, len(drafts)):
        if paths := set(_replaced_paths(drafts[index].values, merged, earlier, ())):
            prune(drafts[first : index + 1], paths, drafts[first:])
            pruned = True
    return pruned


def _replaced_paths(
    values: dict[Any, Any], merged: dict[Any, Any], earlier: dict[Any, Any], at: VariablePath
) -> Iterator[VariablePath]:
    """Yields the paths at which `values` has a scalar or a list, while `merged` and `earlier` both have a mapping."""
    for key, value in values.items():
        if isinstance(merged.get(key), dict) and isinstance(earlier.get(key), dict):
            if isinstance(value, dict):
                yield from _replaced_paths(value, merged[key], earlier[key], (*at, key))
            else:
                yield (*at, key)
