"""The keys that the scheduler would be given differently, and what was authored to that end."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from queueconf.core.changes import authored
from queueconf.core.changes.authored import Authored
from queueconf.core.changes.diff import Difference
from queueconf.core.changes.impact.pairing import Pairing
from queueconf.core.compose import Composition
from queueconf.core.edits import wording
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.spec.model import Address, Section
from queueconf.core.spec.paths import Paths
from queueconf.core.variables.layers import Variable, show_node


class Key(NamedTuple):
    """Where it is on each side, and its text there with presets and expressions expanded."""

    old: Address
    new: Address
    before: str | None
    after: str | None
    causes: tuple[Authored, ...]

    @property
    def name(self) -> str:
        return (self.old if self.after is None else self.new).name


class _Place(NamedTuple):
    section: Section
    # A queue's two paths.
    before: str = ""
    after: str = ""


class ChangedKeys:
    def __init__(self, scheduler: Scheduler, pairing: Pairing) -> None:
        self._old, self._new = pairing.old.composition, pairing.new.composition
        # By the queue's two paths. Both are "" for the keys of no queue.
        self.of: dict[tuple[str, str], list[Key]] = defaultdict(list)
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

    def _differing(self, place: _Place) -> Iterator[Key]:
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
                yield Key(old, new, before.get(name), after.get(name), causes)

    def _authored(self, old: Address, new: Address) -> Iterator[Authored]:
        was, now = self._old.recipe(old), self._new.recipe(new)
        written = _written(self._old, old), _written(self._new, new)
        if written[0] == written[1]:
            yield from self._variables([*was.every_variable(), *now.every_variable()])
        elif (own := (self._old.spec.text_at(old), self._new.spec.text_at(new)))[0] != own[1]:
            yield authored.of_key(Difference(new, *written))
        else:
            yield from self._presets(old, new, [was.preset, now.preset])

    def _presets(self, old: Address, new: Address, winners: list[str]) -> Iterator[Authored]:
        lists = self._old.spec.presets_of(old.queue), self._new.spec.presets_of(new.queue)
        if lists[0] != lists[1] and winners[0] != winners[1]:
            yield authored.of_queue(wording.presets_of(new.queue), new.queue, *(", ".join(x) or None for x in lists))
        for preset in filter(None, dict.fromkeys(winners)):
            before, after = (side.spec.presets.get(preset, {}).get(new.name) for side in (self._old, self._new))
            if before != after and all(preset in each for each in lists):
                yield authored.of_preset(preset, new.name, before, after)

    def _variables(self, read: list[Variable]) -> Iterator[Authored]:
        """A variable that is written the same on both sides and still differs was overtaken by another layer."""
        found = []
        for layer, path in dict.fromkeys((each.layer, each.path) for each in read):
            before, after = (_variable(side, layer, path) for side in (self._old, self._new))
            if before != after:
                found.append(authored.of_variable(layer, path, before, after))
        orders = (", ".join(layer.name for layer in side.spec.layers) for side in (self._old, self._new))
        yield from found or [Authored(wording.LAYERS, next(orders), next(orders), None, "variables")]


def arrival(path: str) -> Authored:
    return authored.of_queue(f"adding {path}", path)


def removal(path: str, paths: Paths) -> Authored:
    return authored.of_queue(f"removing {path}", paths.parent(path))


def _written(side: Composition, address: Address) -> str | None:
    return next((each.recipe.expression or each.text for each in side.offers(address)), None)


def _variable(side: Composition, layer: str, path: tuple[str, ...]) -> str | None:
    node = found.values if (found := side.spec.layer(layer)) else None
    for key in path[:-1]:
        node = below if node and isinstance(below := node.get(key), dict) else None
    return show_node(node[path[-1]]) if node and path[-1] in node else None
