"""The ordinary pillar: a top file's files and their includes, as sheets and as Salt merges them."""

import copy
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from queueconf.core.secrets.redaction import redact
from queueconf.core.spec.model import MAX_VARIABLE_DEPTH, YamlValue
from queueconf.core.text.inputs import InputError
from queueconf.integrations.salt import typed
from queueconf.integrations.salt.merging import copied, merge_into
from queueconf.integrations.salt.pruning import prune_replaced
from queueconf.integrations.salt.reading import Reading
from queueconf.integrations.salt.rendering import Renderer
from queueconf.integrations.salt.sheets import Sheet, Worker, parsed
from queueconf.integrations.salt.template import Template
from queueconf.integrations.salt.top import Listed, Root, line_with

MAX_INCLUDE_DEPTH = 30


class _File(NamedTuple):
    """Without its includes."""

    template: Template
    written: dict[str, YamlValue]
    salts: dict[Any, Any]
    facts: Renderer


class _Include(NamedTuple):
    listed: Listed
    under: tuple[str, ...]
    defaults: dict[str, Any]


class Ordinary:
    def __init__(self, reading: Reading, root: Root) -> None:
        self._reading, self._root = reading, root
        self._read: dict[str, _File] = {}
        self.sheets: list[Sheet] = []
        # The merge of the sheets, and Salt's own.
        self.seen: dict[str, Any] = {}
        self.salts: dict[Any, Any] = {}

    def add(self, listed: Listed, path: str | None = None) -> None:
        self.salts = merge_into(self.salts, copy.deepcopy(self._with_includes(_Include(listed, (), {}), 0, path)))

    def _with_includes(self, include: _Include, depth: int, path: str | None = None) -> dict[Any, Any]:
        listed, first = include.listed, len(self.sheets)
        if (path := path or self._path(listed)) is None or self._reading.skips(path, listed.name):
            return {}
        if depth > MAX_INCLUDE_DEPTH:
            raise InputError(f"Includes go deeper than the limit of {MAX_INCLUDE_DEPTH} levels.", file=path)
        parts = []
        # Salt renders a file for its first include only. A later one brings it without its own includes.
        if depth == 0 or listed.name not in self._read:
            file, includes = self._file(path, include)
            self._read[listed.name] = file
            parts = [
                _under(each.under, self._with_includes(each._replace(under=include.under + each.under), depth + 1))
                for each in includes
            ]
        else:
            self._reading.budget.spend("inclusions", 1, path)
        file = self._read[listed.name]
        self._add_sheet(include, file)
        if not any(parts):
            return file.salts
        if prune_replaced(self.sheets, first):
            self.seen = {}
            for sheet in self.sheets:
                merge_into(self.seen, copied(sheet.values))
        merged: dict[Any, Any] = {}
        for part in (*parts, file.salts):
            merge_into(merged, copy.deepcopy(part))
        return merged

    def _path(self, listed: Listed) -> str | None:
        if path := self._root.path_of(listed.name):
            return path
        if listed.may_be_missing or typed.UNKNOWN in listed.name or typed.FAILED in listed.name:
            return None
        if self._reading.skips(listed.name):
            return None
        stem = listed.name.replace(".", "/")
        cause = f"It names {listed.name}, but the tree has neither {stem}.sls nor {stem}/init.sls."
        raise InputError(
            f"{cause} Bring the file, in an archive if it has a folder, or leave it out.",
            file=listed.file,
            line=listed.line,
        )

    def _file(self, path: str, include: _Include) -> tuple[_File, list[_Include]]:
        template, is_json = self._reading.sls(path)
        written = parsed(self._reading, template) or {}
        if not isinstance(written, dict):
            raise InputError("A pillar file is a mapping, with lines such as “name: value”.", file=path)
        names = {**include.defaults, "pillar": {}, "sls": include.listed.name}
        salts = self._reading.salts(template, self._reading.rendered(template, names, is_stack=False), is_json=is_json)
        salts = salts if isinstance(salts, dict) else {}
        written.pop("include", None)
        includes = list(self._includes(template, include, salts.pop("include", [])))
        facts = Renderer(redact(names), self._reading.choices.minion, is_stack=False)
        return _File(template, written, salts, facts), includes

    def _includes(self, template: Template, holder: _Include, items: Any) -> Iterator[_Include]:
        line, defaults = line_with(template, "include"), holder.defaults
        malformed = InputError(
            "An include is a list of names, each with or without options.", file=template.file, line=line
        )
        if not isinstance(items, list):
            raise malformed
        for item in items:
            name, under = item, ""
            if isinstance(item, dict) and item:
                name, options = next(iter(item.items()))
                if not isinstance(options, dict):
                    raise malformed
                # As in Salt, the defaults stay in force for the names that follow.
                defaults, under = options.get("defaults", {}), options.get("key") or ""
            if not (isinstance(name, str) and isinstance(under, str) and isinstance(defaults, dict)):
                raise malformed
            keys = tuple(under.split(":")) if under else ()
            if len(holder.under + keys) > MAX_VARIABLE_DEPTH:
                raise InputError(f"Keys are nested past the limit of {MAX_VARIABLE_DEPTH} levels.", file=template.file)
            for each in self._named_by(name, holder.listed.name, template.file):
                yield _Include(Listed(each, template.file, line), keys, defaults)

    def _named_by(self, name: str, holder: str, path: str) -> list[str]:
        """Salt tries a name from the root and then as it stands, and takes both finds, even if they are the same."""
        from_root = self._root.matching(name.lstrip(".").replace("/", "."))
        if name.startswith("."):
            package = holder.split(".") if path.endswith("/init.sls") else holder.split(".")[:-1]
            name = ".".join([*package, name[1:]])
        return from_root + self._root.matching(name) or [name]

    def _add_sheet(self, include: _Include, file: _File) -> None:
        if not file.written:
            return
        last = self.sheets[-1] if self.sheets else None
        sheet = Sheet(include.listed.name, file.template.file, {}, under=include.under)
        if last and replace(last, values={}) == sheet:
            return
        self._reading.budget.count(file.written, sheet.file, "values in layers")
        sheet.values = Worker(self._reading, file.template, self.seen, file.facts).kept(
            _under(sheet.under, file.written)
        )
        self.sheets.append(sheet)
        merge_into(self.seen, copied(sheet.values))


def _under(keys: tuple[str, ...], values: dict[Any, Any]) -> dict[Any, Any]:
    for key in reversed(keys if values else ()):
        values = {key: values}
    return values
