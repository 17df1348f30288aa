"""Imports a pillar tree as layers, and puts those into a spec. `read_pillar` is the entry point."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from typing import Any

from queueconf.core.secrets.redaction import redact
from queueconf.core.spec.model import MAX_LAYERS, Layer, Spec
from queueconf.core.text.inputs import InputError
from queueconf.core.text.words import format_list
from queueconf.core.variables.layers import Variables, format_yaml_value
from queueconf.integrations.salt import salt_yaml
from queueconf.integrations.salt.comparison import compare_with_salt
from queueconf.integrations.salt.import_context import ImportContext, MessageKind, PillarMessage, PillarOptions
from queueconf.integrations.salt.layer_drafts import LayerDraft, as_written, scalars_in
from queueconf.integrations.salt.sls_pillar import SlsPillar
from queueconf.integrations.salt.stack_pillar import StackPillar
from queueconf.integrations.salt.top_file import PillarRoot, SlsReference, read_top_file
from queueconf.integrations.salt.tree import PillarTree, path_within

MAX_MINION_ID = 255
ASSUMED = "Salt is taken to merge as it does by default, and to have no other source of pillar data."
_MAX_NAME_LENGTH = 90


@dataclass(frozen=True)
class Pillar:
    """The result of an import: one minion's pillar as layers, and the messages about it."""

    layers: tuple[Layer, ...]
    # The path in the tree of each layer's file, by layer name.
    files: dict[str, str]
    # Every top-level key, kept or not, with the files that set it.
    keys: dict[str, list[str]]
    # Targets that the minion's id does not decide.
    undecided: list[str]
    messages: list[PillarMessage]

    @property
    def warnings(self) -> list[PillarMessage]:
        return [message for message in self.messages if message.kind not in (MessageKind.NOTE, MessageKind.SECRET)]

    @property
    def secrets(self) -> list[PillarMessage]:
        return [message for message in self.messages if message.kind is MessageKind.SECRET]

    @property
    def notes(self) -> list[PillarMessage]:
        return [message for message in self.messages if message.kind is MessageKind.NOTE]

    def apply_to(self, spec: Spec) -> Spec:
        """Returns the spec with these layers, which take the places of those with the same names.
        A new layer follows the one that is before it in the tree. Each is tagged with its tree, for the next import.
        """
        known = {layer.name: layer.tree for layer in spec.layers}
        # Version 0.1.0 tagged no layer. Once some have a tag, one without it was renamed by a user so as to keep it.
        tags = known if any(known.get(name) for name in self.files) else {}
        # Each run has one layer that the spec knows, and takes its place, with the new layers next to it.
        runs: list[list[Layer]] = [[]]
        tree, gone = self._tree_tag(spec), self.removed_layers(spec)
        for layer in self.layers:
            if layer.name in known and any(other.name in known for other in runs[-1]):
                runs.append([])
            runs[-1].append(layer.model_copy(update={"tree": tags.get(layer.name, tree)}))
        staying = [old for old in spec.layers if old.name not in gone]
        layers = [layer for old in staying for layer in (runs.pop(0) if old.name in self.files else [old])]
        layers += runs[0] if runs else []
        if len(layers) > MAX_LAYERS:
            raise InputError(f"The limit is {MAX_LAYERS:,} layers.")
        return spec.model_copy(update={"layers": tuple(layers)})

    def removed_layers(self, spec: Spec) -> list[str]:
        """Returns the names of the layers that an earlier import of this tree gave, and this one does not."""
        tree = self._tree_tag(spec)
        return [layer.name for layer in spec.layers if tree and layer.tree == tree and layer.name not in self.files]

    def _tree_tag(self, spec: Spec) -> str:
        """Returns this tree's tag: that of any of its layers in the spec, or else the name of its first layer."""
        tags = (layer.tree for layer in spec.layers if layer.tree and layer.name in self.files)
        return next(tags, next(iter(self.files), ""))

    def with_override_warnings(self, result: Spec) -> "Pillar":
        """Adds a warning for each variable whose value in the tree is changed by another layer of `result`."""
        after = {variable.path: variable for variable in Variables(result.layers).merged()}
        messages = []
        for own in Variables(self.layers).merged():
            found = after.get(own.path)
            if own.error or (found and found.value == own.value):
                continue
            if found and found.layer not in self.files:
                shown = format_yaml_value(redact(found.value, found.path))
                why = f"The layer {found.layer} is not from this tree, and makes it “{shown[:80]}”."
            else:
                why = "A layer that is not from this tree changes it."
            text = f"{own.name} is “{own.text[:80]}” in the tree. {why}"
            messages.append(PillarMessage(MessageKind.DIFFERS, text, self.files[own.layer], path=own.path))
        return replace(self, messages=sorted([*self.messages, *messages], key=_kind_order))


