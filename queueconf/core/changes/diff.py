"""Compares two specs key by key or value by value, and derives the edits that turn one into the other."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TypeVar

from queueconf.core import edits
from queueconf.core.edits.files import file_edits
from queueconf.core.edits.layers import variable_edits
from queueconf.core.edits.moves import QueueMoves
from queueconf.core.protocols.tree import Tree, Values
from queueconf.core.results.provenance import Resolved, Source, to_json_value
from queueconf.core.spec.model import Address, Section, Spec

K = TypeVar("K")
V = TypeVar("V")


@dataclass(frozen=True)
class KeyDifference:
    """A key whose written text differs. None means that it is not set."""

    address: Address
    before: str | None
    after: str | None


@dataclass(frozen=True)
class ValueDifference:
    """A resolved value that differs. None means that the queue has no such value."""

    queue: str
    name: str
    before: Resolved | None
    after: Resolved | None
    edited: bool


def changed_items(before: Mapping[K, V], after: Mapping[K, V]) -> Iterator[tuple[K, V | None, V | None]]:
    """Yields each key whose value differs, with both values. None stands for a missing one."""
    if before == after:
        return
    for key in {**before, **after}:
        if before.get(key) != after.get(key):
            yield key, before.get(key), after.get(key)


def key_differences(old: Spec, new: Spec) -> Iterator[KeyDifference]:
    """Compares the keys as they are written, without expanding presets or expressions."""
    places = [(Section.SITE, ""), (Section.SETTINGS, ""), (Section.OTHER, "")]
    # An edit leaves the other queues the same objects, so identity rules most of them out.
    places += [
        (Section.QUEUE, path) for path in old.queues | new.queues if old.queues.get(path) is not new.queues.get(path)
    ]
    for section, queue in places:
        for name, before, after in changed_items(old.values_in(section, queue), new.values_in(section, queue)):
            yield KeyDifference(Address(section=section, queue=queue, name=name), before, after)


def value_differences(old_spec: Spec, old: Tree, new_spec: Spec, new: Tree) -> Iterator[ValueDifference]:
    """Yields every resolved value that differs. It resolves all values of all queues in both trees, which is slow."""
    edited = {(key.address.queue, key.address.name) for key in key_differences(old_spec, new_spec)}
    for path in dict.fromkeys(queue.path for tree in (new, old) for queue in tree.walk()):
        before, after = (all_values(queue) if queue else {} for queue in (old.find(path), new.find(path)))
        for name in after | before:
            if not same_value(before.get(name), after.get(name)):
                yield ValueDifference(path, name, before.get(name), after.get(name), (path, name) in edited)


def same_value(first: Resolved | None, second: Resolved | None) -> bool:
    """Whether two resolved values mean the same to the scheduler, whatever their sources."""
    if first is None or second is None:
        return first is second
    return _meaning(first) == _meaning(second)


def _meaning(resolved: Resolved) -> object:
    """A value that keeps its spelling, such as 4G or 4096M, has a `meaning` to compare."""
    if resolved.source is Source.INVALID:
        return Source.INVALID, resolved.text
    return getattr(resolved.value, "meaning", to_json_value(resolved.value))


def all_values(holder: Values) -> dict[str, Resolved]:
    return {field.name: holder.value(field.name) for field in holder.fields()}


def edits_between(old: Spec, new: Spec) -> list[edits.Edit]:
    """Returns the edits that give `old` the content of `new`. It keeps its own files, which the export then patches."""
    found = _field_edits(old, new, version=edits.SetVersion, nodes=edits.SetNodes)
    # The site is replaced whole if more than its keys' values differ.
    old_site, new_site = (spec.site and spec.site.model_copy(update={"set": {}}) for spec in (old, new))
    if old_site != new_site:
        found.append(edits.SetSite(site=new.site))
    reshaping = list(_children_edits(old, new))
    reshaped = edits.apply_edits(old, reshaping)
    found += [*_layer_edits(old, new), *reshaping, *_preset_edits(reshaped, new)]
    # Reshaping drops some values and moves others, so they are compared after it.
    for difference in key_differences(reshaped, new):
        if old_site == new_site or difference.address.section is not Section.SITE:
            found.append(edits.set_or_unset(difference.address, difference.after))
    found += _field_edits(old, new, salt=edits.SetSalt, live=edits.SetLive, usage=edits.SetUsage)
    found += [edits.RemoveScenario(name=scenario.name) for scenario in old.scenarios if not new.scenario(scenario.name)]
    found += [edits.SetScenario(scenario=scenario) for scenario in new.scenarios if scenario not in old.scenarios]
    kept = {waiver.subject for waiver in new.waivers}
    found += [edits.Unwaive(waiver=waiver) for waiver in old.waivers if waiver.subject not in kept]
    return found + [edits.Waive(waiver=waiver) for waiver in new.waivers if waiver not in old.waivers]


def _field_edits(old: Spec, new: Spec, **edit_classes: Callable[..., edits.Edit]) -> list[edits.Edit]:
    """For each named field of the spec that differs, returns the edit that replaces it."""
    return [
        edit_class(**{name: getattr(new, name)})
        for name, edit_class in edit_classes.items()
        if getattr(old, name) != getattr(new, name)
    ]


def _children_edits(old: Spec, new: Spec) -> Iterator[edits.SetChildren]:
    """Sets the children of each queue whose children differ: parents first, whatever order the specs have."""
    before, after = old.children(), new.children()
    for path in sorted(after | before, key=new.paths.depth):
        if before.get(path) != after.get(path) and (path in new.queues or new.paths.is_fixed(path)):
            yield edits.SetChildren(queue=path, children=tuple(after.get(path, ())))


def _layer_edits(old: Spec, new: Spec) -> Iterator[edits.Edit]:
    wanted = {(layer.name, layer.tree) for layer in new.layers}
    before = {layer.name: layer.values for layer in old.layers if (layer.name, layer.tree) in wanted}
    yield from (edits.RemoveLayer(layer=layer.name) for layer in old.layers if layer.name not in before)
    order = list(before)
    for position, layer in enumerate(new.layers):
        if layer.name not in before:
            order.append(layer.name)
            yield edits.AddLayer(layer=layer.name, tree=layer.tree)
        if order[position] != layer.name:
            order.remove(layer.name)
            order.insert(position, layer.name)
            yield edits.PlaceLayer(layer=layer.name, position=position)
        yield from variable_edits(layer.name, before.get(layer.name, {}), layer.values)


def _preset_edits(old: Spec, new: Spec) -> Iterator[edits.Edit]:
    removals = [edits.RemovePreset(preset=name) for name in old.presets if name not in new.presets]
    yield from removals
    for preset, values in new.presets.items():
        if preset not in old.presets:
            yield edits.AddPreset(preset=preset)
        for name, _, value in changed_items(old.presets.get(preset, {}), values):
            yield edits.SetPresetValue(preset=preset, name=name, value=value)
    left = edits.apply_edits(old, removals)
    for path in new.queues | left.queues:
        if left.presets_of(path) != new.presets_of(path):
            yield edits.UsePresets(queue=path, presets=new.presets_of(path))


def content_edits(old: Spec, new: Spec) -> list[edits.Edit]:
    """Returns the edits that turn `old` into `new`, including its files. A moved queue is removed and added again."""
    return [*edits_between(old, new), *file_edits(old, new)]


def edits_with_moves(old: Spec, new: Spec, new_paths: Mapping[str, str]) -> list[edits.Edit]:
    """Like `content_edits`, but moves each queue that `new_paths` sends elsewhere, so that its owners follow it."""
    found = move_edits(old, new, new_paths)
    return found + content_edits(edits.apply_edits(old, found), new)


def move_edits(old: Spec, new: Spec, new_paths: Mapping[str, str]) -> list[edits.Edit]:
    """The edits that move each queue of `old` to the path that `new_paths` gives it in `new`. They set no values.

    A missing parent is added. A queue that is in the way is moved aside if it is still needed, and otherwise removed.
    """
    sources = {now: path for path, now in new_paths.items()}
    paths = old.paths
    needed = {above for now in sources for above in paths.upward(now) if not paths.is_fixed(above)}
    spec, moves = old, QueueMoves((), paths)
    found: list[edits.Edit] = []

    def apply_edit(edit: edits.Edit) -> None:
        nonlocal spec
        spec = edit.apply(spec)
        moves.add(edit)
        found.append(edit)

    def vacate(path: str) -> None:
        if any(moves.before(below) in new_paths for below in spec.subtree(path)):
            aside = f"{path}-moving"
            while aside in spec.queues or aside in new.queues:
                aside += "-"
            apply_edit(edits.MoveQueue(queue=path, to=aside))
        else:
            apply_edit(edits.RemoveQueue(queue=path))

    # Parents first, so a queue's new parent is in its final place by the time that it moves.
    for path in sorted(needed, key=lambda needed_path: (paths.depth(needed_path), needed_path)):
        if path in sources and moves.after(sources[path]) == path:
            continue
        if path in spec.queues:
            vacate(path)
        apply_edit(
            edits.MoveQueue(queue=moves.after(sources[path]), to=path)
            if path in sources
            else edits.AddQueue(queue=path)
        )
    return found
