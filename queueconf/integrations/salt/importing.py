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
from queueconf.integrations.salt import typed
from queueconf.integrations.salt.comparing import differences
from queueconf.integrations.salt.ordinary import Ordinary
from queueconf.integrations.salt.reading import Choices, Reading
from queueconf.integrations.salt.remarks import Kind, Remark
from queueconf.integrations.salt.sheets import Sheet, as_written, cells_in
from queueconf.integrations.salt.stack import Stack
from queueconf.integrations.salt.top import Listed, Root, listed_in
from queueconf.integrations.salt.tree import Tree, within

MAX_ID = 255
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
    remarks: list[Remark]

    @property
    def warnings(self) -> list[Remark]:
        return [remark for remark in self.remarks if remark.kind not in (Kind.NOTE, Kind.SECRET)]

    @property
    def secrets(self) -> list[Remark]:
        return [remark for remark in self.remarks if remark.kind is Kind.SECRET]

    @property
    def notes(self) -> list[Remark]:
        return [remark for remark in self.remarks if remark.kind is Kind.NOTE]

    def laid_into(self, spec: Spec) -> Spec:
        """Returns the spec with these layers, which take the places of those with the same names.
        A new layer follows the one that is before it in the tree. Each is tagged with its tree, for the next import.
        """
        known = {layer.name: layer.tree for layer in spec.layers}
        # Version 0.1.0 tagged no layer. Once some have a tag, one without it was renamed by a user so as to keep it.
        tags = known if any(known.get(name) for name in self.files) else {}
        # Each run has one layer that the spec knows, and takes its place, with the new layers next to it.
        runs: list[list[Layer]] = [[]]
        tree, gone = self._tree_tag(spec), self.gone_from(spec)
        for layer in self.layers:
            if layer.name in known and any(layer.name in known for layer in runs[-1]):
                runs.append([])
            runs[-1].append(layer.model_copy(update={"tree": tags.get(layer.name, tree)}))
        staying = [old for old in spec.layers if old.name not in gone]
        layers = [layer for old in staying for layer in (runs.pop(0) if old.name in self.files else [old])]
        layers += runs[0] if runs else []
        if len(layers) > MAX_LAYERS:
            raise InputError(f"The limit is {MAX_LAYERS:,} layers.")
        return spec.model_copy(update={"layers": tuple(layers)})

    def gone_from(self, spec: Spec) -> list[str]:
        """Returns the names of the layers that an earlier import of this tree gave, and this one does not."""
        tree = self._tree_tag(spec)
        return [layer.name for layer in spec.layers if tree and layer.tree == tree and layer.name not in self.files]

    def _tree_tag(self, spec: Spec) -> str:
        """Returns this tree's tag: that of any of its layers in the spec, or else the name of its first layer."""
        tags = (layer.tree for layer in spec.layers if layer.tree and layer.name in self.files)
        return next(tags, next(iter(self.files), ""))

    def checked_in(self, result: Spec) -> "Pillar":
        """Adds a warning for each variable whose value in the tree is changed by another layer of `result`."""
        after = {variable.path: variable for variable in Variables(result.layers).merged()}
        remarks = []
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
            remarks.append(Remark(Kind.DIFFERS, text, self.files[own.layer], path=own.path))
        return replace(self, remarks=sorted([*self.remarks, *remarks], key=_kind_order))


def read_pillar(tree: Tree, choices: Choices) -> Pillar:
    if len(choices.minion) > MAX_ID:
        raise InputError(f"A minion's id has at most {MAX_ID} characters.")
    reading = Reading(tree, choices)
    top, cfg = _find_entry_file(reading, choices.top, "top.sls"), _find_entry_file(reading, choices.stack, "stack.cfg")
    if tree.links:
        reading.say(Kind.UNKNOWN, f"Salt follows links, and these are not followed: {format_list(tree.links)}.")
    root = Root(tree, posixpath.dirname(top))
    sls_pillar = Ordinary(reading, root)
    if top and not choices.minion:
        raise InputError("A top file gives each minion its own files. Give the minion's id.", file=top)
    for listed in listed_in(reading, root, top) if top else ():
        sls_pillar.add(listed)
    if not top and not cfg:
        _add_files_by_name(reading, sls_pillar)
    sheets, salts = sls_pillar.sheets, sls_pillar.salts
    if cfg:
        stack = Stack(reading, sheets, sls_pillar.visible, salts)
        salts, sheets = stack.read(cfg), stack.sheets
    if not reading.keys and not reading.undecided:
        for_minion = f" for the minion {choices.minion}" if choices.minion else ""
        raise InputError(f"The tree sets no variable{for_minion}.")
    return _build_pillar(
        reading, _assign_layer_names(_without_repeats([sheet for sheet in sheets if sheet.values])), salts
    )