def read_pillar(tree: PillarTree, options: PillarOptions) -> Pillar:
    if len(options.minion) > MAX_MINION_ID:
        raise InputError(f"A minion's id has at most {MAX_MINION_ID} characters.")
    context = ImportContext(tree, options)
    top, cfg = _find_entry_file(context, options.top, "top.sls"), _find_entry_file(context, options.stack, "stack.cfg")
    if tree.links:
        context.report(
            MessageKind.UNKNOWN, f"Salt follows links, and these are not followed: {format_list(tree.links)}."
        )
    root = PillarRoot(tree, posixpath.dirname(top))
    sls_pillar = SlsPillar(context, root)
    if top and not options.minion:
        raise InputError("A top file gives each minion its own files. Give the minion's id.", file=top)
    if top:
        for sls in read_top_file(context, root, top):
            sls_pillar.add(sls)
    elif not cfg:
        _add_files_by_name(context, sls_pillar)
    drafts, salt_values = sls_pillar.drafts, sls_pillar.salt_values
    if cfg:
        stack = StackPillar(context, drafts, sls_pillar.visible, salt_values)
        salt_values, drafts = stack.read(cfg), stack.drafts
    if not context.keys and not context.undecided:
        for_minion = f" for the minion {options.minion}" if options.minion else ""
        raise InputError(f"The tree sets no variable{for_minion}.")
    return _build_pillar(
        context, _assign_layer_names(_without_repeats([draft for draft in drafts if draft.values])), salt_values
    )


def _build_pillar(context: ImportContext, drafts: dict[str, LayerDraft], salt_values: dict[Any, Any]) -> Pillar:
    layers = tuple(
        Layer.from_input({"name": name, "values": as_written(draft.values)}, file=draft.file)
        for name, draft in drafts.items()
    )
    kept = {key: value for key, value in salt_values.items() if context.keeps(salt_yaml.as_text(key) or "")}
    messages = sorted(dict.fromkeys([*context.messages, *compare_with_salt(layers, drafts, kept)]), key=_kind_order)
    keys = {key: list(dict.fromkeys(files)) for key, files in context.keys.items()}
    return Pillar(layers, {name: draft.file for name, draft in drafts.items()}, keys, context.undecided, messages)


def _kind_order(message: PillarMessage) -> int:
    return list(MessageKind).index(message.kind)


def _find_entry_file(context: ImportContext, given: str, usual: str) -> str:
    """Finds top.sls or stack.cfg, or the path that the user gave in its place. Returns "" if there is none.

    A repository has a top file for its states too, so a path with “pillar” in it is preferred, then the shallowest.
    """
    names = context.tree.names
    wanted = path_within("", given) if given else usual
    found = [wanted] if wanted in names else [name for name in names if name.endswith(f"/{wanted}")]
    found = [name for name in found if "pillar" in name] or found
    found = [name for name in found if name.count("/") == min(other.count("/") for other in found)]
    if len(found) > 1:
        raise InputError(f"The tree has {format_list(found)}. Say which one to start from.")
    if given and not found:
        raise InputError(f"There is no {given} in the tree.")
    return found[0] if found and not context.skips(found[0]) else ""


def _add_files_by_name(context: ImportContext, sls_pillar: SlsPillar) -> None:
    paths = [name for name in context.tree.names if name.lower().endswith((".sls", ".yml", ".yaml", ".json"))]
    paths = [path for path in paths if posixpath.basename(path) != "top.sls"]
    if not paths:
        raise InputError("There is no top.sls, stack.cfg, or .sls, .yml or .json file in this.")
    if len(paths) > 1:
        context.report(
            MessageKind.UNKNOWN, "There is no top.sls or stack.cfg, so the files are in the order of their names."
        )
    for path in paths:
        sls_pillar.add(
            SlsReference(posixpath.splitext(path)[0].removesuffix("/init").replace("/", "."), path, None), path
        )


def _without_repeats(drafts: Sequence[LayerDraft]) -> list[LayerDraft]:
    """Keeps only the last draft of a file that is included again, unless an expression in between may read it."""
    kept: list[LayerDraft] = []
    later: list[LayerDraft] = []
    for draft in reversed(drafts):
        if any(scalar.expression for scalar in scalars_in(draft.values)):
            later = []
        elif any((other.file, other.values) == (draft.file, draft.values) for other in later):
            continue
        else:
            later.append(draft)
        kept.append(draft)
    return kept[::-1]


def _assign_layer_names(drafts: Sequence[LayerDraft]) -> dict[str, LayerDraft]:
    named: dict[str, LayerDraft] = {}
    for draft in drafts:
        stem = re.sub(r"[^\w./-]", "-", draft.name).lstrip("./-")[:_MAX_NAME_LENGTH] or "pillar"
        names = chain([stem], (f"{stem}-{number}" for number in count(2)))
        named[next(name for name in names if name not in named)] = draft
    return named
