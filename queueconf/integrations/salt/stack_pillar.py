"""Reads the files of PillarStack, Salt's `stack` external pillar.
PillarStack has several merge strategies and layers have one, so each draft holds the result of its file's strategies.
"""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import partial
from typing import Any

from queueconf.core.text.inputs import InputError
from queueconf.core.text.words import format_list
from queueconf.core.variables.expressions import VariablePath
from queueconf.core.variables.layers import variable_name
from queueconf.integrations.salt import salt_yaml
from queueconf.integrations.salt.import_context import ImportContext, MessageKind, PillarMessage
from queueconf.integrations.salt.jinja_renderer import JinjaRenderer
from queueconf.integrations.salt.layer_drafts import LayerDraft, LayerEvaluator, Scalar, parse_yaml, scalars_in
from queueconf.integrations.salt.merging import copy_nested, merge_by_strategy, merge_into
from queueconf.integrations.salt.pruning import prune, prune_replaced
from queueconf.integrations.salt.template import parse_jinja
from queueconf.integrations.salt.tree import path_within


class StackPillar:
    """Continues from the SLS pillar, given its drafts, their merge, and Salt's values for it."""

    def __init__(
        self, context: ImportContext, drafts: list[LayerDraft], visible: dict[str, Any], pillar: dict[Any, Any]
    ) -> None:
        self._context, self._sls_values, self._salt_pillar = context, visible, pillar
        self.drafts, self._first = list(drafts), len(drafts)
        # The stack so far: as the layers have it, and as Salt has it.
        self._merged: dict[Any, Any] = {}
        self._salt_stack: dict[Any, Any] = {}

    def read(self, cfg: str) -> dict[Any, Any]:
        """Adds a draft for each file that the stack.cfg at `cfg` lists, and returns the whole pillar as Salt has it."""
        for name, path in self._listed_files(cfg):
            if not self._context.skips(path, name):
                self._add_file(name, path)
        prune_replaced(self.drafts, self._first)
        return merge_into(self._salt_pillar, self._salt_stack)

    @property
    def _jinja_names(self) -> dict[str, Any]:
        minion = self._context.options.minion
        return {"stack": self._salt_stack, "pillar": self._salt_pillar, "minion_id": minion, "pillarenv": None}

    def _listed_files(self, cfg: str) -> Iterator[tuple[str, str]]:
        """Yields the layer name and the path of each file that stack.cfg lists."""
        file, folder = self._context.read_file(cfg), posixpath.dirname(cfg)
        template = parse_jinja(file, keeps_last_newline=False)
        if file.data.startswith(b"\xef\xbb\xbf"):
            self._context.report(
                MessageKind.UNKNOWN, "Salt takes the byte order mark for part of the first name.", cfg, 1
            )
        text, items = self._context.render(template, self._jinja_names, is_stack=True), None
        with suppress(salt_yaml.SaltFails):
            items = salt_yaml.load_as_salt(text)
        for item in map(str, items) if isinstance(items, list) else text.splitlines():
            if not item.strip() or item.startswith("#") or salt_yaml.has_placeholder(item):
                continue
            self._context.budget.spend("files", 1, cfg)
            try:
                pattern = path_within(folder, item)
            except InputError as error:
                raise InputError(error.cause, file=cfg, line=template.line_containing(item)) from None
            paths = [name for name in self._context.tree.names if _matches_glob(name, pattern)]
            if not paths:
                cause = f"There is no “{item}” in the tree, so it is skipped, as Salt skips it."
                spaces = "" if item == item.strip() else " The spaces around a name are part of it."
                self._context.report(MessageKind.NOTE, cause + spaces, cfg, template.line_containing(item))
            for path in paths:
                yield re.sub(r"\.\w+$", "", posixpath.relpath(f"/{path}", f"/{folder}")), path

    def _add_file(self, name: str, path: str) -> None:
        context = self._context
        template = parse_jinja(context.read_file(path), keeps_last_newline=False)
        written = parse_yaml(context, template)
        if not isinstance(written, dict):
            if written is not None:
                context.report(MessageKind.NOTE, "This is no mapping, so it is skipped, as Salt skips it.", path)
            return
        visible = merge_into(copy_nested(self._sls_values), copy_nested(self._merged)) if template.expressions else {}
        renderer = JinjaRenderer(self._jinja_names, context.options.minion, is_stack=True)
        own = LayerEvaluator(context, template, visible, renderer).evaluate_kept_keys(written, is_stack=True)
        salt_values = context.load_values(template, self._jinja_names, is_stack=True)
        before = {key: copy_nested(value) if key in own else value for key, value in self._merged.items()}
        try:
            self._merged = merge_by_strategy(self._merged, copy_nested(own))
            if isinstance(salt_values, dict):
                self._salt_stack = merge_by_strategy(self._salt_stack, salt_values)
        except salt_yaml.SaltFails as error:
            raise InputError(
                f"This cannot be merged: {salt_yaml.without_placeholders(str(error))}.", file=path
            ) from None
        removed: set[VariablePath] = set()
        draft = LayerDraft(name, path, self._layer_values(path, before, self._merged, own, (), removed), is_stack=True)
        context.budget.spend_on_value(draft.values, path, "values in layers")
        if removed:
            self._prune_earlier(draft, removed)
        self.drafts.append(draft)

    def _layer_values(
        self, file: str, old: Any, new: Any, own: Any, at: VariablePath, removed: set[VariablePath]
    ) -> dict[Any, Any]:
        """Returns what a layer must hold at `at` to turn the stack from `old` into `new`.
        `own` is what the file itself has there. The paths that its strategies took away are added to `removed`.
        """
        removed.update((*at, key) for key in old if key not in new)
        changes = {}
        for key in (key for key in own if key in new):
            path, value = (*at, key), new[key]
            if all(isinstance(mapping.get(key), dict) for mapping in (old, new, own)):
                if below := self._layer_values(file, old[key], value, own[key], path, removed):
                    changes[key] = below
                continue
            own_ids = set(map(id, scalars_in(own[key])))
            is_borrowed = any(id(scalar) not in own_ids for scalar in scalars_in(value))
            if is_borrowed and not isinstance(value, list):
                self._note(file, key, path, "is left out of this layer, since merge-first keeps the earlier value.")
                continue
            if is_borrowed:
                self._note(file, key, path, "holds the whole list, with a copy of the earlier layers' items.")
            changes[key] = copy_nested(value, partial(_freeze_borrowed, own_ids))
        return changes

    def _note(self, file: str, key: Scalar, path: VariablePath, text: str) -> None:
        self._context.messages.append(
            PillarMessage(MessageKind.NOTE, f"{variable_name(path)} {text}", file, key.line, path)
        )

    def _prune_earlier(self, draft: LayerDraft, paths: set[VariablePath]) -> None:
        earlier, names = self.drafts[self._first :], format_list(sorted(map(variable_name, paths)))
        self._context.report(
            MessageKind.NOTE, f"Its strategy takes away {names}, which the earlier layers go without.", draft.file
        )
        for scalar in prune(earlier, paths, [*earlier, draft]):
            text = f"This holds its result, since {draft.file} takes away what it reads."
            self._context.report(MessageKind.NOTE, text, scalar.file, scalar.line)


def _freeze_borrowed(own_ids: set[int], value: Any) -> Any:
    """Replaces an expression that came from an earlier layer with its result, which could differ in this one."""
    if not isinstance(value, Scalar) or id(value) in own_ids or value.has_error:
        return value
    copy = Scalar(value)
    copy.reads_dropped_key = value.reads_dropped_key
    return copy


def _matches_glob(name: str, pattern: str) -> bool:
    """Matches as a shell's glob does, where * stops at a slash and passes over hidden files."""
    parts, wanted = name.split("/"), pattern.split("/")
    return len(parts) == len(wanted) and all(
        fnmatchcase(part, glob) and (glob.startswith(".") or not part.startswith("."))
        for part, glob in zip(parts, wanted, strict=True)
    )
