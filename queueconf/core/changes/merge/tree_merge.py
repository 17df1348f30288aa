"""Merges the shape of a tree: which items stay, and under which parent and name.

It serves queues, and also presets and layers, which are trees without parents. Items are matched by identity, and not
by path, so one that was moved or renamed is still the same item.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from queueconf.core.changes.merge.conflicts import ConflictResolver, Side, ThreeWay

_MAX_SHOWN_ITEMS = 30


class Position(NamedTuple):
    # The parent's identity, or "".
    parent: str
    name: str


class TreeItem(NamedTuple):
    """A queue, preset or layer in one version. `content` is compared to tell whether a side edited it."""

    place: Position
    # Its full name in the version that it belongs to.
    path: str
    content: object
    # Describes the content, for a conflict.
    lines: Callable[[], list[str]]


class TreeVersion:
    """One version of the tree. An item that the base has keeps its path there as its identity, wherever it is now."""

    def __init__(self, items: dict[str, TreeItem]) -> None:
        self.items = items
        self.children: dict[str, list[str]] = {}
        for identity, item in items.items():
            self.children.setdefault(item.place.parent, []).append(identity)

    def place(self, identity: str) -> Position | None:
        return self.items[identity].place if identity in self.items else None

    def path(self, identity: str) -> str | None:
        return self.items[identity].path if identity in self.items else None

    def child_names(self, parent: str) -> list[str]:
        return [self.items[child].place.name for child in self.children.get(parent, ())]

    def describe(self, identities: Sequence[str]) -> str | None:
        """Describes these items and their subtrees for a conflict. Returns None if this version has none of them."""
        found = dict.fromkeys(below for top in identities if top in self.items for below in self._subtree(top))
        shown = [self.items[identity] for identity in found][:_MAX_SHOWN_ITEMS]
        lines = [line for item in shown for line in (item.path, *(f"  {detail}" for detail in item.lines()))]
        if len(found) > len(shown):
            lines.append(f"and {len(found) - len(shown):,} more")
        return "\n".join(lines) or None

    def _subtree(self, top: str) -> Iterator[str]:
        yield top
        for child in self.children.get(top, ()):
            yield from self._subtree(child)


class TreeMerge:
    """Merges three versions of a tree as it is created. The result is `places`, the position of each item that stays.

    Each conflict is settled by pinning items to one side's view of them, until what is left is a tree. Choices can
    contradict each other. A pin to THEIRS is then final, so this ends at the latest with their tree.
    """

    def __init__(
        self, resolver: ConflictResolver, kind: str, versions: ThreeWay[TreeVersion], separator: str = ""
    ) -> None:
        self._resolver, self.kind, self.versions, self._separator = resolver, kind, versions, separator
        self._pins: dict[str, Side] = {}
        self.places: dict[str, Position] = {}
        for identity in versions.theirs.items | versions.ours.items:
            self._merge_position(identity)
        self._removals = {side: self._removed_by(side) for side in Side}
        for remover, groups in self._removals.items():
            for top, group in groups.items():
                if touched := [item for item in group if self._is_touched(item, remover.other)]:
                    self._settle_removal(top, group, touched)
        while self._resolve_orphans() or self._resolve_cycles() or self._resolve_clashes():
            pass

    def path(self, identity: str) -> str:
        parent, name = self.places[identity]
        return f"{self.path(parent)}{self._separator}{name}" if parent else name

    def _merge_position(self, identity: str) -> None:
        places = self.versions.map(lambda version: version.place(identity))
        if places.winner or not (places.ours and places.theirs):
            self._set_position(identity, places.get(places.winner) if places.winner else None)
        else:
            paths = self.versions.map(lambda version: version.path(identity))
            subject = f"the {'path' if places.ours.parent else 'name'} of the {self.kind} {identity}"
            self._pin([identity], self._resolver.choose_side((self.kind, "place", identity), subject, paths))

    def _set_position(self, identity: str, place: Position | None) -> None:
        if place:
            self.places[identity] = place
        else:
            self.places.pop(identity, None)

    def _pin(self, identities: Collection[str], side: Side) -> None:
        for identity in identities:
            if self._pins.get(identity) is not Side.THEIRS:
                self._pins[identity] = side
                self._set_position(identity, self.versions.get(side).place(identity))

    def _enforce(self, involved: Collection[str], side: Side) -> None:
        """Pins the items to one side, or all to THEIRS if pinning them to OURS would override a pin to THEIRS."""
        differing = [item for item in involved if self.places.get(item) != self.versions.get(side).place(item)]
        if side is Side.OURS and any(self._pins.get(item) is Side.THEIRS for item in differing):
            self._enforce(involved, Side.THEIRS)
        else:
            self._pin(differing, side)

    def _removed_by(self, side: Side) -> dict[str, list[str]]:
        """Returns the items that only this side removed, grouped by the top of each removed subtree."""
        base = self.versions.base.items
        gone = (base.keys() & self.versions.get(side.other).items) - self.versions.get(side).items.keys()
        groups: dict[str, list[str]] = {}
        for identity in filter(gone.__contains__, base):
            top = identity
            while base[top].place.parent in gone:
                top = base[top].place.parent
            groups.setdefault(top, []).append(identity)
        return groups

    def _is_touched(self, identity: str, side: Side) -> bool:
        """Whether a side edited or moved an item, or added or reordered its children. Losing a child does not count."""
        base, version = self.versions.base, self.versions.get(side)
        before, after, children = base.items[identity], version.items[identity], version.children.get(identity, [])
        stayed = [
            child
            for child in base.children.get(identity, [])
            if (place := version.place(child)) and place.parent == identity
        ]
        return (before.place, before.content, stayed) != (after.place, after.content, children)

    def _settle_removal(self, top: str, group: Sequence[str], touched: Sequence[str]) -> None:
        texts = self.versions.map(lambda version: version.describe([*touched, top]))
        self._pin(group, self._resolver.choose_side((self.kind, "removal", top), f"the {self.kind} {top}", texts))

    def _resolve_orphans(self) -> bool:
        """Settles items whose parent is gone. Returns whether there were any."""
        orphans = {item: parent for item, (parent, _) in self.places.items() if parent and parent not in self.places}
        for identity, parent in orphans.items():
            if parent in self.places:
                continue
            if parent in self._pins:
                self._enforce([identity, parent], self._pins[parent])
            else:
                # A choice sent it back to a parent that was removed without a conflict.
                top, group = next(
                    (top, group)
                    for groups in self._removals.values()
                    for top, group in groups.items()
                    if parent in group
                )
                self._settle_removal(top, group, [])
        return bool(orphans)

    def _resolve_cycles(self) -> bool:
        """Settles one set of items that were moved into each other. Returns whether there was one."""
        reached_from: dict[str, str] = {}
        for start in self.places:
            trail, at = [], start
            while at and at not in reached_from:
                reached_from[at] = start
                trail.append(at)
                at = self.places[at].parent
            if at and reached_from[at] == start and trail:
                cycle = sorted(trail[trail.index(at) :])
                moved = [item for item in cycle if self.versions.ours.place(item) != self.versions.theirs.place(item)]
                texts = ThreeWay(
                    *("\n".join(filter(None, map(version.path, moved))) or None for version in self.versions)
                )
                subject = f"{' and '.join(filter(None, map(self._any_path, moved)))}, moved into each other"
                self._enforce(cycle, self._resolver.choose_side((self.kind, "cycle", *moved), subject, texts))
                return True
        return False

    def _any_path(self, identity: str) -> str | None:
        return next(filter(None, self.versions.map(lambda version: version.path(identity))), None)

    def _resolve_clashes(self) -> bool:
        """Settles items that ended up with the same parent and name. Returns whether there were any."""
        holders: dict[Position, list[str]] = {}
        for identity, place in self.places.items():
            holders.setdefault(place, []).append(identity)
        clashes = [(place, self.path(pair[0]), sorted(pair)) for place, pair in holders.items() if len(pair) > 1]
        for place, path, pair in clashes:
            texts = ThreeWay(*(self._describe_holder(version, place, pair) for version in self.versions))
            self._enforce(
                pair, self._resolver.choose_side((self.kind, "clash", *pair), f"which {self.kind} is {path}", texts)
            )
        return bool(clashes)

    def _describe_holder(self, version: TreeVersion, place: Position, rivals: Sequence[str]) -> str | None:
        """Describes the item that has this position in one version, and where it came from."""
        for identity in rivals:
            if version.place(identity) == place:
                was, description = self.versions.base.place(identity), version.describe([identity])
                if was == place:
                    return description
                return f"What was {identity}:\n{description}" if was else f"Added:\n{description}"
        return None

    def order(self, parent: str, children: Collection[str], subject: str) -> list[str]:
        """Merges the order of a parent's children.

        A child that only one side has here follows the sibling that it follows there, or stays at the end.
        """
        lists = self.versions.map(
            lambda version: [child for child in version.children.get(parent, []) if child in children]
        )
        shared = set(lists.theirs) & set(lists.ours)
        orders = lists.map(lambda listed: [child for child in listed if child in shared])
        side = orders.winner or self._resolver.choose_side(
            (self.kind, "order", parent),
            subject,
            self.versions.map(lambda version: ", ".join(version.child_names(parent)) or None),
        )
        followers: dict[str, list[str]] = {"": []} | {child: [child] for child in orders.get(side)}
        last: list[str] = []
        for listed, order in zip(lists[1:], orders[1:], strict=True):
            anchor = ""
            for child in listed:
                if child in shared:
                    anchor = child
                elif not order or anchor == order[-1]:
                    last.append(child)
                else:
                    followers[anchor].append(child)
        return [child for group in (*followers.values(), last) for child in group]
