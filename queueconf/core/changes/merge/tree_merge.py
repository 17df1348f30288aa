"""Merges things that have a name and a parent: which of them stay, and where. Presets and layers have no parent."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from queueconf.core.changes.merge.conflicts import ConflictResolver, Side, ThreeWay

_MOST_SHOWN = 30


class Place(NamedTuple):
    # The parent's identity, or "".
    parent: str
    name: str


class TreeItem(NamedTuple):
    place: Place
    # Its full name in its own version.
    path: str
    content: object
    # The content as lines of text.
    lines: Callable[[], list[str]]


class TreeVersion:
    """Items by identity. One that the base has is known by its path there, wherever it is now."""

    def __init__(self, items: dict[str, TreeItem]) -> None:
        self.items = items
        self.children: dict[str, list[str]] = {}
        for identity, item in items.items():
            self.children.setdefault(item.place.parent, []).append(identity)

    def place(self, identity: str) -> Place | None:
        return self.items[identity].place if identity in self.items else None

    def path(self, identity: str) -> str | None:
        return self.items[identity].path if identity in self.items else None

    def shown(self, identities: Sequence[str]) -> str | None:
        """With all that is below them."""
        found = dict.fromkeys(each for top in identities if top in self.items for each in self._subtree(top))
        items = [self.items[each] for each in found]
        lines = [line for item in items[:_MOST_SHOWN] for line in (item.path, *(f"  {x}" for x in item.lines()))]
        return "\n".join(lines + [f"and {len(items) - _MOST_SHOWN:,} more"] * (len(items) > _MOST_SHOWN)) or None

    def _subtree(self, top: str) -> Iterator[str]:
        yield top
        for child in self.children.get(top, ()):
            yield from self._subtree(child)


class TreeMerge:
    """Each conflict is settled by pinning items to one side's view of them, until what is left is a tree.

    Choices can contradict each other. A pin to THEIRS is then final, so this ends at the latest with their tree.
    """

    def __init__(
        self, referee: ConflictResolver, kind: str, versions: ThreeWay[TreeVersion], separator: str = ""
    ) -> None:
        self._referee, self.kind, self.versions, self._separator = referee, kind, versions, separator
        self._pins: dict[str, Side] = {}
        self.places: dict[str, Place] = {}
        for identity in versions.theirs.items | versions.ours.items:
            self._start(identity)
        self._removals = {side: self._removed_by(side) for side in Side}
        for remover, groups in self._removals.items():
            for top, group in groups.items():
                if touched := [each for each in group if self._is_touched(each, remover.other)]:
                    self._settle_removal(top, group, touched)
        while self._mend_orphans() or self._mend_cycles() or self._mend_clashes():
            pass

    def path(self, identity: str) -> str:
        parent, name = self.places[identity]
        return f"{self.path(parent)}{self._separator}{name}" if parent else name

    def _start(self, identity: str) -> None:
        places = self.versions.map(lambda version: version.place(identity))
        if places.winner or not (places.ours and places.theirs):
            self._put(identity, places.of(places.winner) if places.winner else None)
        else:
            paths = self.versions.map(lambda version: version.path(identity))
            subject = f"the {'name' if not places.ours.parent else 'path'} of the {self.kind} {identity}"
            self._pin([identity], self._referee.ask((self.kind, "place", identity), subject, paths))

    def _put(self, identity: str, place: Place | None) -> None:
        if place:
            self.places[identity] = place
        else:
            self.places.pop(identity, None)

    def _pin(self, identities: Collection[str], side: Side) -> None:
        for identity in identities:
            if self._pins.get(identity) is not Side.THEIRS:
                self._pins[identity] = side
                self._put(identity, self.versions.of(side).place(identity))

    def _enforce(self, involved: Collection[str], side: Side) -> None:
        differing = [each for each in involved if self.places.get(each) != self.versions.of(side).place(each)]
        if side is Side.OURS and any(self._pins.get(each) is Side.THEIRS for each in differing):
            self._enforce(involved, Side.THEIRS)
        else:
            self._pin(differing, side)

    def _removed_by(self, side: Side) -> dict[str, list[str]]:
        """What only this side removed, by the top of each subtree."""
        base = self.versions.base.items
        gone = (base.keys() & self.versions.of(side.other).items) - self.versions.of(side).items.keys()
        groups: dict[str, list[str]] = {}
        for identity in filter(gone.__contains__, base):
            top = identity
            while base[top].place.parent in gone:
                top = base[top].place.parent
            groups.setdefault(top, []).append(identity)
        return groups

    def _is_touched(self, identity: str, side: Side) -> bool:
        base, version = self.versions.base, self.versions.of(side)
        before, after, children = base.items[identity], version.items[identity], version.children.get(identity, [])
        stayed = [each for each in base.children.get(identity, []) if version.place(each) is not None]
        stayed = [each for each in stayed if version.items[each].place.parent == identity]
        return (before.place, before.content, stayed) != (after.place, after.content, children)

    def _settle_removal(self, top: str, group: Sequence[str], touched: Sequence[str]) -> None:
        texts = self.versions.map(lambda version: version.shown([*touched, top]))
        self._pin(group, self._referee.ask((self.kind, "removal", top), f"the {self.kind} {top}", texts))

    def _mend_orphans(self) -> bool:
        orphans = {each: parent for each, (parent, _) in self.places.items() if parent and parent not in self.places}
        for identity, parent in orphans.items():
            if parent in self.places:
                continue
            if parent in self._pins:
                self._enforce([identity, parent], self._pins[parent])
            else:
                # A choice sent it back to a parent that was removed without a conflict.
                top, group = next(x for groups in self._removals.values() for x in groups.items() if parent in x[1])
                self._settle_removal(top, group, [])
        return bool(orphans)

    def _mend_cycles(self) -> bool:
        reached_from: dict[str, str] = {}
        for start in self.places:
            trail, at = [], start
            while at and at not in reached_from:
                reached_from[at] = start
                trail.append(at)
                at = self.places[at].parent
            if at and reached_from[at] == start and trail:
                cycle = sorted(trail[trail.index(at) :])
                moved = [x for x in cycle if self.versions.ours.place(x) != self.versions.theirs.place(x)]
                texts = ThreeWay(*("\n".join(filter(None, map(x.path, moved))) or None for x in self.versions))
                subject = f"{' and '.join(filter(None, map(self._name, moved)))}, moved into each other"
                self._enforce(cycle, self._referee.ask((self.kind, "cycle", *moved), subject, texts))
                return True
        return False

    def _name(self, identity: str) -> str | None:
        return next(filter(None, self.versions.map(lambda version: version.path(identity))), None)

    def _mend_clashes(self) -> bool:
        holders: dict[Place, list[str]] = {}
        for identity, place in self.places.items():
            holders.setdefault(place, []).append(identity)
        clashes = [(place, self.path(pair[0]), sorted(pair)) for place, pair in holders.items() if len(pair) > 1]
        for place, path, pair in clashes:
            texts = ThreeWay(*(self._holder(version, place, pair) for version in self.versions))
            self._enforce(pair, self._referee.ask((self.kind, "clash", *pair), f"which {self.kind} is {path}", texts))
        return bool(clashes)

    def _holder(self, version: TreeVersion, place: Place, pair: Sequence[str]) -> str | None:
        for identity in pair:
            if version.place(identity) == place:
                was = self.versions.base.place(identity)
                origin = "" if was == place else f"What was {identity}:\n" if was else "Added:\n"
                return f"{origin}{version.shown([identity])}"
        return None

    def order(self, parent: str, children: Collection[str], subject: str) -> list[str]:
        """One that only one side has here follows the sibling that it follows there, or stays at the end."""
        lists = self.versions.map(lambda version: [x for x in version.children.get(parent, []) if x in children])
        shared = set(lists.theirs) & set(lists.ours)
        orders = lists.map(lambda listed: [each for each in listed if each in shared])
        side = orders.winner or self._referee.ask(
            (self.kind, "order", parent),
            subject,
            ThreeWay(
                *(", ".join(x.items[y].place.name for y in x.children.get(parent, [])) or None for x in self.versions)
            ),
        )
        followers: dict[str, list[str]] = {"": []} | {each: [each] for each in orders.of(side)}
        last: list[str] = []
        for listed, order in zip(lists[1:], orders[1:], strict=True):
            anchor = ""
            for each in listed:
                if each in shared:
                    anchor = each
                else:
                    (last if not order or anchor == order[-1] else followers[anchor]).append(each)
        return [each for group in (*followers.values(), last) for each in group]
