"""What differs between two specs, as authored and in effect."""

from collections.abc import Iterator
from dataclasses import dataclass

from queueconf.core import edits
from queueconf.core.edits import Edit
from queueconf.core.edits.layers import variable_edits
from queueconf.core.protocols.tree import Queue, Tree, Values
from queueconf.core.results.provenance import Resolved, Source, to_json_value
from queueconf.core.spec.model import Address, Section, Site, Spec


@dataclass(frozen=True)
class KeyDifference:
    """An authored value that differs. None means that it is not set."""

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


def key_differences(old: Spec, new: Spec) -> Iterator[KeyDifference]:
    places = [(Section.SITE, ""), (Section.SETTINGS, ""), (Section.OTHER, "")]
    # An edit leaves the other queues the same objects.
    touched = [path for path in old.queues | new.queues if old.queues.get(path) is not new.queues.get(path)]
    for section, queue in places + [(Section.QUEUE, path) for path in touched]:
        before, after = old.values_in(section, queue), new.values_in(section, queue)
        for name in before | after if before != after else ():
            if before.get(name) != after.get(name):
                yield KeyDifference(Address(section=section, queue=queue, name=name), before.get(name), after.get(name))


def _without_values(site: Site | None) -> Site | None:
    return site.model_copy(update={"set": {}}) if site else None


def edits_between(old: Spec, new: Spec) -> list[Edit]:
    """The edits that give `old` the content of `new`. It keeps its own files, which export then patches."""
    found: list[Edit] = []
    if old.version != new.version:
        found.append(edits.SetVersion(version=new.version))
    if old.nodes != new.nodes:
        found.append(edits.SetNodes(nodes=new.nodes))
    whole_site = _without_values(old.site) != _without_values(new.site)
    if whole_site:
        found.append(edits.SetSite(site=new.site))
    reshaping = list(_reshaping(old, new))
    reshaped = edits.apply_edits(old, reshaping)
    found += [*_layer_edits(old, new), *reshaping, *_preset_edits(reshaped, new)]
    # Reshaping drops some values and moves others, so they are compared after it.
    for each in key_differences(reshaped, new):
        at = each.address
        if not (whole_site and at.section is Section.SITE):
            found.append(edits.UnsetValue(at=at) if each.after is None else edits.SetValue(at=at, value=each.after))
    if old.salt != new.salt:
        found.append(edits.SetSalt(salt=new.salt))
    if old.live != new.live:
        found.append(edits.SetLive(live=new.live))
    if old.usage != new.usage:
        found.append(edits.SetUsage(usage=new.usage))
    found += [edits.RemoveScenario(name=each.name) for each in old.scenarios if not new.scenario(each.name)]
    found += [edits.SetScenario(scenario=each) for each in new.scenarios if each not in old.scenarios]
    kept = {waiver.subject for waiver in new.waivers}
    found += [edits.Unwaive(waiver=waiver) for waiver in old.waivers if waiver.subject not in kept]
    return found + [edits.Waive(waiver=waiver) for waiver in new.waivers if waiver not in old.waivers]


def _reshaping(old: Spec, new: Spec) -> Iterator[edits.SetChildren]:
    """Parents first, in whatever order the specs list them."""
    before, after = old.children(), new.children()
    for path in sorted(after | before, key=new.paths.depth):
        if before.get(path) != after.get(path) and (path in new.queues or new.paths.is_fixed(path)):
            yield edits.SetChildren(queue=path, children=tuple(after.get(path, ())))


def _layer_edits(old: Spec, new: Spec) -> Iterator[Edit]:
    wanted = {(each.name, each.tree) for each in new.layers}
    before = {each.name: each.values for each in old.layers if (each.name, each.tree) in wanted}
    yield from (edits.RemoveLayer(layer=each.name) for each in old.layers if each.name not in before)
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


def _preset_edits(old: Spec, new: Spec) -> Iterator[Edit]:
    removals = [edits.RemovePreset(preset=name) for name in old.presets if name not in new.presets]
    yield from removals
    for preset, after in new.presets.items():
        if preset not in old.presets:
            yield edits.AddPreset(preset=preset)
        before = old.presets.get(preset, {})
        for name in before | after:
            if before.get(name) != after.get(name):
                yield edits.SetPresetValue(preset=preset, name=name, value=after.get(name))
    left = edits.apply_edits(old, removals)
    for path in new.queues | left.queues:
        if left.presets_of(path) != new.presets_of(path):
            yield edits.UsePresets(queue=path, presets=new.presets_of(path))


def value_differences(old_spec: Spec, old: Tree, new_spec: Spec, new: Tree) -> Iterator[ValueDifference]:
    """Resolves every value of every queue in both trees."""
    edited = {(each.address.queue, each.address.name) for each in key_differences(old_spec, new_spec)}
    for path in dict.fromkeys(queue.path for tree in (new, old) for queue in tree.walk()):
        before, after = _values(old.find(path)), _values(new.find(path))
        for name in after | before:
            if not same_value(before.get(name), after.get(name)):
                yield ValueDifference(path, name, before.get(name), after.get(name), (path, name) in edited)


def same_value(first: Resolved | None, second: Resolved | None) -> bool:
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


def _values(queue: Queue | None) -> dict[str, Resolved]:
    return all_values(queue) if queue else {}