def _build_pillar(reading: Reading, sheets: dict[str, Sheet], salts: dict[Any, Any]) -> Pillar:
    layers = tuple(
        Layer.from_input({"name": name, "values": as_written(sheet.values)}, file=sheet.file)
        for name, sheet in sheets.items()
    )
    kept = {key: value for key, value in salts.items() if reading.keeps(typed.as_text(key) or "")}
    remarks = sorted(dict.fromkeys([*reading.remarks, *differences(layers, sheets, kept)]), key=_kind_order)
    keys = {key: list(dict.fromkeys(files)) for key, files in reading.keys.items()}
    return Pillar(layers, {name: sheet.file for name, sheet in sheets.items()}, keys, reading.undecided, remarks)


def _kind_order(remark: Remark) -> int:
    return list(Kind).index(remark.kind)


def _find_entry_file(reading: Reading, given: str, usual: str) -> str:
    """Finds top.sls or stack.cfg, or the path that the user gave in its place. Returns "" if there is none.
    A repository has a top file for its states too, so one with “pillar” in its path is preferred, and then the
    shallowest.
    """
    names = reading.tree.names
    wanted = within("", given) if given else usual
    found = [wanted] if wanted in names else [name for name in names if name.endswith(f"/{wanted}")]
    found = [name for name in found if "pillar" in name] or found
    found = [name for name in found if name.count("/") == min(other.count("/") for other in found)]
    if len(found) > 1:
        raise InputError(f"The tree has {format_list(found)}. Say which one to start from.")
    if given and not found:
        raise InputError(f"There is no {given} in the tree.")
    return found[0] if found and not reading.skips(found[0]) else ""


def _add_files_by_name(reading: Reading, sls_pillar: Ordinary) -> None:
    paths = [name for name in reading.tree.names if name.lower().endswith((".sls", ".yml", ".yaml", ".json"))]
    paths = [path for path in paths if posixpath.basename(path) != "top.sls"]
    if not paths:
        raise InputError("There is no top.sls, stack.cfg, or .sls, .yml or .json file in this.")
    if len(paths) > 1:
        reading.say(Kind.UNKNOWN, "There is no top.sls or stack.cfg, so the files are in the order of their names.")
    for path in paths:
        sls_pillar.add(Listed(posixpath.splitext(path)[0].removesuffix("/init").replace("/", "."), path, None), path)


def _without_repeats(sheets: Sequence[Sheet]) -> list[Sheet]:
    """Keeps only the last draft of a file that is included again, unless an expression in between may read it."""
    kept: list[Sheet] = []
    later: list[Sheet] = []
    for sheet in reversed(sheets):
        if any(cell.expression for cell in cells_in(sheet.values)):
            later = []
        elif any((other.file, other.values) == (sheet.file, sheet.values) for other in later):
            continue
        else:
            later.append(sheet)
        kept.append(sheet)
    return kept[::-1]


def _assign_layer_names(sheets: Sequence[Sheet]) -> dict[str, Sheet]:
    """Gives each draft a valid layer name of its own."""
    named: dict[str, Sheet] = {}
    for sheet in sheets:
        stem = re.sub(r"[^\w./-]", "-", sheet.name).lstrip("./-")[:_MAX_NAME_LENGTH] or "pillar"
        names = chain([stem], (f"{stem}-{number}" for number in count(2)))
        named[next(name for name in names if name not in named)] = sheet
    return named
