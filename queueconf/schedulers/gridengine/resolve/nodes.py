"""Defines the nodes of the tree: a cluster queue, its queue domains and instances, and the host groups themselves."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from queueconf.core.protocols.tree import Field, Highlight
from queueconf.core.results.provenance import FormulaInput, Resolved, Source
from queueconf.core.spec.model import Address
from queueconf.core.text.inputs import MAX_DEPTH
from queueconf.core.text.words import format_count, format_list
from queueconf.schedulers.base.tree import BaseQueue
from queueconf.schedulers.gridengine.attributes import ATTRIBUTES, HOST_GROUP_ATTRIBUTES, PER_HOST
from queueconf.schedulers.gridengine.keys import HOSTLIST, Key, is_group, queue_address
from queueconf.schedulers.gridengine.resolve import univa
from queueconf.schedulers.gridengine.resolve.config import CellConfig
from queueconf.schedulers.gridengine.resolve.entries import Entry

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
    """What all nodes share. `owner` is the queue or group in the spec that holds the node's keys.
    `member` is the host of an instance or the group of a queue domain, and is empty otherwise.
    """

    kind = ""
    # The names of its values that are computed, and not set.
    derived: tuple[str, ...] = ()

    def __init__(self, tree: "GridTree", owner: str, member: str = "", parent: "Node | None" = None) -> None:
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
        unseen = self._assumed_groups
        if not unseen:
            return known
        return f"{known} and those of {format_list(unseen)}" if self.hosts else f"the hosts of {format_list(unseen)}"

    @property
    def _assumed_groups(self) -> list[str]:
        return self.config.assumed_groups(self.name)

    def _format_count(self, known: int) -> str:
        """Formats a count of hosts or slots, to which a group that was not supplied may add."""
        if not self._assumed_groups:
            return f"{known:,}"
        return f"at least {known:,}" if known else "not known"

    def highlights(self, partition: str) -> Sequence[Highlight]:
        assumed = self.tree.provenance.group_assumptions([self.name])
        return [Highlight("Hosts", self._format_count(len(self.hosts)), format_list(sorted(self.hosts)), assumed)]

    def fields(self) -> Sequence[Field]:
        return [*_PER_HOST, *(DERIVED[name] for name in self.derived)]

    def address(self, name: str) -> Address:
        if not self.member or name not in PER_HOST:
            return queue_address(self.owner, name)
        entry = self.config.entries(self.owner)[name].overrides.get(self.member)
        return queue_address(self.owner, entry.label if entry else str(Key(name, self.member)))

    def value(self, name: str) -> Resolved:
        if name in self.derived:
            return {
                "qname": lambda: Resolved(self.owner, Source.DERIVED),
                "hostname": self._hostname,
                HOSTS: self._hosts,
                AMBIGUOUS: self._ambiguous,
            }[name]()
        if name not in self.config.entries(self.owner) or (self.member and name == HOSTLIST):
            raise KeyError(name)
        return self.tree.provenance.resolve(self.owner, name, self.member)

    def _hostname(self) -> Resolved:
        inputs = self.tree.provenance.hostlists([self.owner], self.member)
        note = f"through {format_list([hostlist.queue for hostlist in inputs])}"
        return Resolved(self.member, Source.DERIVED, note, inputs=inputs)

    def _hosts(self) -> Resolved:
        inputs = self.tree.provenance.hostlists([self.name])
        hosts, note = tuple(sorted(self.hosts)), "from the hostlist and its groups"
        assumed = self.tree.provenance.group_assumptions([self.name])
        spelling = "not known" if assumed and not hosts else ""
        return Resolved(hosts, Source.DERIVED, note, inputs=inputs, assumed=assumed, spelling=spelling)

    def _ambiguous(self) -> Resolved:
        names = self.config.ambiguous_attributes(self.owner, self.member)
        inputs = tuple(FormulaInput(self.path, name, self.value(name)) for name in names)
        assumed = self.tree.provenance.group_assumptions(self.config.override_targets(self.owner))
        return Resolved(names, Source.AMBIGUOUS if names else Source.DERIVED, inputs=inputs, assumed=assumed)


class HostGroup(Node):
    kind = "host group"
    derived = (HOSTS,)

    def fields(self) -> Sequence[Field]:
        return [HOST_GROUP_ATTRIBUTES[HOSTLIST].field(), DERIVED[HOSTS]]

    def highlights(self, partition: str) -> Sequence[Highlight]:
        config = self.config
        users = [
            queue
            for queue in config.queues
            if self.path in (*config.groups.all_members(queue), *config.override_targets(queue))
        ]
        return [*super().highlights(partition), Highlight("Queues that use it", f"{len(users):,}", format_list(users))]


class QueueInstance(Node):
    """A cluster queue on one host, such as all.q@node1."""

    kind = "queue instance"
    derived = (AMBIGUOUS, "qname", "hostname")

    @property
    def summary(self) -> str:
        slots = format_count(self.config.value(self.owner, "slots", self.member), "slot")
        return f"{slots}, ambiguous" if self.config.ambiguous_attributes(self.owner, self.member) else slots

    def highlights(self, partition: str) -> Sequence[Highlight]:
        found = []
        for name, label in {"slots": "Slots", "h_rt": "Longest run", "h_vmem": "Memory limit"}.items():
            value = self.value(name)
            detail = f"from {value.note}" if value.source is Source.INHERITED else value.source.value
            found.append(Highlight(label, value.text, detail, value.assumed))
        if self.config.takes_no_jobs(self.owner, self.member):
            names = self.config.ambiguous_attributes(self.owner, self.member)
            found.append(Highlight("State", "Takes no jobs", f"ambiguous {format_list(names)}"))
        return found


class QueueDomain(Node):
    """A cluster queue on one host group, such as all.q@@gpu.
    Its values are those of a host that is in this group, and so in the groups that contain it, and in no other.
    """

    kind = "queue domain"
    derived = (HOSTS,)

    @cached_property
    def hosts(self) -> tuple[str, ...]:
        groups = self.config.groups
        return tuple(host for host in groups.hosts(self.owner) if self.member in groups.containing(host))


class ClusterQueue(Node):
    kind = "cluster queue"
    derived = (HOSTS, TOTAL_SLOTS)

    @cached_property
    def nodes(self) -> dict[str, Node]:
        """Its domains and instances, by group or host, with parents first."""
        found: dict[str, Node] = {}
        for member, above in _lay_out(self.config, self.owner).items():
            kind = QueueDomain if is_group(member) else QueueInstance
            found[member] = kind(self.tree, self.owner, member, found.get(above, self))
        return found

    @cached_property
    def below(self) -> dict[str, list[Node]]:
        """The children of each of its domains, by group, with its own under ""."""
        found: dict[str, list[Node]] = {}
        for node in self.nodes.values():
            found.setdefault(node.parent.member if node.parent else "", []).append(node)
        return found

    @cached_property
    def overrides(self) -> dict[str, Entry]:
        entries = self.config.entries(self.owner).values()
        return {entry.label: entry for attribute in entries for entry in attribute.overrides.values()}

    @property
    def summary(self) -> str:
        if self._assumed_groups:
            return super().summary
        return f"{super().summary}, {format_count(self._slots, 'slot')}"

    def highlights(self, partition: str) -> Sequence[Highlight]:
        classes = self.config.host_classes(self.owner)
        stuck = [host for hosts in classes if self.config.ambiguous_attributes(self.owner, hosts[0]) for host in hosts]
        where = self.summary if self._assumed_groups else self._working_hosts_text
        found = [
            *super().highlights(partition),
            Highlight("Slots", self._format_count(self._slots), f"on {where}", self.value(TOTAL_SLOTS).assumed),
            Highlight("Overrides", f"{len(self.overrides):,}", format_list(self.config.override_targets(self.owner))),
        ]
        if stuck:
            found.append(Highlight("Ambiguous on", format_count(len(stuck), "host"), format_list(stuck)))
        return found

    def fields(self) -> Sequence[Field]:
        overrides = [override_field(Key.parse(label)) for label in self.overrides]
        return [*overrides, ATTRIBUTES[HOSTLIST].field(), *super().fields(), *map(univa.field, self._univa_attributes)]

    @property
    def _univa_attributes(self) -> list[str]:
        return univa.attributes_in(self.config.composition.plain.queues[self.owner].set)

    def value(self, name: str) -> Resolved:
        if name == TOTAL_SLOTS:
            return self._total_slots()
        if entry := self.overrides.get(name):
            return self.tree.provenance.override(self.owner, entry)
        if name in self._univa_attributes:
            return self.tree.provenance.unchecked(self.owner, name)
        return super().value(name)

    @cached_property
    def _working_host_classes(self) -> list[list[str]]:
        classes = self.config.host_classes(self.owner)
        return [hosts for hosts in classes if not self.config.takes_no_jobs(self.owner, hosts[0])]

    @cached_property
    def _slots(self) -> int:
        return sum(
            len(hosts) * self.config.value(self.owner, "slots", hosts[0]) for hosts in self._working_host_classes
        )

    @property
    def _working_hosts_text(self) -> str:
        working = sum(map(len, self._working_host_classes))
        stuck = len(self.hosts) - working
        return format_count(working, "host") + (f", without {stuck:,} in state c" if stuck else "")

    def _total_slots(self) -> Resolved:
        overrides = [entry.label for entry in self.config.entries(self.owner)["slots"].overrides.values()]
        inputs = tuple(FormulaInput(self.path, name, self.value(name)) for name in (HOSTS, "slots", *overrides))
        assumed = self.tree.provenance.group_assumptions([self.owner, *self.config.override_targets(self.owner)])
        spelling = self._format_count(self._slots) if self._assumed_groups else ""
        note = f"over {self._working_hosts_text}"
        return Resolved(self._slots, Source.DERIVED, note, inputs=inputs, assumed=assumed, spelling=spelling)


def _lay_out(config: CellConfig, queue: str) -> dict[str, str]:
    """Maps each group and host to its parent group, or to "" for the queue. The first hostlist to reach it wins."""
    groups, parents = config.groups, dict[str, str]()

    def place(path: str, depth: int) -> None:
        is_last = depth == MAX_DEPTH // 2
        for member in groups.hosts(path) if is_last else groups.members[path]:
            if member not in parents and (not is_group(member) or groups.exists(member)):
                parents[member] = path if depth else ""
                if is_group(member):
                    place(member, depth + 1)

    place(queue, 0)
    # A group can have overrides without being in the hostlist.
    others = [group for group in config.override_targets(queue) if is_group(group) and group not in parents]
    return parents | {group: "" for group in others if any(host in parents for host in groups.hosts(group))}
