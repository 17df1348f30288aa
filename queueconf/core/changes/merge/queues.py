"""Merges the tree of queues, and what each of them holds."""

from collections.abc import Iterator
from functools import partial

from queueconf.core.changes.merge.conflicts import ConflictResolver, Side, ThreeWay, fingerprint
from queueconf.core.changes.merge.presets_and_layers import Branch
from queueconf.core.changes.merge.tree_merge import Place, TreeItem, TreeMerge, TreeVersion
from queueconf.core.edits import phrases
from queueconf.core.edits.values import canonical_address
from queueconf.core.spec.model import Address, QueueSpec, Section
from queueconf.core.spec.paths import PathStyle

_BLANK = QueueSpec()


class QueueMerge:
    def __init__(self, referee: ConflictResolver, histories: ThreeWay[Branch], presets: TreeMerge) -> None:
        self._referee, self._histories, self._presets = referee, histories, presets
        self._style = style = histories.base.spec.paths
        # A fixed root may go unlisted, and is there all the same.
        tops = (path.partition(style.separator)[0] for each in histories for path in each.spec.queues)
        self._roots = dict.fromkeys(filter(style.is_fixed, tops))
        self.identities = histories.map(self._identities)
        self._held = ThreeWay(*map(self._contents, histories, self.identities, presets.versions))
        self.forest = TreeMerge(
            referee, "queue", ThreeWay(*map(partial(_version, style), self.identities, self._held)), style.separator
        )
        self._children: dict[str, dict[str, None]] = {}
        for identity, place in self.forest.places.items():
            self._children.setdefault(place.parent, {})[identity] = None
        # By identity, parents first and siblings in order.
        self.paths = {x: path for top in self._roots or [""] for x, path in self._walk(top, top) if path}
        self.merged = {path: self._merged(identity, path) for identity, path in self.paths.items()}
        if style.has_flat_keys:
            self._rehome_strays()

    def follow(self, path: str, identities: dict[str, str]) -> str:
        """Where a path of one version is after the merge. It may lead on from a queue to one that is not listed."""
        top = next((each for each in self._style.upward(path) if each in identities), "")
        return self.paths.get(identities[top], top) + path.removeprefix(top) if top else path

    def _identities(self, history: Branch) -> dict[str, str]:
        """What both sides added at one place with the same keys is one and the same."""
        found = {root: root for root in self._roots} | history.origins
        queues = history.spec.queues
        for path in sorted(queues.keys() - found.keys(), key=len):
            parent, name = self._style.split(path)
            held = queues[path].presets, sorted(queues[path].set.items())
            found[path] = f"+{fingerprint((found.get(parent, ''), name, *held))}"
        return {path: found[path] for path in self._roots | dict.fromkeys(queues)}

    def _contents(self, history: Branch, identities: dict[str, str], presets: TreeVersion) -> dict[str, QueueSpec]:
        """By identity, and with the presets under the names that they have after the merge."""
        base, merged = self._histories.base.spec, self._presets.places
        known = {item.path: identity for identity, item in presets.items.items()}
        taken = {place.name for place in merged.values()}

        def names(listed: tuple[str, ...]) -> Iterator[str]:
            for each in listed:
                if each in merged:
                    yield merged[each].name
                elif each.startswith("+") and presets.items[each].path in taken:
                    # It lost its name to the other side's preset, which is listed in its place.
                    yield presets.items[each].path
                elif each.startswith("?"):
                    yield each[1:]

        contents = {}
        for path, identity in identities.items():
            queue = history.spec.queues.get(path, _BLANK)
            if queue.presets or base.presets_of(identity):
                listed = tuple(known.get(name, f"?{name}") for name in queue.presets)
                before = tuple(name if name in base.presets else f"?{name}" for name in base.presets_of(identity))
                # Losing a preset that was removed is no edit of the queue.
                if listed == tuple(each for each in before if each in presets.items or each.startswith("?")):
                    listed = before
                if (renamed := tuple(names(listed))) != queue.presets:
                    queue = queue.model_copy(update={"presets": renamed})
            contents[identity] = queue
        return contents

    def _walk(self, identity: str, path: str) -> Iterator[tuple[str, str]]:
        yield identity, path
        if children := self._children.get(identity):
            for child in self.forest.order(identity, children, f"the order of {phrases.children_of(path)}"):
                yield from self._walk(child, self._style.join(path, self.forest.places[child].name))

    def _merged(self, identity: str, path: str) -> QueueSpec:
        # A side that removed it, and lost, has no say in its keys.
        base = self._held.base.get(identity, _BLANK)
        held = self._held.map(lambda each: each.get(identity, base))
        if side := held.winner:
            return held.of(side)
        lists, values = held.map(lambda each: each.presets), held.map(lambda each: each.set)
        return QueueSpec(
            presets=self._referee.pick(("presets", identity), phrases.presets_of(path), lists, _listed),
            set=self._referee.mapping(("key", identity), lambda key: phrases.key_named(_at(path, key[0])), values),
        )

    def _rehome_strays(self) -> None:
        """One side's key may name a queue that the other side added."""
        spec = self._histories.theirs.spec.model_copy(update={"queues": self.merged})
        for identity, path in self.paths.items():
            for name, text in self.merged[path].set.items():
                if f"{path}.{name.partition('.')[0]}" not in self.merged or "." not in name:
                    continue
                at = canonical_address(spec, _at(path, name))
                there = self.merged[at.queue].set.get(at.name, text)
                side = Side.OURS if self._held.ours.get(identity, _BLANK).set.get(name) == text else Side.THEIRS
                texts = ThreeWay[str | None](None, there, text) if side is Side.OURS else ThreeWay(None, text, there)
                if there != text and self._referee.ask(("stray", identity, name), phrases.key_named(at), texts) is side:
                    there = text
                self._put(path, {key: each for key, each in self.merged[path].set.items() if key != name})
                self._put(at.queue, self.merged[at.queue].set | {at.name: there})

    def _put(self, path: str, values: dict[str, str]) -> None:
        self.merged[path] = self.merged[path].model_copy(update={"set": values})


def _version(style: PathStyle, identities: dict[str, str], held: dict[str, QueueSpec]) -> TreeVersion:
    items = {}
    for path, identity in identities.items():
        parent, name = style.split(path)
        queue = held[identity]
        items[identity] = TreeItem(Place(identities.get(parent, ""), name), path, queue, partial(_lines, queue))
    return TreeVersion(items)


def _lines(queue: QueueSpec) -> list[str]:
    listed = [f"presets: {_listed(queue.presets)}"] * bool(queue.presets)
    return listed + [f"{name}: {text}" for name, text in queue.set.items()]


def _listed(names: tuple[str, ...]) -> str | None:
    return ", ".join(names) or None


def _at(path: str, name: str) -> Address:
    return Address(section=Section.QUEUE, queue=path, name=name)
