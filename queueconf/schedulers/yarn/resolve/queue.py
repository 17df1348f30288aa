"""One queue of a resolved tree. It works out a value when asked, and once."""

import math
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, TypeVar

from queueconf.core.inputs import MAX_DEPTH, InputError
from queueconf.core.provenance import Input, Resolved, Source
from queueconf.core.scheduler import Field, Highlight, Share
from queueconf.core.spec import Address
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve import highlights, lookup, managed, shares, templates
from queueconf.schedulers.yarn.resolve.chain import Place
from queueconf.schedulers.yarn.resolve.claims import Claim, claim_of
from queueconf.schedulers.yarn.resolve.properties import PROPERTIES
from queueconf.schedulers.yarn.resolve.table import Kind, On, Property
from queueconf.schedulers.yarn.values.types import Reading

if TYPE_CHECKING:
    from queueconf.schedulers.yarn.resolve.tree import YarnTree

T = TypeVar("T")


class Made(Enum):
    LISTED = auto()
    V1_LEAF = auto()
    V2_LEAF = auto()
    V2_PARENT = auto()
    RESERVATION = auto()


class YarnQueue:
    def __init__(self, tree: "YarnTree", parent: "YarnQueue | None", name: str, made: Made = Made.LISTED) -> None:
        self.tree = tree
        self.parent = parent
        self.name = name
        self.made = made
        self.path: str = f"{parent.path}.{name}" if parent else name
        self.depth: int = parent.depth + 1 if parent else 1
        if self.depth > MAX_DEPTH:
            raise InputError(f"{self.path} is deeper than the limit of {MAX_DEPTH} levels.")
        self.is_v2_child = made in (Made.V2_LEAF, Made.V2_PARENT)
        self.is_v1_leaf = made is Made.V1_LEAF
        self.is_reservation = made is Made.RESERVATION
        self.dynamic = made is not Made.LISTED
        # YARN hands ACLs to its authorizer only when it reads the configuration.
        self.is_registered = not self.dynamic or self.is_reservation
        self.child_names = keys.child_names(tree.text(self.key("queues"))) if made is Made.LISTED else []
        # Whether v2 creation is on. A v1 parent may have it too, though v1 wins.
        self.has_v2: bool = made is Made.V2_PARENT or (
            not self.dynamic and keys.V2 + "enabled" in tree.rows and tree.is_true(self.key(keys.V2 + "enabled"))
        )
        self.kind: Kind = self._kind()
        self.is_leaf: bool = self.kind is Kind.LEAF
        # The labels that it has keys for, "" first.
        self.labels = self._labels()
        # Those, and the ones on which YARN counts it among its siblings.
        self.partitions: frozenset[str] = frozenset(self.labels)
        if parent and self.dynamic and not self.is_reservation:
            self.partitions |= parent.partitions
        # The labels on which a v1 parent had no room left for it.
        self.idle_on: frozenset[str] = frozenset()
        self._listed: list[YarnQueue] | None = None
        self._claims: dict[str, Claim] = {}
        self._changing: dict[tuple[object, str], Any] = {}
        self._generation = tree.generation

    def _kind(self) -> Kind:
        if self.dynamic:
            return Kind.PARENT if self.made is Made.V2_PARENT else Kind.LEAF
        if self.tree.is_true(self.key(keys.V1 + "enabled")):
            return Kind.MANAGED
        if self.child_names or self.has_v2 or not self.parent:
            return Kind.PARENT
        return Kind.PLAN if self.tree.is_true(self.key("reservable")) else Kind.LEAF

    def _labels(self) -> tuple[str, ...]:
        by_path = self.tree.config.labels_by_path
        if self.parent is None:
            return tuple(sorted({""}.union(*by_path.values())))
        template = keys.V1_TEMPLATE if self.is_v1_leaf else keys.V2 + "template"
        from_template = by_path.get(f"{self.parent.path}.{template}") if self.dynamic else None
        return tuple(sorted(from_template or by_path.get(self.path, {""})))

    @property
    def listed(self) -> list["YarnQueue"]:
        """The children as YARN counts them: a name that is listed twice gets its share twice."""
        if self._listed is None:
            if self.kind is Kind.PLAN:
                self._listed = [YarnQueue(self.tree, self, f"{self.name}-default", Made.RESERVATION)]
            else:
                by_name = {name: YarnQueue(self.tree, self, name) for name in self.child_names}
                self._listed = [by_name[name] for name in self.child_names]
        return self._listed

    @property
    def children(self) -> Sequence["YarnQueue"]:
        return list({child.name: child for child in self.listed}.values())

    def lineage(self) -> Iterator["YarnQueue"]:
        """This queue, then its ancestors up to root."""
        queue: YarnQueue | None = self
        while queue:
            yield queue
            queue = queue.parent

    @property
    def creates_queues(self) -> bool:
        return self.kind is Kind.MANAGED or self.is_one_of(On.V2_PARENTS)

    @property
    def stopped(self) -> bool:
        return bool(self.get("state") != "RUNNING")

    @property
    def is_absolute(self) -> bool:
        return bool(self.get("capacity").looks_absolute)

    def is_one_of(self, on: On) -> bool:
        return _MEMBERSHIP[on](self)

    def key(self, name: str) -> str:
        return keys.queue_key(self.path, name)

    def address(self, name: str) -> Address:
        return keys.address_of(self.key(name), self.tree.config.spec)

    def reading(self, label: str) -> Reading:
        return self.tree.reading._replace(root=self.parent is None, label=label)

    def places(self, name: str) -> list[Place]:
        if self.parent and self.is_v1_leaf:
            return templates.v1_places(self.parent.path, self.path, name)
        if self.parent and self.is_v2_child:
            return templates.v2_places(self.tree.config, self.parent.path, self.path, name, leaf=self.is_leaf)
        return [Place(self.path, self.key(name), Source.OWN)]

    def place_in_force(self, name: str) -> Place | None:
        """The place that YARN reads as this queue's own key."""
        raw = self.tree.config.raw
        if not self.dynamic and self.key(name) not in raw:
            return None
        return next((each for each in self.places(name) if not each.blocked and (each.text or each.key in raw)), None)

    def has_own(self, name: str) -> bool:
        return self.place_in_force(name) is not None and lookup.own_chain(self, *self._row(name)).decided

    @property
    def weighted_users(self) -> list[str]:
        by_path = self.tree.config.weighted_users_by_path
        return sorted({user for queue in self.lineage() for user in by_path.get(queue.path, ())}) if by_path else []

    def fields(self) -> Sequence[Field]:
        rows = [row for row in PROPERTIES if self.tree.spec.version in row.versions and self.is_one_of(row.on)]
        return [
            *(
                row.field(lookup.name_for(row, user))
                for row in rows
                for user in (self.weighted_users if row.name == lookup.USER_WEIGHT else [""])
            ),
            *(
                row.field(keys.labelled(label, row.name), label)
                for label in self.labels[1:]
                for row in rows
                if row.per_label
            ),
        ]

    def value(self, name: str) -> Resolved:
        return self.changing(_resolve, name)

    def get(self, name: str) -> Any:
        return self.value(name).value

    def input(self, name: str) -> Input:
        return Input(self.path, name, self.value(name))

    def as_written(self, name: str) -> Resolved:
        """What the keys say, also on a kind of queue that the property does nothing for."""
        return lookup.look_up(self, self.tree.rows[name][0])

    def deciding_key(self, name: str) -> str:
        """The key to change for another value: an ancestor's or a template's, or else this queue's own."""
        if place := self.place_in_force(name):
            return place.key or self.key(name)
        winner = (
            self.value(name).winner if name in self.tree.rows and self.is_one_of(self.tree.rows[name][0].on) else None
        )
        return winner.origin.key if winner and winner.origin else self.key(name)

    def inheritable(self, row: Property, variant: str) -> Resolved:
        """Children inherit the preemption keys as written, not what a cluster-wide switch makes of them."""
        if row.name.endswith("disable_preemption"):
            return lookup.look_up(self, row)
        return self.value(lookup.name_for(row, variant))

    def _row(self, name: str) -> tuple[Property, str]:
        variant = ""
        if name.startswith("user-settings.") and name.endswith(".weight"):
            name, variant = lookup.USER_WEIGHT, name.removeprefix("user-settings.").removesuffix(".weight")
        elif name.startswith(keys.LABELS + "."):
            variant, _, name = name.removeprefix(keys.LABELS + ".").partition(".")
        for row in self.tree.rows.get(name, ()):
            if self.is_one_of(row.on) and (row.per_label or not variant or name == lookup.USER_WEIGHT):
                return row, variant
        raise KeyError(name)

    def changing(self, work: Callable[["YarnQueue", str], T], argument: str) -> T:
        """Remembers a result until the tree gains a queue, which can change any share."""
        if self._generation != self.tree.generation:
            self._changing, self._generation = {}, self.tree.generation
        if (work, argument) not in self._changing:
            self._changing[work, argument] = work(self, argument)
        result: T = self._changing[work, argument]
        return result

    def claim(self, label: str) -> Claim:
        if label not in self._claims:
            self._claims[label] = claim_of(self, label)
        claim = self._claims[label]
        return managed.granted(self, label, claim) if self.is_v1_leaf else claim

    def allotment(self, label: str) -> shares.Allotment:
        return self.changing(shares.allot, label)

    def share(self, partition: str) -> Share:
        own = self.allotment(partition)
        configured = ""
        if partition in self.labels:
            configured = str(self.get(keys.labelled(partition, "capacity")))
            configured += "%" * configured[-1].isdigit()
        return Share(configured, _drawable(own.fraction), _drawable(own.maximum_fraction), own.guaranteed, own.maximum)

    def highlights(self, partition: str) -> Sequence[Highlight]:
        return highlights.of(self, partition)


def _drawable(fraction: float) -> float:
    return 0.0 if math.isnan(fraction) else min(max(fraction, 0.0), 1.0)


def _resolve(queue: YarnQueue, name: str) -> Resolved:
    row, variant = queue._row(name)
    return (row.rule or lookup.look_up)(queue, row, variant)


_MEMBERSHIP: dict[On, Callable[[YarnQueue], bool]] = {
    On.ALL: lambda queue: True,
    On.NONE: lambda queue: False,
    On.LEAVES: lambda queue: queue.is_leaf,
    On.PARENTS: lambda queue: not queue.is_leaf,
    On.STATIC: lambda queue: not queue.dynamic,
    On.MAY_CREATE: lambda queue: not (queue.dynamic and queue.is_leaf),
    On.FAIR_LEAVES: lambda queue: queue.is_leaf and queue.get("ordering-policy") == "fair",
    On.V1_PARENTS: lambda queue: queue.kind is Kind.MANAGED,
    On.V2_PARENTS: lambda queue: queue.kind is Kind.PARENT and queue.has_v2,
    On.V2_CHILDREN: lambda queue: queue.is_v2_child,
    On.PLANS: lambda queue: queue.kind is Kind.PLAN,
}
