"""Finds where the merged layers differ from the pillar that Salt gives, and says why."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from queueconf.core.secrets.redaction import redact, redacted_paths
from queueconf.core.spec.model import Layer, YamlValue
from queueconf.core.text.secret_text import REDACTED
from queueconf.core.variables.expressions import VariablePath
from queueconf.core.variables.layers import Variable, Variables, format_yaml_value, variable_name
from queueconf.integrations.salt.remarks import Kind, Remark
from queueconf.integrations.salt.sheets import Sheet, cells_in
from queueconf.integrations.salt.typed import UNKNOWN, as_text, has_placeholder, without_marks

_MAX_QUOTE_LENGTH = 80
_ABSENT: Any = object()
_KEYS_HINT = "Salt reads a key such as on or 010 as another, unless it is in quotes."
_ALIASES_HINT = "Salt also applies an override to every alias of a mapping."


def same(ours: YamlValue, salts: Any) -> bool:
    """Returns whether a layer's text spells Salt's typed value, at any depth."""
    if isinstance(ours, dict) and isinstance(salts, dict):
        return not any(_differing_values(ours, salts, ()))
    if isinstance(ours, list) and isinstance(salts, list):
        return len(ours) == len(salts) and all(map(same, ours, salts))
    # Either has a warning of its own.
    if has_placeholder(salts) or ours == REDACTED:
        return True
    if ours is _ABSENT or salts is _ABSENT or isinstance(salts, dict | list):
        return False
    return (ours.lower() if isinstance(ours, str) and isinstance(salts, bool) else ours) == as_text(salts)


def _differing_values(
    ours: dict[str, YamlValue], salts: dict[Any, Any], at: VariablePath
) -> Iterator[tuple[VariablePath, Any, Any]]:
    """Yields the path, the layers' value and Salt's value of each difference below `at`."""
    theirs = [(_key_text(key), value) for key, value in salts.items()]
    known = {key for key, _ in theirs}
    for key, value in [*theirs, *((key, _ABSENT) for key in ours if key not in known)]:
        own = ours.get(key, _ABSENT)
        if isinstance(own, dict) and isinstance(value, dict):
            yield from _differing_values(own, value, (*at, key))
        elif not same(own, value) and not has_placeholder(key):
            yield (*at, key), own, value


def differences(layers: Sequence[Layer], sheets: Mapping[str, Sheet], salts: dict[Any, Any]) -> Iterator[Remark]:
    """Yields a message for each secret, difference and unknown value. `drafts` are by layer name."""
    yield from _secret_messages(sheets)
    variables = Variables(layers)
    winners = {variable.path: variable for variable in variables.merged()}
    broken = [variable for variable in variables.definitions if variable.error]
    for variable in broken:
        sheet = sheets[variable.layer]
        line, value = _line_and_value(sheet, variable.path)
        text = f"{variable.name} has no value here, which blocks publishing. {variable.error}"
        if any(cell.reads_left_out for cell in cells_in(value)):
            text += " It rests on a key that is not kept."
        yield Remark(Kind.DIFFERS, text, sheet.file, line, variable.path)
    for path, ours, theirs in _differing_values(variables.as_mapping(), salts, ()):
        winner = winners.get(path)
        if not (winner and winner.error):
            yield _explain_difference(path, ours, theirs, winner, sheets)
    yield from _unknown_messages(salts, (), sheets, {variable.path for variable in broken})
    yield from _replaced_list_notes(variables, sheets)


def _secret_messages(sheets: Mapping[str, Sheet]) -> Iterator[Remark]:
    for sheet in sheets.values():
        for path in redacted_paths(sheet.values):
            text = f"{variable_name(path)} looks like a secret, so its value is left out."
            yield Remark(Kind.SECRET, text, sheet.file, _line_and_value(sheet, path)[0], path)


def _unknown_messages(
    salts: Any, path: VariablePath, sheets: Mapping[str, Sheet], reported: set[VariablePath]
) -> Iterator[Remark]:
    if isinstance(salts, dict):
        for key, value in salts.items():
            yield from _unknown_messages(value, (*path, _key_text(key)), sheets, reported)
    elif UNKNOWN in str(salts) and path not in reported:
        sheet = _last_to_set(path, sheets)
        text = f"{variable_name(path)} may be something else in Salt, since it rests on what queueconf cannot work out."
        yield Remark(
            Kind.UNKNOWN, text, sheet.file if sheet else "", _line_and_value(sheet, path)[0] if sheet else None, path
        )


def _last_to_set(path: VariablePath, sheets: Mapping[str, Sheet]) -> Sheet | None:
    return next(
        (sheet for sheet in reversed(list(sheets.values())) if _line_and_value(sheet, path)[1] is not _ABSENT), None
    )


def _key_text(key: Any) -> str:
    return "null" if key is None else as_text(key) or ""


def _explain_difference(
    path: VariablePath, ours: Any, theirs: Any, winner: Variable | None, sheets: Mapping[str, Sheet]
) -> Remark:
    sheet = sheets[winner.layer] if winner else _last_to_set(path, sheets)
    line, value = _line_and_value(sheet, path) if sheet else (None, None)
    cells = list(cells_in(value))
    here = "is not set here" if ours is _ABSENT else f"is {_quote(format_yaml_value(ours))} here"
    there = "not set" if theirs is _ABSENT else _quote(_format_salt_value(redact(theirs, path)))
    if any(cell.reads_left_out for cell in cells):
        there, why = "something else", "It rests on a key that is not kept."
    elif REDACTED in cells:
        there, why = "something else", "It holds a secret."
    elif sheet and any(cell.expression for cell in cells) and theirs is not _ABSENT:
        why = (
            "Jinja works with Python's numbers and types, and Salt reads the result as YAML."
            if sheet.is_stack
            else "Salt's ordinary pillar files do not see each other, while a layer reads those before it."
        )
    elif ours is _ABSENT or theirs is _ABSENT:
        why = f"{_KEYS_HINT} {_ALIASES_HINT}"
    elif isinstance(ours, str) and isinstance(theirs, str):
        why = f"It rests on how Salt reads another value. {_ALIASES_HINT}"
    else:
        why = "A layer keeps the text that was written. In quotes, Salt keeps it too."
    text = f"{variable_name(path)} {here}, and {there} in Salt. {why}"
    return Remark(Kind.DIFFERS, text, sheet.file if sheet else "", line, path)


def _replaced_list_notes(variables: Variables, sheets: Mapping[str, Sheet]) -> Iterator[Remark]:
    earlier: dict[VariablePath, Variable] = {}
    for variable in (found for found in variables.definitions if isinstance(found.value, list)):
        before, sheet = earlier.get(variable.path), sheets[variable.layer]
        if before and before.value != variable.value and not sheet.is_stack:
            text = f"{variable.name} replaces the list of {before.layer}. With pillar_merge_lists, Salt joins the two."
            yield Remark(Kind.NOTE, text, sheet.file, _line_and_value(sheet, variable.path)[0], variable.path)
        earlier[variable.path] = variable


def _line_and_value(sheet: Sheet, path: VariablePath) -> tuple[int | None, Any]:
    """Returns the line and the value that a draft has at `path`, or None and _ABSENT."""
    value: Any = sheet.values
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
    return without_marks(as_text(value) or json.dumps(value))


def _quote(text: str) -> str:
    return f"“{text}”" if len(text) <= _MAX_QUOTE_LENGTH else f"“{text[:_MAX_QUOTE_LENGTH]}…”"
