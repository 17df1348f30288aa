"""Reads the SLS files of a pillar, with their includes, into layer drafts and into the values that Salt gives."""

import copy
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from queueconf.core.secrets.redaction import redact
from queueconf.core.spec.model import MAX_VARIABLE_DEPTH, YamlValue
from queueconf.core.text.inputs import InputError
from queueconf.integrations.salt.merging import copied, merge_into
from queueconf.integrations.salt.pruning import prune_replaced
from queueconf.integrations.salt.reading import Reading
from queueconf.integrations.salt.rendering import Renderer
from queueconf.integrations.salt.sheets import Sheet, Worker, merge_drafts, parsed
from queueconf.integrations.salt.template import Template
from queueconf.integrations.salt.top import Listed, Root
from queueconf.integrations.salt.typed import has_placeholder

MAX_INCLUDE_DEPTH = 30


class _SlsFile(NamedTuple):
    """One SLS file, without its includes: as it was written, and as Salt loads it."""

    template: Template
    written: dict[str, YamlValue]
    salts: dict[Any, Any]
    renderer: Renderer


class _Include(NamedTuple):
    """An SLS file to read, with the keys to nest it under and the `defaults` that its Jinja gets."""

    listed: Listed
    under: tuple[str, ...]
    defaults: dict[str, Any]


class Ordinary:
    """The pillar that comes from SLS files, as opposed to PillarStack's. `add` each file in the top file's order."""

    def __init__(self, reading: Reading, root: Root) -> None:
        self._reading, self._root = reading, root
        self._files: dict[str, _SlsFile] = {}
        self.sheets: list[Sheet] = []
        # The merge of the drafts so far, which the expressions of the next one may read.
        self.visible: dict[str, Any] = {}
        # The pillar as Salt has it.
        self.salts: dict[Any, Any] = {}

    def add(self, listed: Listed, path: str | None = None) -> None:
        self.salts = merge_into(self.salts, copy.deepcopy(self._add_with_includes(_Include(listed, (), {}), 0, path)))

    def _add_with_includes(self, include: _Include, depth: int, path: str | None = None) -> dict[Any, Any]:
        """Adds the drafts of a file and its includes, and returns what Salt makes of them together."""
        listed, first = include.listed, len(self.sheets)
        path = path or self._find_path(listed)
        if path is None or self._reading.skips(path, listed.name):
            return {}
        if depth > MAX_INCLUDE_DEPTH:
            raise InputError(f"Includes go deeper than the limit of {MAX_INCLUDE_DEPTH} levels.", file=path)
        parts = []
        # Salt renders a file for its first include only. A later one brings it without its own includes.
        if depth == 0 or listed.name not in self._files:
            self._files[listed.name], includes = self._read_file(path, include)
            parts = [
                _nest_under(
                    inner.under, self._add_with_includes(inner._replace(under=include.under + inner.under), depth + 1)
                )
                for inner in includes
            ]
        else:
            self._reading.budget.spend("inclusions", 1, path)
        file = self._files[listed.name]
        self._add_draft(include, file)
        if not any(parts):
            return file.salts
        if prune_replaced(self.sheets, first):
            self.visible = merge_drafts(self.sheets)
        merged: dict[Any, Any] = {}
        for part in (*parts, file.salts):
            merge_into(merged, copy.deepcopy(part))
        return merged

    def _find_path(self, listed: Listed) -> str | None:
        if path := self._root.path_of(listed.name):
            return path
        if listed.may_be_missing or has_placeholder(listed.name) or self._reading.skips(listed.name):
            return None
        stem = listed.name.replace(".", "/")
        cause = f"It names {listed.name}, but the tree has neither {stem}.sls nor {stem}/init.sls."
        raise InputError(
            f"{cause} Bring the file, in an archive if it has a folder, or leave it out.",
            file=listed.file,
            line=listed.line,
        )

    def _read_file(self, path: str, include: _Include) -> tuple[_SlsFile, list[_Include]]:
        template, is_json = self._reading.read_sls(path)
        written = parsed(self._reading, template) or {}
        if not isinstance(written, dict):
            raise InputError("A pillar file is a mapping, with lines such as “name: value”.", file=path)
        names = {**include.defaults, "pillar": {}, "sls": include.listed.name}
        salts = self._reading.load_values(
            template, self._reading.render(template, names, is_stack=False), is_json=is_json
        )
        salts = salts if isinstance(salts, dict) else {}
        written.pop("include", None)
        includes = list(self._parse_includes(template, include, salts.pop("include", [])))
        renderer = Renderer(redact(names), self._reading.choices.minion, is_stack=False)
        return _SlsFile(template, written, salts, renderer), includes

    def _parse_includes(self, template: Template, including: _Include, items: Any) -> Iterator[_Include]:
        line, defaults = template.line_containing("include"), including.defaults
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
            if len(including.under + keys) > MAX_VARIABLE_DEPTH:
                raise InputError(f"Keys are nested past the limit of {MAX_VARIABLE_DEPTH} levels.", file=template.file)
            for matched in self._expand_name(name, including.listed.name, template.file):
                yield _Include(Listed(matched, template.file, line), keys, defaults)

    def _expand_name(self, name: str, including: str, path: str) -> list[str]:
        """Returns the SLS names that a name or pattern in an include list stands for.
        Salt tries it from the root and then as it stands, and takes the matches of both, even if they are the same.
        """
        from_root = self._root.names_matching(name.lstrip(".").replace("/", "."))
        if name.startswith("."):
            package = including.split(".") if path.endswith("/init.sls") else including.split(".")[:-1]
            name = ".".join([*package, name[1:]])
        return (from_root + self._root.names_matching(name)) or [name]

    def _add_draft(self, include: _Include, file: _SlsFile) -> None:
        if not file.written:
            return
        last = self.sheets[-1] if self.sheets else None
        sheet = Sheet(include.listed.name, file.template.file, {}, under=include.under)
        if last and replace(last, values={}) == sheet:
            return
        self._reading.budget.spend_on_value(file.written, sheet.file, "values in layers")
        sheet.values = Worker(self._reading, file.template, self.visible, file.renderer).evaluate_kept_keys(
            _nest_under(sheet.under, file.written)
        )
        self.sheets.append(sheet)
        merge_into(self.visible, copied(sheet.values))


def _nest_under(keys: tuple[str, ...], values: dict[Any, Any]) -> dict[Any, Any]:
    for key in reversed(keys if values else ()):
        values = {key: values}
    return values
