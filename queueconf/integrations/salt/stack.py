"""The stack pillar. Layers know one way to merge, so each sheet is made to hold what its strategies come to."""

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
from queueconf.integrations.salt.top import line_with
from queueconf.integrations.salt.tree import within


class Stack:
    """It goes on from the ordinary pillar: its sheets, their merge, and Salt's."""

    def __init__(self, reading: Reading, sheets: list[Sheet], seen: dict[str, Any], pillar: dict[Any, Any]) -> None:
        self._reading, self._ordinary, self._pillar = reading, seen, pillar
        self.sheets, self._first = list(sheets), len(sheets)
        self._merged: dict[Any, Any] = {}
        self._salts: dict[Any, Any] = {}

    def read(self, cfg: str) -> dict[Any, Any]:
        """Gives Salt's pillar."""
        for name, path in self._listed(cfg):
            if not self._reading.skips(path, name):
                self._add(name, path)
        prune_replaced(self.sheets, self._first)
        return merge_into(self._pillar, self._salts)

    @property
    def _names(self) -> dict[str, Any]:
        minion = self._reading.choices.minion
        return {"stack": self._salts, "pillar": self._pillar, "minion_id": minion, "pillarenv": None}

    def _listed(self, cfg: str) -> Iterator[tuple[str, str]]:
        file, folder = self._reading.file(cfg), posixpath.dirname(cfg)
        template = jinja_template(file, keeps_last_newline=False)
        if file.data.startswith(b"\xef\xbb\xbf"):
            self._reading.say(Kind.UNKNOWN, "Salt takes the byte order mark for part of the first name.", cfg, 1)
        text, items = self._reading.rendered(template, self._names, is_stack=True), None
        with suppress(typed.SaltFails):
            items = typed.load(text)
        for item in map(str, items) if isinstance(items, list) else text.splitlines():
            if not item.strip() or item.startswith("#") or typed.UNKNOWN in item or typed.FAILED in item:
                continue
            self._reading.budget.spend("files", 1, cfg)
            try:
                pattern = within(folder, item)
            except InputError as error:
                raise InputError(error.cause, file=cfg, line=line_with(template, item)) from None
            paths = [name for name in self._reading.tree.names if _matches(name, pattern)]
            if not paths:
                cause = f"There is no “{item}” in the tree, so it is skipped, as Salt skips it."
                spaces = " The spaces around a name are part of it." * (item != item.strip())
                self._reading.say(Kind.NOTE, cause + spaces, cfg, line_with(template, item))
            yield from ((re.sub(r"\.\w+$", "", posixpath.relpath(f"/{x}", f"/{folder}")), x) for x in paths)

    def _add(self, name: str, path: str) -> None:
        reading = self._reading
        template = jinja_template(reading.file(path), keeps_last_newline=False)
        written = parsed(reading, template)
        if not isinstance(written, dict):
            if written is not None:
                reading.say(Kind.NOTE, "This is no mapping, so it is skipped, as Salt skips it.", path)
            return
        seen = merge_into(copied(self._ordinary), copied(self._merged)) if template.expressions else {}
        facts = Renderer(self._names, reading.choices.minion, is_stack=True)
        own = Worker(reading, template, seen, facts).kept(written, is_stack=True)
        salts = reading.salts(template, reading.rendered(template, self._names, is_stack=True))
        before = {key: copied(value) if key in own else value for key, value in self._merged.items()}
        try:
            self._merged = stacked(self._merged, copied(own))
            self._salts = stacked(self._salts, salts) if isinstance(salts, dict) else self._salts
        except typed.SaltFails as error:
            raise InputError(f"This cannot be merged: {typed.without_marks(str(error))}.", file=path) from None
        removed: set[VariablePath] = set()
        sheet = Sheet(name, path, {}, is_stack=True)
        sheet.values = self._changes(sheet, before, self._merged, own, (), removed)
        reading.budget.count(sheet.values, path, "values in layers")
        if removed:
            self._remove(sheet, removed)
        self.sheets.append(sheet)

    def _changes(
        self, sheet: Sheet, old: Any, new: Any, own: Any, at: VariablePath, removed: set[VariablePath]
    ) -> dict[Any, Any]:
        removed.update((*at, key) for key in old if key not in new)
        changes = {}
        for key in (key for key in own if key in new):
            path, value = (*at, key), new[key]
            if all(isinstance(each.get(key), dict) for each in (old, new, own)):
                if below := self._changes(sheet, old[key], value, own[key], path, removed):
                    changes[key] = below
                continue
            own_cells = set(map(id, cells_in(own[key])))
            is_borrowed = any(id(cell) not in own_cells for cell in cells_in(value))
            if is_borrowed and not isinstance(value, list):
                self._note(sheet, key, path, "is left out of this layer, since merge-first keeps the earlier value.")
                continue
            if is_borrowed:
                self._note(sheet, key, path, "holds the whole list, with a copy of the earlier layers' items.")
            changes[key] = _settled(value, own_cells)
        return changes

    def _note(self, sheet: Sheet, key: Cell, path: VariablePath, text: str) -> None:
        self._reading.remarks.append(Remark(Kind.NOTE, f"{variable_name(path)} {text}", sheet.file, key.line, path))

    def _remove(self, sheet: Sheet, paths: set[VariablePath]) -> None:
        earlier, names = self.sheets[self._first :], format_list(sorted(map(variable_name, paths)))
        self._reading.say(
            Kind.NOTE, f"Its strategy takes away {names}, which the earlier layers go without.", sheet.file
        )
        for cell in prune(earlier, paths, [*earlier, sheet]):
            text = f"This holds its result, since {sheet.file} takes away what it reads."
            self._reading.say(Kind.NOTE, text, cell.file, cell.line)


def _settled(value: Any, own_cells: set[int]) -> Any:
    """An earlier layer's expression could come out otherwise in this one."""
    if isinstance(value, dict):
        return {key: _settled(item, own_cells) for key, item in value.items()}
    if isinstance(value, list):
        return [_settled(item, own_cells) for item in value]
    if not isinstance(value, Cell) or id(value) in own_cells or value.has_error:
        return value
    copy = Cell(value)
    copy.reads_left_out = value.reads_left_out
    return copy


def _matches(name: str, pattern: str) -> bool:
    """As a shell's glob, where * stops at a slash and passes over hidden files."""
    parts, wanted = name.split("/"), pattern.split("/")
    return len(parts) == len(wanted) and all(
        fnmatchcase(part, each) and part.startswith(".") <= each.startswith(".")
        for part, each in zip(parts, wanted, strict=True)
    )
