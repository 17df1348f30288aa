"""Replaces secrets in imported variables with a placeholder, and refuses text whose secret cannot be left out.

A secret that the scheduler does not read is left out. Input with one that it does read is refused, because the results
and the export would be wrong without it. What is stored already must still open, so it is only checked with the narrow
test, `has_secret_word`.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from queueconf.core.spec.model import Layer
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.core.text.secret_text import (
    MAX_HINTS,
    REDACTED,
    contains_secret,
    has_secret_word,
    has_too_many_hints,
    is_secret,
    secret_spans,
)
from queueconf.core.text.words import format_list
from queueconf.core.variables.expressions import VariablePath
from queueconf.core.variables.layers import variable_name, walk_keys, walk_leaves

# In Salt's stack pillar, this key chooses the merge strategy.
_STRATEGY = "__"


def redact(value: Any, path: VariablePath = ()) -> Any:
    """Returns a variable's value, or a whole layer, with REDACTED in place of each secret.

    The key stays, so that whatever reads it fails, and does not get an earlier layer's value or a default.
    """
    if isinstance(value, dict):
        # Without quotes, a password such as !x or {x} is read as a mapping's key.
        if len(value) == 1 and any(
            _is_secret(path, key) for key in value if value[key] is None or str(key).startswith("!")
        ):
            return REDACTED
        return {
            REDACTED if contains_secret(str(key)) else key: redact(item, (*path, _name_of(key, value)))
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [redact(item, path) for item in value]
    return REDACTED if _is_secret(path, value) else value


def _is_secret(path: VariablePath, scalar: object) -> bool:
    return scalar is not None and path[-1:] not in ((), (_STRATEGY,)) and is_secret(".".join(path), str(scalar))


def _name_of(key: object, holder: dict[Any, Any]) -> str:
    """Returns the name to judge a value by. In a property written {name: db_pass, value: x}, a sibling key holds it."""
    if key == "value":
        return str(holder.get("name") or holder.get("key") or key)
    return str(key)


def secret_paths(value: Any, path: VariablePath = ()) -> list[VariablePath]:
    """Returns the path of each value that `redact` would replace."""
    had = set(redacted_paths(value, path))
    return [found for found in redacted_paths(redact(value, path), path) if found not in had]


def redacted_paths(value: Any, path: VariablePath = ()) -> Iterator[VariablePath]:
    """Yields the path of each value or key that is already REDACTED."""
    if path and REDACTED in (value, path[-1]):
        yield path
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from redacted_paths(item, (*path, str(key)))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from redacted_paths(item, (*path, _Index(index)))


class _Index(str):
    """A list index in a path. `variable_name` writes it as [0], where a mapping's key would be ['0']."""

    def __repr__(self) -> str:
        return str(self)


def redaction_notice(places: Sequence[str]) -> str:
    return f"Left out what looks like a secret: {format_list(places, 20)}."


def secret_error(place: str, *, file: str = "", line: int | None = None) -> InputError:
    cause = f"There seems to be a password, a key or a token in {place}."
    return InputError(f"{cause} It would be kept for good, so nothing was stored. Take it out.", file=file, line=line)


def refuse_secret_text(place: str, text: str, *, file: str = "") -> None:
    """Raises InputError if the text's shape shows a secret.

    This is for text that cannot be redacted: a value that the scheduler reads, or a person's own words.
    """
    if span := min(secret_spans(text), default=None):
        raise secret_error(place, file=file, line=text.count("\n", 0, span[0]) + 1 if file else None)


def check_searchable(files: Iterable[InputFile]) -> None:
    """Raises InputError for a file that would take too long to search for secrets."""
    for file in files:
        if has_too_many_hints(file.data):
            cause = f"This is past the limit of {MAX_HINTS:,} URLs and words such as key, pass and token."
            raise InputError(cause, file=file.name)


def check_stored_layers(layers: Iterable[Layer]) -> None:
    """Refuses a queues.yaml's layers if the narrow test finds a secret: no version stored it, so it was
    added by hand.
    """
    for path, value in (leaf for layer in layers for leaf in walk_leaves(layer.values)):
        if any(map(has_secret_word, [".".join(path), *walk_keys(value)])) and (found := secret_paths(value, path)):
            raise secret_error(variable_name(found[0]))
