"""The nodes of the tree: a queue, its host groups and its instances, and the host groups by themselves."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from queueconf.core.protocols.tree import Field, Highlight
from queueconf.core.results.provenance import FormulaInput, Resolved, Source
from queueconf.core.spec.model import Address
from queueconf.core.text.words import format_count, format_list
from queueconf.schedulers.base.tree import BaseQueue
from queueconf.schedulers.gridengine import keys
from queueconf.schedulers.gridengine.keys import HOSTLIST, Key, is_group
from queueconf.schedulers.gridengine.resolve import univa
from queueconf.schedulers.gridengine.resolve.attributes import ATTRIBUTES, OF_GROUP, PER_HOST
from queueconf.schedulers.gridengine.resolve.entries import Entry
from queueconf.schedulers.gridengine.resolve.layout import layout

if TYPE_CHECKING:
    from queueconf.schedulers.gridengine.resolve.tree import GridTree

HOSTS, TOTAL_SLOTS, AMBIGUOUS = "hosts", "total-slots", "ambiguous-attributes"
DERIVED = {
    name: Field(name, "In effect", text, editable=False)
    for name, text in {
        "qname": "The name of the cluster queue.",
        "hostname": "The host that this instance is on.",
        HOSTS: "Its hosts, through groups at any depth.",
        TOTAL_SLOTS: "The slots of all its instances together, but for those that take no jobs (state c).",
        AMBIGUOUS: "Those that two of its groups set. As a rule it then takes no jobs (state c).",
    }.items()
}
_PER_HOST = [row.field() for row in PER_HOST.values()]


def override_field(key: Key) -> Field:
    row = ATTRIBUTES[key.attribute]
    return replace(row.field(), name=str(key), group="Overrides", help=f"{row.help} This is for {key.target} only.")


class Node(BaseQueue):
    kind = ""
    derived: tuple[str, ...] = ()

    def __init__(self, tree: "GridTree", owner: str, member: str = "", parent: "Node | None" = None) -> None:
        # `owner` is the queue or group in the spec that holds this node's keys.
        self.tree, self.config, self.owner, self.member, self.parent = tree, tree.config, owner, member, parent
        self.path = f"{owner}@{member}" if member else owner
        self.name = member or owner

    @property
    def children(self) -> Sequence["Node"]:
        return self.tree.queues[self.owner].below.get(self.member, ()) if self.owner in self.tree.queues else ()

    @property
    def hosts(self) -> tuple[str, ...]:
        return self.config.groups.hosts(self.owner)

    @property
    def summary(self) -> str:
        known = format_count(len(self.hosts), "host")
        if not (unseen := self._unseen_groups):
            return known
        return f"{known} and those of {format_list(unseen)}" if self.hosts else f"the hosts of {format_list(unseen)}"

    @property
    def _unseen_groups(self) -> list[str]:
        return self.config.unseen_groups(self.member or self.owner)

    def _count(self, known: int) -> str:
        """Of hosts or slots. A group that was not supplied can add to it."""
        if not self._unseen_groups:
            return f"{known:,}"
        return f"at least {known:,}" if known else "not known"

    def highlights(self, partition: str) -> Sequence[Highlight]:
        assumed = self.tree.chains.unseen([self.member or self.owner])
        return [Highlight("Hosts", self._count(len(self.hosts)), format_list(sorted(self.hosts)), assumed)]

    def fields(self) -> Sequence[Field]:
        return [*_PER_HOST, *(DERIVED[name] for name in self.derived)]

    def address(self, name: str) -> Address:
        if not self.member or name not in PER_HOST:
            return keys.at(self.owner, name)
        entry = self.config.entries(self.owner)[name].overrides.get(self.member)
        return keys.at(self.owner, entry.label if entry else str(Key(name, self.member)))

    def value(self, name: str) -> Resolved:
        if name in self.derived:
            return self._formulas[name]()
        if name not in self.config.entries(self.owner) or (self.member and name == HOSTLIST):
            raise KeyError(name)
        return self.tree.chains.resolve(self.owner, name, self.member)

    @property
    def _formulas(self) -> dict[str, Callable[[], Resolved]]:
        return {
            "qname": lambda: Resolved(self.owner, Source.DERIVED),
            "hostname": self._hostname,
            HOSTS: self._hosts,
            TOTAL_SLOTS: self._total_slots,
            AMBIGUOUS: self._ambiguous,
        }

    @cached_property
    def _slots(self) -> int:
        kinds = (x for x in self.config.kinds_of_host(self.owner) if not self.config.is_stuck(self.owner, x[0]))
        return sum(len(hosts) * self.config.value(self.owner, "slots", hosts[0]) for hosts in kinds)

    @property
    def _working(self) -> str:
        kinds = self.config.kinds_of_host(self.owner)
        stuck = sum(len(hosts) for hosts in kinds if self.config.is_stuck(self.owner, hosts[0]))
        return format_count(len(self.hosts) - stuck, "host") + f", without {stuck:,} in state c" * bool(stuck)

    def _hostname(self) -> Resolved:
        inputs = self.tree.chains.hostlists([self.owner], self.member)
        return Resolved(self.member, Source.DERIVED, f"through {format_list([x.queue for x in inputs])}", inputs=inputs)

    def _hosts(self) -> Resolved:
        inputs = self.tree.chains.hostlists([self.member or self.owner])
        hosts, note = tuple(sorted(self.hosts)), "from the hostlist and its groups"
        assumed = self.tree.chains.unseen([self.member or self.owner])
        spelling = "not known" if assumed and not hosts else ""
        return Resolved(hosts, Source.DERIVED, note, inputs=inputs, assumed=assumed, spelling=spelling)

    def _total_slots(self) -> Resolved:
        names = [HOSTS, "slots", *(x.label for x in self.config.entries(self.owner)["slots"].overrides.values())]
        inputs = tuple(FormulaInput(self.path, name, self.value(name)) for name in names)
        assumed = self.tree.chains.unseen([self.owner, *self.config.targets(self.owner)])
        spelling = self._count(self._slots) if self._unseen_groups else ""
        note = f"over {self._working}"
        return Resolved(self._slots, Source.DERIVED, note, inputs=inputs, assumed=assumed, spelling=spelling)

    def _ambiguous(self) -> Resolved:
        names = self.config.ambiguous(self.owner, self.member)
        inputs = tuple(FormulaInput(self.path, name, self.value(name)) for name in names)
        assumed = self.tree.chains.unseen(self.config.targets(self.owner))
        return Resolved(names, Source.AMBIGUOUS if names else Source.DERIVED, inputs=inputs, assumed=assumed)


class HostGroup(Node):
    kind = "host group"
    derived = (HOSTS,)

    def fields(self) -> Sequence[Field]:
        return [OF_GROUP[HOSTLIST].field(), DERIVED[HOSTS]]

    def highlights(self, partition: str) -> Sequence[Highlight]:
        config = self.config
        users = [x for x in config.queues if self.path in (*config.groups.within(x), *config.targets(x))]
        return [*super().highlights(partition), Highlight("Queues that use it", f"{len(users):,}", format_list(users))]


class Instance(Node):
    kind = "queue instance"
    derived = (AMBIGUOUS, "qname", "hostname")

    @property
    def summary(self) -> str:
        slots = format_count(self.config.value(self.owner, "slots", self.member), "slot")
        return slots + ", ambiguous" * bool(self.config.ambiguous(self.owner, self.member))

    def highlights(self, partition: str) -> Sequence[Highlight]:
        labels = {"slots": "Slots", "h_rt": "Longest run", "h_vmem": "Memory limit"}
        values = {label: self.value(name) for name, label in labels.items()}
        found = [
            Highlight(
                label,
                each.text,
                f"from {each.note}" if each.source is Source.INHERITED else each.source.value,
                each.assumed,
            )
            for label, each in values.items()
        ]
        if self.config.is_stuck(self.owner, self.member):
            names = self.config.ambiguous(self.owner, self.member)
            found.append(Highlight("State", "Takes no jobs", f"ambiguous {format_list(names)}"))
        return found


class Domain(Node):
    """Its values are those of a host that is in this group, and so in the groups around it, and in no other."""

    kind = "queue domain"
    derived = (HOSTS,)

    @cached_property
    def hosts(self) -> tuple[str, ...]:
        groups = self.config.groups
        return tuple(host for host in groups.hosts(self.owner) if self.member in groups.around(host))


class ClusterQueue(Node):
    kind = "cluster queue"
    derived = (HOSTS, TOTAL_SLOTS)

    @cached_property
    def nodes(self) -> dict[str, Node]:
        """By host or group, parents first."""
        found: dict[str, Node] = {}
        for member, above in layout(self.config, self.owner).items():
            kind = Domain if is_group(member) else Instance
            found[member] = kind(self.tree, self.owner, member, found.get(above, self))
        return found

    @cached_property
    def below(self) -> dict[str, list[Node]]:
        found: dict[str, list[Node]] = {}
        for node in self.nodes.values():
            found.setdefault(node.parent.member if node.parent else "", []).append(node)
        return found

    @cached_property
    def overrides(self) -> dict[str, Entry]:
        entries = self.config.entries(self.owner).values()
        return {entry.label: entry for each in entries for entry in each.overrides.values()}

    @property
    def summary(self) -> str:
        if self._unseen_groups:
            return super().summary
        return f"{super().summary}, {format_count(self._slots, 'slot')}"

    def highlights(self, partition: str) -> Sequence[Highlight]:
        kinds = self.config.kinds_of_host(self.owner)
        stuck = [host for hosts in kinds if self.config.ambiguous(self.owner, hosts[0]) for host in hosts]
        where = self.summary if self._unseen_groups else self._working
        return [
            *super().highlights(partition),
            Highlight("Slots", self._count(self._slots), f"on {where}", self.value(TOTAL_SLOTS).assumed),
            Highlight("Overrides", f"{len(self.overrides):,}", format_list(self.config.targets(self.owner))),
            *[Highlight("Ambiguous on", format_count(len(stuck), "host"), format_list(stuck))] * bool(stuck),
        ]

    def fields(self) -> Sequence[Field]:
        overrides = [override_field(Key.parse(label)) for label in self.overrides]
        return [*overrides, ATTRIBUTES[HOSTLIST].field(), *super().fields(), *map(univa.field, self._unchecked)]

    @property
    def _unchecked(self) -> list[str]:
        return univa.attributes_in(self.config.composition.plain.queues[self.owner].set)

    def value(self, name: str) -> Resolved:
        if entry := self.overrides.get(name):
            return self.tree.chains.override(self.owner, entry)
        if name in self._unchecked:
            return self.tree.chains.unchecked(self.owner, name)
        return super().value(name)
