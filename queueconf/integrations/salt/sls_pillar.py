"""Reads the SLS files of a pillar, with their includes, into layer drafts and into the values that Salt gives."""

import copy
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from queueconf.core.secrets.redaction import redact
from queueconf.core.spec.model import MAX_VARIABLE_DEPTH
from queueconf.core.text.inputs import InputError
from queueconf.core.text.yamltext import YamlValue
from queueconf.integrations.salt.import_context import ImportContext
from queueconf.integrations.salt.jinja_renderer import JinjaRenderer
from queueconf.integrations.salt.layer_drafts import LayerDraft, LayerEvaluator, merge_drafts, parse_yaml
from queueconf.integrations.salt.merging import copy_nested, merge_into
from queueconf.integrations.salt.pruning import prune_replaced
from queueconf.integrations.salt.salt_yaml import has_placeholder
from queueconf.integrations.salt.template import Template
from queueconf.integrations.salt.top_file import PillarRoot, SlsReference

MAX_INCLUDE_DEPTH = 30


class _SlsFile(NamedTuple):
    """One SLS file, without its includes: as it was written, and as Salt loads it."""

    template: Template
    written: dict[str, YamlValue]
    salt_values: dict[Any, Any]
    renderer: JinjaRenderer


class _Include(NamedTuple):
    """An SLS file to read, with the keys to nest it under and the `defaults` that its Jinja gets."""

    sls: SlsReference
    under: tuple[str, ...]
    defaults: dict[str, Any]


class SlsPillar:
    """The pillar that comes from SLS files, as opposed to PillarStack's. `add` each file in the top file's order."""

    def __init__(self, context: ImportContext, root: PillarRoot) -> None:
        self._context, self._root = context, root
        self._files: dict[str, _SlsFile] = {}
        self.drafts: list[LayerDraft] = []
        # The merge of the drafts so far, which the expressions of the next one may read.
        self.visible: dict[str, Any] = {}
        # The pillar as Salt has it.
        self.salt_values: dict[Any, Any] = {}

    def add(self, sls: SlsReference, path: str | None = None) -> None:
        merge_into(self.salt_values, copy.deepcopy(self._add_with_includes(_Include(sls, (), {}), 0, path)))

    def _add_with_includes(self, include: _Include, depth: int, path: str | None = None) -> dict[Any, Any]:
        """Adds the drafts of a file and its includes, and returns what Salt makes of them together."""
        sls, first = include.sls, len(self.drafts)
        path = path or self._find_path(sls)
        if path is None or self._context.skips(path, sls.name):
            return {}
        if depth > MAX_INCLUDE_DEPTH:
            raise InputError(f"Includes go deeper than the limit of {MAX_INCLUDE_DEPTH} levels.", file=path)
        parts = []
        # Salt renders a file for its first include only. A later one brings it without its own includes.
        if depth == 0 or sls.name not in self._files:
            self._files[sls.name], includes = self._read_file(path, include)
            for inner in includes:
                values = self._add_with_includes(inner._replace(under=include.under + inner.under), depth + 1)
                parts.append(_nest_under(inner.under, values))
        else:
            self._context.budget.spend("inclusions", 1, path)
        file = self._files[sls.name]
        self._add_draft(include, file)
        if not any(parts):
            return file.salt_values
        if prune_replaced(self.drafts, first):
            self.visible = merge_drafts(self.drafts)
        merged: dict[Any, Any] = {}
        for part in (*parts, file.salt_values):
            merge_into(merged, copy.deepcopy(part))
        return merged

    def _find_path(self, sls: SlsReference) -> str | None:
        if path := self._root.path_of(sls.name):
            return path
        if sls.may_be_missing or has_placeholder(sls.name) or self._context.skips(sls.name):
            return None
        stem = sls.name.replace(".", "/")
        cause = (
            f"It names {sls.name}, but the tree has neither {stem}.sls nor {stem}/init.sls. "
            "Bring the file, in an archive if it has a folder, or leave it out."
        )
        raise InputError(cause, file=sls.file, line=sls.line)

    def _read_file(self, path: str, include: _Include) -> tuple[_SlsFile, list[_Include]]:
        template, is_json = self._context.read_sls(path)
        written = parse_yaml(self._context, template) or {}
        if not isinstance(written, dict):
            raise InputError("A pillar file is a mapping, with lines such as “name: value”.", file=path)
        names = {**include.defaults, "pillar": {}, "sls": include.sls.name}
        salt_values = self._context.load_values(template, names, is_json=is_json)
        salt_values = salt_values if isinstance(salt_values, dict) else {}
        written.pop("include", None)
        includes = list(self._parse_includes(template, include, salt_values.pop("include", [])))
        renderer = JinjaRenderer(redact(names), self._context.options.minion, is_stack=False)
        return _SlsFile(template, written, salt_values, renderer), includes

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
            for matched in self._expand_name(name, including.sls.name, template.file):
                yield _Include(SlsReference(matched, template.file, line), keys, defaults)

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
        draft = LayerDraft(include.sls.name, file.template.file, {}, under=include.under)
        if self.drafts and replace(self.drafts[-1], values={}) == draft:
            return
        self._context.budget.spend_on_value(file.written, draft.file, "values in layers")
        draft.values = LayerEvaluator(self._context, file.template, self.visible, file.renderer).evaluate_kept_keys(
            _nest_under(draft.under, file.written)
        )
        self.drafts.append(draft)
        merge_into(self.visible, copy_nested(draft.values))


def _nest_under(keys: tuple[str, ...], values: dict[Any, Any]) -> dict[Any, Any]:
    if not values:
        return values
    for key in reversed(keys):
        values = {key: values}
    return values
