"""Finds where the merged layers are not what Salt gives, and says why."""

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
from queueconf.integrations.salt.typed import FAILED, UNKNOWN, as_text, without_marks

_LONGEST_QUOTE = 80
_ABSENT: Any = object()
_OF_KEYS = "Salt reads a key such as on or 010 as another, unless it is in quotes."
_OF_ALIASES = "Salt also applies an override to every alias of a mapping."


def same(ours: YamlValue, salts: Any) -> bool:
    if isinstance(ours, dict) and isinstance(salts, dict):
        return not any(_differing(ours, salts, ()))
    if isinstance(ours, list) and isinstance(salts, list):
        return len(ours) == len(salts) and all(map(same, ours, salts))
    if _is_marked(salts) or ours == REDACTED:
        return True
    if ours is _ABSENT or salts is _ABSENT or isinstance(salts, dict | list):
        return False
    return (ours.lower() if isinstance(ours, str) and isinstance(salts, bool) else ours) == as_text(salts)


def _is_marked(value: Any) -> bool:
    """Its expression has a warning of its own."""
    return isinstance(value, str) and (UNKNOWN in value or FAILED in value)


def _differing(
    ours: dict[str, YamlValue], salts: dict[Any, Any], at: VariablePath
) -> Iterator[tuple[VariablePath, Any, Any]]:
    theirs = [(_key(key), value) for key, value in salts.items()]
    known = {key for key, _ in theirs}
    for key, value in [*theirs, *((key, _ABSENT) for key in ours if key not in known)]:
        own = ours.get(key, _ABSENT)
        if isinstance(own, dict) and isinstance(value, dict):
            yield from _differing(own, value, (*at, key))
        elif not same(own, value) and not _is_marked(key):
            yield (*at, key), own, value


def differences(layers: Sequence[Layer], sheets: Mapping[str, Sheet], salts: dict[Any, Any]) -> Iterator[Remark]:
    """`sheets` are by the names of the layers."""
    yield from _secrets(sheets)
    variables = Variables(layers)
    winners = {each.path: each for each in variables.merged()}
    for variable in (each for each in variables.definitions if each.error):
        sheet = sheets[variable.layer]
        text = f"{variable.name} has no value here, which blocks publishing. {variable.error}"
        if any(cell.reads_left_out for cell in cells_in(_at(sheet, variable.path)[1])):
            text += " It rests on a key that is not kept."
        yield Remark(Kind.DIFFERS, text, sheet.file, _at(sheet, variable.path)[0], variable.path)
    for path, ours, theirs in _differing(variables.as_mapping(), salts, ()):
        if not ((winner := winners.get(path)) and winner.error):
            yield _difference(path, ours, theirs, winner, sheets)
    yield from _unknown(salts, (), sheets, {each.path for each in variables.definitions if each.error})
    yield from _replaced_lists(variables, sheets)


def _secrets(sheets: Mapping[str, Sheet]) -> Iterator[Remark]:
    for sheet in sheets.values():
        for path in redacted_paths(sheet.values):
            text = f"{variable_name(path)} looks like a secret, so its value is left out."
            yield Remark(Kind.SECRET, text, sheet.file, _at(sheet, path)[0], path)


def _unknown(salts: Any, path: VariablePath, sheets: Mapping[str, Sheet], told: set[VariablePath]) -> Iterator[Remark]:
    if isinstance(salts, dict):
        for key, value in salts.items():
            yield from _unknown(value, (*path, _key(key)), sheets, told)
    elif UNKNOWN in str(salts) and path not in told:
        sheet = _last_to_set(path, sheets)
        text = f"{variable_name(path)} may be something else in Salt, since it rests on what queueconf cannot work out."
        yield Remark(Kind.UNKNOWN, text, sheet.file if sheet else "", _at(sheet, path)[0] if sheet else None, path)


def _last_to_set(path: VariablePath, sheets: Mapping[str, Sheet]) -> Sheet | None:
    return next((each for each in reversed(list(sheets.values())) if _at(each, path)[1] is not _ABSENT), None)


def _key(key: Any) -> str:
    return "null" if key is None else as_text(key) or ""


def _difference(
    path: VariablePath, ours: Any, theirs: Any, winner: Variable | None, sheets: Mapping[str, Sheet]
) -> Remark:
    sheet = sheets[winner.layer] if winner else _last_to_set(path, sheets)
    line, value = _at(sheet, path) if sheet else (None, None)
    cells = list(cells_in(value))
    here = "is not set here" if ours is _ABSENT else f"is {_cut(format_yaml_value(ours))} here"
    there = "not set" if theirs is _ABSENT else _cut(_shown(redact(theirs, path)))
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
        why = f"{_OF_KEYS} {_OF_ALIASES}"
    elif isinstance(ours, str) and isinstance(theirs, str):
        why = f"It rests on how Salt reads another value. {_OF_ALIASES}"
    else:
        why = "A layer keeps the text that was written. In quotes, Salt keeps it too."
    text = f"{variable_name(path)} {here}, and {there} in Salt. {why}"
    return Remark(Kind.DIFFERS, text, sheet.file if sheet else "", line, path)


def _replaced_lists(variables: Variables, sheets: Mapping[str, Sheet]) -> Iterator[Remark]:
    earlier: dict[VariablePath, Variable] = {}
    for variable in (each for each in variables.definitions if isinstance(each.value, list)):
        before, sheet = earlier.get(variable.path), sheets[variable.layer]
        if before and before.value != variable.value and not sheet.is_stack:
            text = f"{variable.name} replaces the list of {before.layer}. With pillar_merge_lists, Salt joins the two."
            yield Remark(Kind.NOTE, text, sheet.file, _at(sheet, variable.path)[0], variable.path)
        earlier[variable.path] = variable


def _at(sheet: Sheet, path: VariablePath) -> tuple[int | None, Any]:
    """The line and the value."""
    value: Any = sheet.values
    for part in path:
        if not isinstance(value, dict) or part not in value:
            return None, _ABSENT
        holder, value = value, value[part]
    return getattr(value, "line", None) or getattr(next(key for key in holder if key == part), "line", None), value


def _shown(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{as_text(key)}: {_shown(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_shown, value))}]"
    return without_marks(as_text(value) or json.dumps(value))


def _cut(text: str) -> str:
    return f"“{text}”" if len(text) <= _LONGEST_QUOTE else f"“{text[:_LONGEST_QUOTE]}…”"
