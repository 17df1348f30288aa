"""Builds the tree of a spec's queues and host groups. A queue's instances are made when they are first asked for."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from queueconf.core.results.provenance import Assumption
from queueconf.core.spec.model import Spec
from queueconf.core.text.words import format_list
from queueconf.schedulers.base.tree import BaseTree, Checks
from queueconf.schedulers.gridengine.keys import is_group
from queueconf.schedulers.gridengine.resolve.config import CellConfig
from queueconf.schedulers.gridengine.resolve.declared import HOSTS, OBJECT_KINDS
from queueconf.schedulers.gridengine.resolve.entries import Entry
from queueconf.schedulers.gridengine.resolve.nodes import ClusterQueue, HostGroup, Node
from queueconf.schedulers.gridengine.resolve.provenance import ProvenanceBuilder


class GridTree(BaseTree):
    """The top level has the cluster queues, each with its domains and instances, and then the host groups."""

    def __init__(self, spec: Spec, checks: Checks) -> None:
        self.config = CellConfig(spec)
        super().__init__(self.config.composition, checks)
        self.settings, self.provenance = self.config.declared, ProvenanceBuilder(self.config)
        self.queues = {name: ClusterQueue(self, name) for name in self.config.queues}
        self._groups = {name: HostGroup(self, name) for name in self.config.groups.names}

    @property
    def roots(self) -> Sequence[Node]:
        return [*self.queues.values(), *self._groups.values()]

    def find(self, path: str) -> Node | None:
        if is_group(path):
            return self._groups.get(path) or self._groups.get(self.config.groups.canonical(path))
        name, sign, member = path.partition("@")
        queue = self.queues.get(name)
        return queue.nodes.get(self.config.groups.canonical(member)) if queue and sign else queue

    def walk(self) -> Iterator[Node]:
        for queue in self.queues.values():
            yield queue
            yield from queue.nodes.values()
        yield from self._groups.values()

    @cached_property
    def assumptions(self) -> Sequence[Assumption]:
        undeclared = [Assumption("settings", undeclared_text(kind, names)) for kind, names in self.undeclared.items()]
        return [*self.provenance.group_assumptions(self.config.absent_objects), *undeclared]

    @cached_property
    def undeclared(self) -> dict[str, list[str]]:
        """For each kind of object that no setting declares, those that queues name and not every cell has."""
        config = self.config
        used: dict[str, list[str]] = {name: [] for name in OBJECT_KINDS}
        used[HOSTS] = [host for members in config.groups.members.values() for host in members if not is_group(host)]
        for queue in config.queues:
            for entry in config.valid_entries(queue):
                if entry.attribute.object_kind:
                    used[entry.attribute.object_kind] += objects_named_by(entry)
        found = {}
        for name, kind in OBJECT_KINDS.items():
            names = [item for item in dict.fromkeys(used[name]) if item not in kind.stock]
            if names and name not in config.declared.lists:
                found[name] = names
        return found


def undeclared_text(kind: str, names: list[str]) -> str:
    verb = "resolve, each as a host of its own" if kind == HOSTS else "exist"
    return (
        f"No {OBJECT_KINDS[kind].noun}s are declared, so these are assumed to {verb}: {format_list(names)}. "
        f"The setting {kind} takes the names from qconf {OBJECT_KINDS[kind].option}."
    )


def objects_named_by(entry: Entry) -> list[str]:
    if isinstance(entry.value, str):
        return [] if entry.value.upper() == "NONE" else [entry.value]
    if entry.attribute.name == "complex_values":
        return [pair.partition("=")[0] for pair in entry.value]
    return list(entry.value)
