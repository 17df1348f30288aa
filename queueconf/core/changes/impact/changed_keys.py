"""Finds the keys whose exported text a change alters, and the edit of a key, preset or variable behind each."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from queueconf.core.changes.diff import KeyDifference, changed_items
from queueconf.core.changes.impact.pairing import QueuePairing
from queueconf.core.changes.readable_diff import (
    SpecDifference,
    key_change,
    preset_change,
    queue_change,
    variable_change,
)
from queueconf.core.compose import Composition
from queueconf.core.edits import phrases
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.spec.model import Address, Section
from queueconf.core.spec.paths import PathStyle
from queueconf.core.text.yamltext import YamlValue
from queueconf.core.variables.layers import Variable, format_yaml_value


class ChangedKey(NamedTuple):
    """A key's address on each side, and its text there with presets and expressions expanded."""

    old: Address
    new: Address
    before: str | None
    after: str | None
    causes: tuple[SpecDifference, ...]

    @property
    def name(self) -> str:
        return (self.old if self.after is None else self.new).name


class _Place(NamedTuple):
    section: Section
    # For a queue, its path on each side.
    before: str = ""
    after: str = ""


class ChangedKeys:
    """All the keys that one change alters, indexed by queue and by their address on each side."""

    def __init__(self, scheduler: Scheduler, pairing: QueuePairing) -> None:
        self._old, self._new = pairing.old.composition, pairing.new.composition
        # By the queue's old and new path. Both are "" for the keys that belong to no queue.
        self.by_queue: dict[tuple[str, str], list[ChangedKey]] = defaultdict(list)
        places = [_Place(section) for section in (Section.SITE, Section.SETTINGS, Section.OTHER)]
        places += [_Place(Section.QUEUE, *pair.paths) for pair in pairing.pairs]
        # A spec can list queues that the scheduler never builds. Their keys are exported all the same.
        seen_before, seen_after = {place.before for place in places}, {place.after for place in places}
        unbuilt = (self._old.spec.queues.keys() - seen_before) | (self._new.spec.queues.keys() - seen_after)
        self.unbuilt = [
            ("" if path in seen_before else path, "" if path in seen_after else path)
            for path in sorted(pairing.without_unchanged(unbuilt))
        ]
        places += [_Place(Section.QUEUE, *paths) for paths in self.unbuilt]
        found = [(place, key) for place in places for key in self._changed_in(place)]
        # When a queue is added or removed, a flat key can pass between it and its parent with no change in the export.
        went = {(scheduler.key(key.old), key.before) for _, key in found if key.after is None and key.old.queue}
        came = {(scheduler.key(key.new), key.after) for _, key in found if key.before is None and key.new.queue}
        for place, key in found:
            changed_hands = (scheduler.key(key.old), key.before) in came or (scheduler.key(key.new), key.after) in went
            if not (changed_hands and place.before and place.before == place.after):
                self.by_queue[place.before, place.after].append(key)
        self.all = [key for keys in self.by_queue.values() for key in keys]
        self.in_old = {key.old: key for key in self.all if key.before is not None}
        self.in_new = {key.new: key for key in self.all if key.after is not None}

    def _changed_in(self, place: _Place) -> Iterator[ChangedKey]:
        section, old_path, new_path = place
        values = self._old.plain.values_in(section, old_path), self._new.plain.values_in(section, new_path)
        for name, before, after in changed_items(*values):
            old = Address(section=section, queue=old_path or new_path, name=name)
            new = Address(section=section, queue=new_path or old_path, name=name)
            if bool(old_path) == bool(new_path):
                causes = tuple(self._causes(old, new))
            else:
                causes = (queue_added(new_path) if new_path else queue_removed(old_path, self._old.spec.paths),)
            yield ChangedKey(old, new, before, after, causes)

    def _causes(self, old: Address, new: Address) -> Iterator[SpecDifference]:
        was, now = self._old.recipe(old), self._new.recipe(new)
        written = _written_text(self._old, old), _written_text(self._new, new)
        if written[0] == written[1]:
            yield from self._variable_causes([*was.all_variables(), *now.all_variables()])
        elif self._old.spec.text_at(old) != self._new.spec.text_at(new):
            yield key_change(KeyDifference(new, *written))
        else:
            yield from self._preset_causes(old, new, [was.preset, now.preset])

    def _preset_causes(self, old: Address, new: Address, winners: list[str]) -> Iterator[SpecDifference]:
        lists = self._old.spec.presets_of(old.queue), self._new.spec.presets_of(new.queue)
        if lists[0] != lists[1] and winners[0] != winners[1]:
            yield queue_change(phrases.presets_of(new.queue), new.queue, *(", ".join(names) or None for names in lists))
        for preset in filter(None, dict.fromkeys(winners)):
            before, after = (side.spec.presets.get(preset, {}).get(new.name) for side in (self._old, self._new))
            if before != after and all(preset in names for names in lists):
                yield preset_change(preset, new.name, before, after)

    def _variable_causes(self, read: list[Variable]) -> Iterator[SpecDifference]:
        """Yields the edited variables among those that a key reads. If there are none, the layers' order
        is the cause.
        """
        found = []
        for layer, path in dict.fromkeys((variable.layer, variable.path) for variable in read):
            before, after = (_written_variable(side, layer, path) for side in (self._old, self._new))
            if before != after:
                found.append(variable_change(layer, path, before, after))
        was, now = (", ".join(layer.name for layer in side.spec.layers) for side in (self._old, self._new))
        yield from found or [SpecDifference(phrases.LAYERS, was, now, page="variables")]


def queue_added(path: str) -> SpecDifference:
    return queue_change(f"adding {path}", path)


def queue_removed(path: str, paths: PathStyle) -> SpecDifference:
    return queue_change(f"removing {path}", paths.parent(path))


def _written_text(side: Composition, address: Address) -> str | None:
    return next((text.recipe.expression or text.text for text in side.texts_for(address)), None)


def _written_variable(side: Composition, layer_name: str, path: tuple[str, ...]) -> str | None:
    layer = side.spec.layer(layer_name)
    value: YamlValue = layer.values if layer else None
    for key in path:
        if not isinstance(value, dict) or key not in value:
            return None
        value = value[key]
    return format_yaml_value(value)
