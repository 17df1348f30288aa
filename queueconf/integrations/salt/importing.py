"""From a pillar tree to layers."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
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
_LONGEST_NAME = 90


@dataclass(frozen=True)
class Pillar:
    layers: tuple[Layer, ...]
    # The file of each layer, by its name.
    files: dict[str, str]
    # Every top-level key, kept or not, with the files that set it.
    keys: dict[str, list[str]]
    # Targets that the minion's id does not decide.
    undecided: list[str]
    remarks: list[Remark]

    @property
    def warnings(self) -> list[Remark]:
        return [each for each in self.remarks if each.kind not in (Kind.NOTE, Kind.SECRET)]

    @property
    def secrets(self) -> list[Remark]:
        return [each for each in self.remarks if each.kind is Kind.SECRET]

    @property
    def notes(self) -> list[Remark]:
        return [each for each in self.remarks if each.kind is Kind.NOTE]

    def laid_into(self, spec: Spec) -> Spec:
        """They take the places of the layers of the same names. A new one follows the one before it in the tree."""
        known = {each.name: each.tree for each in spec.layers}
        # Version 0.1.0 marked no layer. Once the tree has marks, a layer without one was renamed to be kept.
        marks = known if any(known.get(name) for name in self.files) else {}
        runs: list[list[Layer]] = [[]]
        tree, gone = self._tree_in(spec), self.gone_from(spec)
        for layer in self.layers:
            if layer.name in known and any(each.name in known for each in runs[-1]):
                runs.append([])
            runs[-1].append(layer.model_copy(update={"tree": marks.get(layer.name, tree)}))
        staying = [old for old in spec.layers if old.name not in gone]
        layers = [x for old in staying for x in (runs.pop(0) if old.name in self.files else [old])]
        layers += runs[0] if runs else []
        if len(layers) > MAX_LAYERS:
            raise InputError(f"The limit is {MAX_LAYERS:,} layers.")
        return spec.model_copy(update={"layers": tuple(layers)})

    def gone_from(self, spec: Spec) -> list[str]:
        """The layers that an earlier import of this tree gave, and this one does not."""
        tree = self._tree_in(spec)
        return [each.name for each in spec.layers if tree and each.tree == tree and each.name not in self.files]

    def _tree_in(self, spec: Spec) -> str:
        """A tree is known again by any of its files. A new one is named after its first."""
        marks = (each.tree for each in spec.layers if each.tree and each.name in self.files)
        return next(marks, next(iter(self.files), ""))

    def checked_in(self, result: Spec) -> "Pillar":
        """With a warning for each variable that the other layers of `result` make something else than the tree does."""
        after = {each.path: each for each in Variables(result.layers).merged()}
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
        return replace(self, remarks=sorted([*self.remarks, *remarks], key=_rank))


def read_pillar(tree: Tree, choices: Choices) -> Pillar:
    if len(choices.minion) > MAX_ID:
        raise InputError(f"A minion's id has at most {MAX_ID} characters.")
    reading = Reading(tree, choices)
    top, cfg = _start(reading, choices.top, "top.sls"), _start(reading, choices.stack, "stack.cfg")
    if tree.links:
        reading.say(Kind.UNKNOWN, f"Salt follows links, and these are not followed: {format_list(tree.links)}.")
    root = Root(reading, posixpath.dirname(top))
    ordinary = Ordinary(reading, root)
    if top and not choices.minion:
        raise InputError("A top file gives each minion its own files. Give the minion's id.", file=top)
    for listed in listed_in(reading, root, top) if top else ():
        ordinary.add(listed)
    if not top and not cfg:
        _in_order_of_names(reading, ordinary)
    sheets, salts = ordinary.sheets, ordinary.salts
    if cfg:
        stack = Stack(reading, sheets, ordinary.seen, salts)
        salts, sheets = stack.read(cfg), stack.sheets
    if not reading.keys and not reading.undecided:
        raise InputError(f"The tree sets no variable{f' for the minion {choices.minion}' * bool(choices.minion)}.")
    return _finished(reading, _named(_without_repeats([each for each in sheets if each.values])), salts)


def _finished(reading: Reading, sheets: dict[str, Sheet], salts: dict[Any, Any]) -> Pillar:
    layers = tuple(
        Layer.from_input({"name": name, "values": as_written(x.values)}, file=x.file) for name, x in sheets.items()
    )
    kept = {key: value for key, value in salts.items() if reading.keeps(typed.as_text(key) or "")}
    remarks = sorted(dict.fromkeys([*reading.remarks, *differences(layers, sheets, kept)]), key=_rank)
    keys = {key: list(dict.fromkeys(files)) for key, files in reading.keys.items()}
    return Pillar(layers, {name: each.file for name, each in sheets.items()}, keys, reading.undecided, remarks)


def _rank(remark: Remark) -> int:
    return list(Kind).index(remark.kind)


def _start(reading: Reading, given: str, usual: str) -> str:
    """A repository has a top file for its states too, so one in a folder called pillar comes first."""
    names = reading.tree.names
    wanted = within("", given) if given else usual
    found = [wanted] if wanted in names else [name for name in names if name.endswith(f"/{wanted}")]
    found = [name for name in found if "pillar" in name] or found
    found = [name for name in found if name.count("/") == min(each.count("/") for each in found)]
    if len(found) > 1:
        raise InputError(f"The tree has {format_list(found)}. Say which one to start from.")
    if given and not found:
        raise InputError(f"There is no {given} in the tree.")
    return found[0] if found and not reading.skips(found[0]) else ""


def _in_order_of_names(reading: Reading, ordinary: Ordinary) -> None:
    paths = [name for name in reading.tree.names if name.lower().endswith((".sls", ".yml", ".yaml", ".json"))]
    paths = [path for path in paths if posixpath.basename(path) != "top.sls"]
    if not paths:
        raise InputError("There is no top.sls, stack.cfg, or .sls, .yml or .json file in this.")
    if len(paths) > 1:
        reading.say(Kind.UNKNOWN, "There is no top.sls or stack.cfg, so the files are in the order of their names.")
    for path in paths:
        ordinary.add(Listed(posixpath.splitext(path)[0].removesuffix("/init").replace("/", "."), path, None), path)


def _without_repeats(sheets: Sequence[Sheet]) -> list[Sheet]:
    """A file that comes again is needed only there, unless an expression reads it on the way."""
    kept: list[Sheet] = []
    later: list[Sheet] = []
    for sheet in reversed(sheets):
        if any(cell.expression for cell in cells_in(sheet.values)):
            later = []
        elif any((each.file, each.values) == (sheet.file, sheet.values) for each in later):
            continue
        else:
            later.append(sheet)
        kept.append(sheet)
    return kept[::-1]


def _named(sheets: Sequence[Sheet]) -> dict[str, Sheet]:
    named: dict[str, Sheet] = {}
    for sheet in sheets:
        stem = re.sub(r"[^\w./-]", "-", sheet.name).lstrip("./-")[:_LONGEST_NAME] or "pillar"
        names = (stem + f"-{number}" * (number > 1) for number in range(1, len(sheets) + 1))
        named[next(name for name in names if name not in named)] = sheet
    return named
