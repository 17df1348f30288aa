"""Finds where the merged layers differ from the pillar that Salt gives, and says why."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from queueconf.core.secrets.redaction import redact, redacted_paths
from queueconf.core.spec.model import Layer
from queueconf.core.text.secret_text import REDACTED
from queueconf.core.text.yamltext import YamlValue
from queueconf.core.variables.expressions import VariablePath
from queueconf.core.variables.layers import Variable, Variables, format_yaml_value, variable_name
from queueconf.integrations.salt.import_context import MessageKind, PillarMessage
from queueconf.integrations.salt.layer_drafts import LayerDraft, scalars_in
from queueconf.integrations.salt.salt_yaml import UNKNOWN, as_text, has_placeholder, without_placeholders

_MAX_QUOTE_LENGTH = 80
_ABSENT: Any = object()
_KEYS_HINT = "Salt reads a key such as on or 010 as another, unless it is in quotes."
_ALIASES_HINT = "Salt also applies an override to every alias of a mapping."


def is_same_value(ours: YamlValue, salt_values: Any) -> bool:
    """Returns whether a layer's text spells Salt's typed value, at any depth."""
    if isinstance(ours, dict) and isinstance(salt_values, dict):
        return not any(_differing_values(ours, salt_values, ()))
    if isinstance(ours, list) and isinstance(salt_values, list):
        return len(ours) == len(salt_values) and all(map(is_same_value, ours, salt_values))
    # Either has a warning of its own.
    if has_placeholder(salt_values) or ours == REDACTED:
        return True
    if ours is _ABSENT or salt_values is _ABSENT or isinstance(salt_values, dict | list):
        return False
    return (ours.lower() if isinstance(ours, str) and isinstance(salt_values, bool) else ours) == as_text(salt_values)


def _differing_values(
    ours: dict[str, YamlValue], salt_values: dict[Any, Any], at: VariablePath
) -> Iterator[tuple[VariablePath, Any, Any]]:
    """Yields the path, the layers' value and Salt's value of each difference below `at`."""
    theirs = [(_key_text(key), value) for key, value in salt_values.items()]
    known = {key for key, _ in theirs}
    for key, value in [*theirs, *((key, _ABSENT) for key in ours if key not in known)]:
        own = ours.get(key, _ABSENT)
        if isinstance(own, dict) and isinstance(value, dict):
            yield from _differing_values(own, value, (*at, key))
        elif not is_same_value(own, value) and not has_placeholder(key):
            yield (*at, key), own, value


def compare_with_salt(
    layers: Sequence[Layer], drafts: dict[str, LayerDraft], salt_values: dict[Any, Any]
) -> Iterator[PillarMessage]:
    """Yields a message for each secret, difference and unknown value. `drafts` are by layer name."""
    for draft in drafts.values():
        for path in redacted_paths(draft.values):
            text = f"{variable_name(path)} looks like a secret, so its value is left out."
            yield _message(MessageKind.SECRET, text, draft, path)
    variables = Variables(layers)
    winners = {variable.path: variable for variable in variables.merged()}
    broken = [variable for variable in variables.definitions if variable.error]
    for variable in broken:
        draft = drafts[variable.layer]
        text = f"{variable.name} has no value here, which blocks publishing. {variable.error}"
        if any(scalar.reads_dropped_key for scalar in scalars_in(_line_and_value(draft, variable.path)[1])):
            text += " It rests on a key that is not kept."
        yield _message(MessageKind.DIFFERS, text, draft, variable.path)
    for path, ours, theirs in _differing_values(variables.as_mapping(), salt_values, ()):
        winner = winners.get(path)
        if not (winner and winner.error):
            yield _explain_difference(path, ours, theirs, winner, drafts)
    yield from _unknown_messages(salt_values, (), drafts, {variable.path for variable in broken})
    yield from _replaced_list_notes(variables, drafts)


def _unknown_messages(
    salt_values: Any, path: VariablePath, drafts: dict[str, LayerDraft], reported: set[VariablePath]
) -> Iterator[PillarMessage]:
    if isinstance(salt_values, dict):
        for key, value in salt_values.items():
            yield from _unknown_messages(value, (*path, _key_text(key)), drafts, reported)
    elif UNKNOWN in str(salt_values) and path not in reported:
        text = f"{variable_name(path)} may be something else in Salt, since it rests on what queueconf cannot work out."
        yield _message(MessageKind.UNKNOWN, text, _last_to_set(path, drafts), path)


def _message(kind: MessageKind, text: str, draft: LayerDraft | None, path: VariablePath) -> PillarMessage:
    file, line = (draft.file, _line_and_value(draft, path)[0]) if draft else ("", None)
    return PillarMessage(kind, text, file, line, path)


def _last_to_set(path: VariablePath, drafts: dict[str, LayerDraft]) -> LayerDraft | None:
    return next((draft for draft in reversed(drafts.values()) if _line_and_value(draft, path)[1] is not _ABSENT), None)


def _key_text(key: Any) -> str:
    return "null" if key is None else as_text(key) or ""


def _explain_difference(
    path: VariablePath, ours: Any, theirs: Any, winner: Variable | None, drafts: dict[str, LayerDraft]
) -> PillarMessage:
    draft = drafts[winner.layer] if winner else _last_to_set(path, drafts)
    scalars = list(scalars_in(_line_and_value(draft, path)[1])) if draft else []
    here = "is not set here" if ours is _ABSENT else f"is {_quote(format_yaml_value(ours))} here"
    there = "not set" if theirs is _ABSENT else _quote(_format_salt_value(redact(theirs, path)))
    if any(scalar.reads_dropped_key for scalar in scalars):
        there, why = "something else", "It rests on a key that is not kept."
    elif REDACTED in scalars:
        there, why = "something else", "It holds a secret."
    elif draft and any(scalar.expression for scalar in scalars) and theirs is not _ABSENT:
        why = (
            "Jinja works with Python's numbers and types, and Salt reads the result as YAML."
            if draft.is_stack
            else "Salt's ordinary pillar files do not see each other, while a layer reads those before it."
        )
    elif ours is _ABSENT or theirs is _ABSENT:
        why = f"{_KEYS_HINT} {_ALIASES_HINT}"
    elif isinstance(ours, str) and isinstance(theirs, str):
        why = f"It rests on how Salt reads another value. {_ALIASES_HINT}"
    else:
        why = "A layer keeps the text that was written. In quotes, Salt keeps it too."
    text = f"{variable_name(path)} {here}, and {there} in Salt. {why}"
    return _message(MessageKind.DIFFERS, text, draft, path)


def _replaced_list_notes(variables: Variables, drafts: dict[str, LayerDraft]) -> Iterator[PillarMessage]:
    earlier: dict[VariablePath, Variable] = {}
    for variable in (found for found in variables.definitions if isinstance(found.value, list)):
        before, draft = earlier.get(variable.path), drafts[variable.layer]
        if before and before.value != variable.value and not draft.is_stack:
            text = f"{variable.name} replaces the list of {before.layer}. With pillar_merge_lists, Salt joins the two."
            yield _message(MessageKind.NOTE, text, draft, variable.path)
        earlier[variable.path] = variable


def _line_and_value(draft: LayerDraft, path: VariablePath) -> tuple[int | None, Any]:
    """Returns the line and the value that a draft has at `path`, or None and _ABSENT."""
    value: Any = draft.values
    for part in path:
        if not isinstance(value, dict) or part not in value:
            return None, _ABSENT
        holder, value = value, value[part]
    return getattr(value, "line", None) or getattr(next(key for key in holder if key == part), "line", None), value


def _format_salt_value(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{as_text(key)}: {_format_salt_value(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_format_salt_value, value))}]"
    return without_placeholders(as_text(value) or json.dumps(value))


def _quote(text: str) -> str:
    return f"“{text}”" if len(text) <= _MAX_QUOTE_LENGTH else f"“{text[:_MAX_QUOTE_LENGTH]}…”"
