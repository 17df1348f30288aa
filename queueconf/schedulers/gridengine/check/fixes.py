"""Defines what a check yields, and builds the fixes and hints that several checks share."""

import re
from collections.abc import Callable
from typing import NamedTuple

from queueconf.core.edits import Edit, SetValue, UnsetValue
from queueconf.core.results.findings import Fix
from queueconf.core.variables.expressions import escape_jinja
from queueconf.schedulers.gridengine import keys
from queueconf.schedulers.gridengine.attributes import format_suggestion
from queueconf.schedulers.gridengine.resolve.config import CellConfig
from queueconf.schedulers.gridengine.resolve.declared import CELL, OBJECT_KINDS, PARTIAL
from queueconf.schedulers.gridengine.resolve.entries import Entry

PARTIAL_CELL_FIX = Fix(
    "Assume that the cell has what is missing here", (SetValue(at=keys.setting_address(CELL), value=PARTIAL),)
)


class PartialFinding(NamedTuple):
    """A finding without its severity, file and line, which all_checks.py adds."""

    code: str
    message: str
    # The queue or group that it is about, and the key there.
    path: str = ""
    name: str = ""
    fix: Fix | None = None
    preset: str = ""
    # As in Finding.
    condition: str = ""
    prevents_verdict: bool = False


def edit_at_source(config: CellConfig, path: str, name: str, text: str | None, like: str = "") -> Edit:
    """Returns the edit that sets or clears a key where it gets its text, which is the queue or a preset.
    With `like`, it goes where that other key gets its text.
    """
    return keys.set_key_edit(
        name, text, path=path, preset=config.composition.recipe(keys.queue_address(path, like or name)).preset
    )


def rewrite_fix(config: CellConfig, path: str, entry: Entry, label: str, change: Callable[[str], str]) -> Fix | None:
    """Returns a fix that applies `change` to the entry, or None if that is part of a key's text or an expression."""
    offer = config.composition.texts_for(keys.queue_address(path, entry.name))[0]
    if offer.recipe.expression or offer.text.strip() != entry.text.strip() or change(entry.text) == entry.text:
        return None
    return Fix(label, (edit_at_source(config, path, entry.name, escape_jinja(change(entry.text))),))


def respell_fix(config: CellConfig, path: str, entry: Entry, wrong: str, right: str) -> Fix | None:
    if not right:
        return None
    word = re.compile(rf"(?<![^\s,(]){re.escape(wrong)}(?![^\s,=:)])")
    return rewrite_fix(config, path, entry, f"Use {right}", lambda text: word.sub(lambda _: right, text))


def remove_fix(config: CellConfig, path: str, entry: Entry) -> Fix | None:
    """Returns a fix that clears the entry's key, or None if the entry is only part of that key's text."""
    is_whole = keys.Key.parse(entry.name).target == entry.target
    return Fix(f"Remove {entry.name}", (edit_at_source(config, path, entry.name, None),)) if is_whole else None


def rename_key_fix(config: CellConfig, path: str, name: str, to: str) -> Fix | None:
    """Returns a fix that moves a key's text to the key `to`, or None if that has a text already."""
    if config.composition.plain.queues[path].set.get(to):
        return None
    offer = config.composition.texts_for(keys.queue_address(path, name))[0]
    text = offer.recipe.expression or escape_jinja(offer.text)
    removal = edit_at_source(config, path, name, None)
    if isinstance(removal, UnsetValue):
        removal = UnsetValue(at=removal.at, renamed_to=keys.queue_address(path, to))
    return Fix(f"Rename it to {to}", (removal, edit_at_source(config, path, to, text, name)))


def declare_edit(config: CellConfig, kind: str, name: str) -> SetValue:
    listed = config.spec.settings[kind] if config.declared.lists[kind] else ""
    return SetValue(at=keys.setting_address(kind), value=f"{listed} {escape_jinja(name)}".strip())


def declare_fix(config: CellConfig, kind: str, name: str) -> Fix | None:
    if kind not in config.declared.lists or keys.is_none(name) or len(name.split()) != 1:
        return None
    return Fix(f"Declare the {OBJECT_KINDS[kind].noun} {name}", (declare_edit(config, kind, name),))


def missing_object_hint(missing: str, near: str) -> str:
    return f"{format_suggestion(near)} If the cell does have it, add what {keys.show_command(missing)} prints."
