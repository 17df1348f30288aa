"""Reads the files of PillarStack, Salt's `stack` external pillar.
PillarStack has several merge strategies and layers have one, so each draft holds the result of its file's strategies.
"""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import Any

from queueconf.core.text.inputs import InputError
from queueconf.core.text.words import format_list
from queueconf.core.variables.expressions import VariablePath
from queueconf.core.variables.layers import variable_name
from queueconf.integrations.salt import typed
from queueconf.integrations.salt.merging import copied, merge_into, stacked
from queueconf.integrations.salt.pruning import prune, prune_replaced
from queueconf.integrations.salt.reading import Reading
from queueconf.integrations.salt.remarks import Kind, Remark
from queueconf.integrations.salt.rendering import Renderer
from queueconf.integrations.salt.sheets import Cell, Sheet, Worker, cells_in, parsed
from queueconf.integrations.salt.template import jinja_template
from queueconf.integrations.salt.tree import within


class Stack:
    """Continues from the SLS pillar, given its drafts, their merge, and Salt's values for it."""

    def __init__(self, reading: Reading, sheets: list[Sheet], visible: dict[str, Any], pillar: dict[Any, Any]) -> None:
        self._reading, self._sls_values, self._salt_pillar = reading, visible, pillar
        self.sheets, self._first = list(sheets), len(sheets)
        # The stack so far: as the layers have it, and as Salt has it.
        self._merged: dict[Any, Any] = {}
        self._salt_stack: dict[Any, Any] = {}

    def read(self, cfg: str) -> dict[Any, Any]:
        """Adds a draft for each file that the stack.cfg at `cfg` lists, and returns the whole pillar as Salt has it."""
        for name, path in self._listed_files(cfg):
            if not self._reading.skips(path, name):
                self._add_file(name, path)
        prune_replaced(self.sheets, self._first)
        return merge_into(self._salt_pillar, self._salt_stack)

    @property
    def _jinja_names(self) -> dict[str, Any]:
        minion = self._reading.choices.minion
        return {"stack": self._salt_stack, "pillar": self._salt_pillar, "minion_id": minion, "pillarenv": None}

    def _listed_files(self, cfg: str) -> Iterator[tuple[str, str]]:
        """Yields the layer name and the path of each file that stack.cfg lists."""
        file, folder = self._reading.read_file(cfg), posixpath.dirname(cfg)
        template = jinja_template(cfg, file.text(), keeps_last_newline=False)
        if file.data.startswith(b"\xef\xbb\xbf"):
            self._reading.say(Kind.UNKNOWN, "Salt takes the byte order mark for part of the first name.", cfg, 1)
        text, items = self._reading.render(template, self._jinja_names, is_stack=True), None
        with suppress(typed.SaltFails):
            items = typed.load(text)
        for item in map(str, items) if isinstance(items, list) else text.splitlines():
            if not item.strip() or item.startswith("#") or typed.has_placeholder(item):
                continue
            self._reading.budget.spend("files", 1, cfg)
            try:
                pattern = within(folder, item)
            except InputError as error:
                raise InputError(error.cause, file=cfg, line=template.line_containing(item)) from None
            paths = [name for name in self._reading.tree.names if _matches_glob(name, pattern)]
            if not paths:
                cause = f"There is no “{item}” in the tree, so it is skipped, as Salt skips it."
                spaces = "" if item == item.strip() else " The spaces around a name are part of it."
                self._reading.say(Kind.NOTE, cause + spaces, cfg, template.line_containing(item))
            for path in paths:
                yield re.sub(r"\.\w+$", "", posixpath.relpath(f"/{path}", f"/{folder}")), path

    def _add_file(self, name: str, path: str) -> None:
        reading = self._reading
        template = jinja_template(path, reading.read_file(path).text(), keeps_last_newline=False)
        written = parsed(reading, template)
        if not isinstance(written, dict):
            if written is not None:
                reading.say(Kind.NOTE, "This is no mapping, so it is skipped, as Salt skips it.", path)
            return
        visible = merge_into(copied(self._sls_values), copied(self._merged)) if template.expressions else {}
        renderer = Renderer(self._jinja_names, reading.choices.minion, is_stack=True)
        own = Worker(reading, template, visible, renderer).evaluate_kept_keys(written, is_stack=True)
        salts = reading.load_values(template, reading.render(template, self._jinja_names, is_stack=True))
        before = {key: copied(value) if key in own else value for key, value in self._merged.items()}
        try:
            self._merged = stacked(self._merged, copied(own))
            self._salt_stack = stacked(self._salt_stack, salts) if isinstance(salts, dict) else self._salt_stack
        except typed.SaltFails as error:
            raise InputError(f"This cannot be merged: {typed.without_marks(str(error))}.", file=path) from None
        removed: set[VariablePath] = set()
        sheet = Sheet(name, path, {}, is_stack=True)
        sheet.values = self._layer_values(sheet, before, self._merged, own, (), removed)
        reading.budget.spend_on_value(sheet.values, path, "values in layers")
        if removed:
            self._prune_earlier(sheet, removed)
        self.sheets.append(sheet)

    def _layer_values(
        self, sheet: Sheet, old: Any, new: Any, own: Any, at: VariablePath, removed: set[VariablePath]
    ) -> dict[Any, Any]:
        """Returns what a layer must hold at `at` to turn the stack from `old` into `new`.
        `own` is what the file itself has there. The paths that its strategies took away are added to `removed`.
        """
        removed.update((*at, key) for key in old if key not in new)
        changes = {}
        for key in (key for key in own if key in new):
            path, value = (*at, key), new[key]
            if all(isinstance(mapping.get(key), dict) for mapping in (old, new, own)):
                if below := self._layer_values(sheet, old[key], value, own[key], path, removed):
                    changes[key] = below
                continue
            own_ids = set(map(id, cells_in(own[key])))
            is_borrowed = any(id(cell) not in own_ids for cell in cells_in(value))
            if is_borrowed and not isinstance(value, list):
                self._note(sheet, key, path, "is left out of this layer, since merge-first keeps the earlier value.")
                continue
            if is_borrowed:
                self._note(sheet, key, path, "holds the whole list, with a copy of the earlier layers' items.")
            changes[key] = _freeze_borrowed(value, own_ids)
        return changes

    def _note(self, sheet: Sheet, key: Cell, path: VariablePath, text: str) -> None:
        self._reading.remarks.append(Remark(Kind.NOTE, f"{variable_name(path)} {text}", sheet.file, key.line, path))

    def _prune_earlier(self, sheet: Sheet, paths: set[VariablePath]) -> None:
        earlier, names = self.sheets[self._first :], format_list(sorted(map(variable_name, paths)))
        self._reading.say(
            Kind.NOTE, f"Its strategy takes away {names}, which the earlier layers go without.", sheet.file
        )
        for cell in prune(earlier, paths, [*earlier, sheet]):
            text = f"This holds its result, since {sheet.file} takes away what it reads."
            self._reading.say(Kind.NOTE, text, cell.file, cell.line)


def _freeze_borrowed(value: Any, own_ids: set[int]) -> Any:
    """Replaces each expression that came from an earlier layer with its result, which could differ in this one."""
    if isinstance(value, dict):
        return {key: _freeze_borrowed(item, own_ids) for key, item in value.items()}
    if isinstance(value, list):
        return [_freeze_borrowed(item, own_ids) for item in value]
    if not isinstance(value, Cell) or id(value) in own_ids or value.has_error:
        return value
    copy = Cell(value)
    copy.reads_left_out = value.reads_left_out
    return copy


def _matches_glob(name: str, pattern: str) -> bool:
    """Matches as a shell's glob does, where * stops at a slash and passes over hidden files."""
    parts, wanted = name.split("/"), pattern.split("/")
    return len(parts) == len(wanted) and all(
        fnmatchcase(part, glob) and (glob.startswith(".") or not part.startswith("."))
        for part, glob in zip(parts, wanted, strict=True)
    )
