"""The keys that the scheduler would be given differently, and what was authored to that end."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from queueconf.core.changes import readable_diff
from queueconf.core.changes.diff import KeyDifference
from queueconf.core.changes.impact.pairing import QueuePairing
from queueconf.core.changes.readable_diff import SpecDifference
from queueconf.core.compose import Composition
from queueconf.core.edits import phrases
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.spec.model import Address, Section
from queueconf.core.spec.paths import PathStyle
from queueconf.core.variables.layers import Variable, format_yaml_value


class ChangedKey(NamedTuple):
    """Where it is on each side, and its text there with presets and expressions expanded."""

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
    # A queue's two paths.
    before: str = ""
    after: str = ""


class ChangedKeys:
    def __init__(self, scheduler: Scheduler, pairing: QueuePairing) -> None:
        self._old, self._new = pairing.old.composition, pairing.new.composition
        # By the queue's two paths. Both are "" for the keys of no queue.
        self.of: dict[tuple[str, str], list[ChangedKey]] = defaultdict(list)
        places = [_Place(section) for section in (Section.SITE, Section.SETTINGS, Section.OTHER)]
        places += [_Place(Section.QUEUE, *pair.paths) for pair in pairing.pairs]
        # Keys of queues that are listed and that the scheduler never builds.
        seen_before, seen_after = {each.before for each in places}, {each.after for each in places}
        unbuilt = (self._old.spec.queues.keys() - seen_before) | (self._new.spec.queues.keys() - seen_after)
        self.unbuilt = [(path * (path not in seen_before), path * (path not in seen_after)) for path in sorted(unbuilt)]
        places += [_Place(Section.QUEUE, *paths) for paths in self.unbuilt]
        found = [(place, key) for place in places for key in self._differing(place)]
        # When a queue comes or goes, a key can pass between it and its parent, and still be the same key.
        went = {(scheduler.key(key.old), key.before) for _, key in found if key.after is None and key.old.queue}
        came = {(scheduler.key(key.new), key.after) for _, key in found if key.before is None and key.new.queue}
        for place, key in found:
            is_passed = (scheduler.key(key.old), key.before) in came or (scheduler.key(key.new), key.after) in went
            if not (is_passed and place.before and place.before == place.after):
                self.of[place.before, place.after].append(key)
        self.every = [key for keys in self.of.values() for key in keys]
        self.in_old = {key.old: key for key in self.every if key.before is not None}
        self.in_new = {key.new: key for key in self.every if key.after is not None}

    def _differing(self, place: _Place) -> Iterator[ChangedKey]:
        section, old_path, new_path = place
        before, after = self._old.plain.values_in(section, old_path), self._new.plain.values_in(section, new_path)
        for name in before | after if before != after else ():
            if before.get(name) != after.get(name):
                old = Address(section=section, queue=old_path or new_path, name=name)
                new = Address(section=section, queue=new_path or old_path, name=name)
                if bool(old_path) == bool(new_path):
                    causes = tuple(self._authored(old, new))
                else:
                    causes = (arrival(new_path) if new_path else removal(old_path, self._old.spec.paths),)
                yield ChangedKey(old, new, before.get(name), after.get(name), causes)

    def _authored(self, old: Address, new: Address) -> Iterator[SpecDifference]:
        was, now = self._old.recipe(old), self._new.recipe(new)
        written = _written(self._old, old), _written(self._new, new)
        if written[0] == written[1]:
            yield from self._variables([*was.all_variables(), *now.all_variables()])
        elif (own := (self._old.spec.text_at(old), self._new.spec.text_at(new)))[0] != own[1]:
            yield readable_diff.key_change(KeyDifference(new, *written))
        else:
            yield from self._presets(old, new, [was.preset, now.preset])

    def _presets(self, old: Address, new: Address, winners: list[str]) -> Iterator[SpecDifference]:
        lists = self._old.spec.presets_of(old.queue), self._new.spec.presets_of(new.queue)
        if lists[0] != lists[1] and winners[0] != winners[1]:
            yield readable_diff.queue_change(
                phrases.presets_of(new.queue), new.queue, *(", ".join(x) or None for x in lists)
            )
        for preset in filter(None, dict.fromkeys(winners)):
            before, after = (side.spec.presets.get(preset, {}).get(new.name) for side in (self._old, self._new))
            if before != after and all(preset in each for each in lists):
                yield readable_diff.preset_change(preset, new.name, before, after)

    def _variables(self, read: list[Variable]) -> Iterator[SpecDifference]:
        """A variable that is written the same on both sides and still differs was overtaken by another layer."""
        found = []
        for layer, path in dict.fromkeys((each.layer, each.path) for each in read):
            before, after = (_variable(side, layer, path) for side in (self._old, self._new))
            if before != after:
                found.append(readable_diff.variable_change(layer, path, before, after))
        orders = (", ".join(layer.name for layer in side.spec.layers) for side in (self._old, self._new))
        yield from found or [SpecDifference(phrases.LAYERS, next(orders), next(orders), None, "variables")]


def arrival(path: str) -> SpecDifference:
    return readable_diff.queue_change(f"adding {path}", path)


def removal(path: str, paths: PathStyle) -> SpecDifference:
    return readable_diff.queue_change(f"removing {path}", paths.parent(path))


def _written(side: Composition, address: Address) -> str | None:
    return next((each.recipe.expression or each.text for each in side.texts_for(address)), None)


def _variable(side: Composition, layer: str, path: tuple[str, ...]) -> str | None:
    node = found.values if (found := side.spec.layer(layer)) else None
    for key in path[:-1]:
        node = below if node and isinstance(below := node.get(key), dict) else None
    return format_yaml_value(node[path[-1]]) if node and path[-1] in node else None
