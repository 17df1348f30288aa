"""Merges the tree of queues, and each queue's keys and list of presets."""

from collections.abc import Iterator
from functools import partial

from queueconf.core.changes.merge.conflicts import ConflictResolver, Side, ThreeWay, fingerprint
from queueconf.core.changes.merge.presets_and_layers import Branch
from queueconf.core.changes.merge.tree_merge import Position, TreeItem, TreeMerge, TreeVersion
from queueconf.core.edits import phrases
from queueconf.core.edits.values import canonical_address
from queueconf.core.spec.model import Address, QueueSpec, Section
from queueconf.core.spec.paths import PathStyle

_EMPTY_QUEUE = QueueSpec()


class QueueMerge:
    """Merges the queues as it is created. The result is `merged`."""

    def __init__(self, resolver: ConflictResolver, branches: ThreeWay[Branch], presets: TreeMerge) -> None:
        self._resolver, self._branches, self._presets = resolver, branches, presets
        self._style = style = branches.base.spec.paths
        # A fixed root may go unlisted, and is there all the same.
        tops = (path.partition(style.separator)[0] for branch in branches for path in branch.spec.queues)
        self._roots = dict.fromkeys(filter(style.is_fixed, tops))
        self.identities = branches.map(self._identities)
        self._contents_by_identity = ThreeWay(*map(self._contents, branches, self.identities, presets.versions))
        self.tree = TreeMerge(
            resolver,
            "queue",
            ThreeWay(*map(partial(_tree_version, style), self.identities, self._contents_by_identity)),
            style.separator,
        )
        self._children: dict[str, dict[str, None]] = {}
        for identity, place in self.tree.places.items():
            self._children.setdefault(place.parent, {})[identity] = None
        # The merged path of each queue by its identity, parents first and siblings in order.
        self.paths = {identity: path for top in self._roots or [""] for identity, path in self._walk(top, top) if path}
        self.merged = {path: self._merge_queue(identity, path) for identity, path in self.paths.items()}
        if style.has_flat_keys:
            self._move_stray_keys()

    def follow(self, path: str, identities: dict[str, str]) -> str:
        """Returns where a path of one version is after the merge. It may be that of a dynamic queue."""
        top = next((above for above in self._style.upward(path) if above in identities), "")
        return self.paths.get(identities[top], top) + path.removeprefix(top) if top else path

    def _identities(self, branch: Branch) -> dict[str, str]:
        """Maps each path to its identity: the path in the base, or "+" and a hash for a queue that was added.

        So a queue that both sides added at one place with the same keys is treated as one.
        """
        found = {root: root for root in self._roots} | branch.origins
        queues = branch.spec.queues
        for path in sorted(queues.keys() - found.keys(), key=len):
            parent, name = self._style.split(path)
            held = queues[path].presets, sorted(queues[path].set.items())
            found[path] = f"+{fingerprint((found.get(parent, ''), name, *held))}"
        return {path: found[path] for path in self._roots | dict.fromkeys(queues)}

    def _contents(self, branch: Branch, identities: dict[str, str], presets: TreeVersion) -> dict[str, QueueSpec]:
        """Returns one version's queues by identity, with their presets named as they are after the merge."""
        base, merged = self._branches.base.spec, self._presets.places
        known = {item.path: identity for identity, item in presets.items.items()}
        taken = {place.name for place in merged.values()}

        def names(listed: tuple[str, ...]) -> Iterator[str]:
            for preset in listed:
                if preset in merged:
                    yield merged[preset].name
                elif preset.startswith("+") and presets.items[preset].path in taken:
                    # It lost its name to the other side's preset, which is listed in its place.
                    yield presets.items[preset].path
                elif preset.startswith("?"):
                    yield preset[1:]

        contents = {}
        for path, identity in identities.items():
            queue = branch.spec.queues.get(path, _EMPTY_QUEUE)
            if queue.presets or base.presets_of(identity):
                # The presets are listed by identity. "?" marks the name of one that does not exist.
                listed = tuple(known.get(name, f"?{name}") for name in queue.presets)
                before = tuple(name if name in base.presets else f"?{name}" for name in base.presets_of(identity))
                # If the queue only lost presets that were removed altogether, it does not count as edited.
                if listed == tuple(preset for preset in before if preset in presets.items or preset.startswith("?")):
                    listed = before
                if (renamed := tuple(names(listed))) != queue.presets:
                    queue = queue.model_copy(update={"presets": renamed})
            contents[identity] = queue
        return contents

    def _walk(self, identity: str, path: str) -> Iterator[tuple[str, str]]:
        yield identity, path
        if children := self._children.get(identity):
            for child in self.tree.order(identity, children, f"the order of {phrases.children_of(path)}"):
                yield from self._walk(child, self._style.join(path, self.tree.places[child].name))

    def _merge_queue(self, identity: str, path: str) -> QueueSpec:
        # A side that removed it, and lost that conflict, counts as having left its keys alone.
        base = self._contents_by_identity.base.get(identity, _EMPTY_QUEUE)
        held = self._contents_by_identity.map(lambda queues: queues.get(identity, base))
        if side := held.winner:
            return held.get(side)
        lists, values = held.map(lambda queue: queue.presets), held.map(lambda queue: queue.set)
        return QueueSpec(
            presets=self._resolver.merge_value(("presets", identity), phrases.presets_of(path), lists, _join_names),
            set=self._resolver.merge_mapping(
                ("key", identity), lambda key: phrases.key_named(_at(path, key[0])), values
            ),
        )

    def _move_stray_keys(self) -> None:
        """Moves a key such as "d.capacity" on root, set by one side, into root.d, which the other side added."""
        spec = self._branches.theirs.spec.model_copy(update={"queues": self.merged})
        for identity, path in self.paths.items():
            for name, text in self.merged[path].set.items():
                if f"{path}.{name.partition('.')[0]}" not in self.merged or "." not in name:
                    continue
                at = canonical_address(spec, _at(path, name))
                there = self.merged[at.queue].set.get(at.name, text)
                side = (
                    Side.OURS
                    if self._contents_by_identity.ours.get(identity, _EMPTY_QUEUE).set.get(name) == text
                    else Side.THEIRS
                )
                texts = ThreeWay[str | None](None, there, text) if side is Side.OURS else ThreeWay(None, text, there)
                if (
                    there != text
                    and self._resolver.choose_side(("stray", identity, name), phrases.key_named(at), texts) is side
                ):
                    there = text
                self._set_keys(path, {key: value for key, value in self.merged[path].set.items() if key != name})
                self._set_keys(at.queue, self.merged[at.queue].set | {at.name: there})

    def _set_keys(self, path: str, values: dict[str, str]) -> None:
        self.merged[path] = self.merged[path].model_copy(update={"set": values})


def _tree_version(style: PathStyle, identities: dict[str, str], held: dict[str, QueueSpec]) -> TreeVersion:
    items = {}
    for path, identity in identities.items():
        parent, name = style.split(path)
        queue = held[identity]
        items[identity] = TreeItem(
            Position(identities.get(parent, ""), name), path, queue, partial(_describe_queue, queue)
        )
    return TreeVersion(items)


def _describe_queue(queue: QueueSpec) -> list[str]:
    lines = [f"{name}: {text}" for name, text in queue.set.items()]
    return [f"presets: {_join_names(queue.presets)}", *lines] if queue.presets else lines


def _join_names(names: tuple[str, ...]) -> str | None:
    return ", ".join(names) or None


def _at(path: str, name: str) -> Address:
    return Address(section=Section.QUEUE, queue=path, name=name)
