"""Names the places in a spec where a value can be written, in a form that edits can be matched against.

A place is a key, a value of a preset, or a variable.
"""

from collections.abc import Iterable

from queueconf.core import edits
from queueconf.core.spec.model import Address, Section, Spec
from queueconf.core.spec.paths import PathStyle
from queueconf.core.text.yamltext import YamlValue
from queueconf.core.variables.layers import Variable

# A kind, then a path: ("queue", "root", "a", "capacity") or ("preset", "small", "capacity").
# A queue's key is split like a path, because "b.capacity" of root.a becomes "capacity" of root.a.b once that is added.
Place = tuple[str, ...]
MISSING = object()


def key_place(address: Address, paths: PathStyle) -> Place:
    if address.section is Section.QUEUE:
        return _queue_place(paths.join(address.queue, address.name), paths)
    return address.section.value, address.name


def preset_place(preset: str, name: str) -> Place:
    return "preset", preset, name


def variable_place(variable: Variable) -> Place:
    return "layer", variable.layer, *variable.path


def _queue_place(path: str, paths: PathStyle) -> Place:
    return Section.QUEUE.value, *path.split(paths.separator)


def text_at(spec: Spec, place: Place) -> object:
    """Returns the value at the place. Returns MISSING if there is none, since a variable can be null."""
    match place:
        case ("preset", preset, name):
            return spec.presets.get(preset, {}).get(name, MISSING)
        case ("layer", name, *path):
            layer = spec.layer(name)
            return _find_variable(layer.values, path) if layer else MISSING
        case (Section.QUEUE, *parts):
            joined = spec.separator.join
            splits = ((joined(parts[:end]), joined(parts[end:])) for end in range(len(parts)))
            found = (spec.values_in(Section.QUEUE, queue).get(name) for queue, name in splits)
            return next((text for text in found if text is not None), MISSING)
    return spec.values_in(Section(place[0])).get(place[1], MISSING)


def _find_variable(node: YamlValue, path: Iterable[str]) -> object:
    for key in path:
        if not isinstance(node, dict) or key not in node:
            return MISSING
        node = node[key]
    return node


class EditFootprint:
    """The places that a list of edits may have written to, and what it renamed."""

    def __init__(self, all_edits: Iterable[edits.Edit], paths: PathStyle) -> None:
        self._renamings: list[tuple[Place, Place]] = []
        # Each includes all the places below it.
        self._written: set[Place] = set()
        for edit in all_edits:
            match edit:
                case edits.SetValue():
                    self._written.add(key_place(edit.at, paths))
                case edits.CopyQueue():
                    self._written.add(_queue_place(edit.to, paths))
                case edits.SetSite():
                    self._written.add((Section.SITE.value,))
                case edits.SetPresetValue():
                    self._written.add(preset_place(edit.preset, edit.name))
                case edits.SetVariable():
                    self._written.add(("layer", edit.layer, *edit.path))
                case edits.MoveQueue():
                    self._renamings.append((_queue_place(edit.queue, paths), _queue_place(edit.to, paths)))
                case edits.RenamePreset():
                    self._renamings.append((("preset", edit.preset), ("preset", edit.to)))
                case edits.RenameLayer():
                    self._renamings.append((("layer", edit.layer), ("layer", edit.to)))
        self._written.update(new for _, new in self._renamings)

    def may_have_set(self, place: Place) -> bool:
        return any(place[:length] in self._written for length in range(1, len(place) + 1))

    def name_before(self, place: Place) -> Place | None:
        """Returns what the place was called before the edits, or None if its name then belonged to something else."""
        for old, new in reversed(self._renamings):
            if _is_below(place, new):
                place = old + place[len(new) :]
            elif _is_below(place, old):
                return None
        return place


def _is_below(place: Place, top: Place) -> bool:
    """Excludes `top` itself: a queue's key may have the name of a child queue, and does not move with that child."""
    return len(place) > len(top) and place[: len(top)] == top
