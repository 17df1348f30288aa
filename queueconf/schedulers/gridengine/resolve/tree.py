"""A resolved spec. A queue's instances are worked out when they are first asked for."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from queueconf.core.results.provenance import Assumption
from queueconf.core.spec.model import Spec
from queueconf.core.text.words import format_list
from queueconf.schedulers.base.tree import BaseTree, Checks
from queueconf.schedulers.gridengine.keys import is_group
from queueconf.schedulers.gridengine.resolve.chain import Chains
from queueconf.schedulers.gridengine.resolve.config import Config
from queueconf.schedulers.gridengine.resolve.declared import HOSTS, KINDS
from queueconf.schedulers.gridengine.resolve.entries import Entry
from queueconf.schedulers.gridengine.resolve.nodes import ClusterQueue, HostGroup, Node


class GridTree(BaseTree):
    def __init__(self, spec: Spec, checks: Checks) -> None:
        self.config = Config(spec)
        super().__init__(self.config.composition, checks)
        self.settings, self.chains = self.config.declared, Chains(self.config)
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
        return [*self.chains.unseen(self.config.absent), *undeclared]

    @cached_property
    def undeclared(self) -> dict[str, list[str]]:
        """For each kind of object that no setting declares, those that are named and not in every cell."""
        config = self.config
        used: dict[str, list[str]] = {name: [] for name in KINDS}
        used[HOSTS] = [each for members in config.groups.members.values() for each in members if not is_group(each)]
        for entry in (entry for queue in config.queues for entry in config.readable(queue) if entry.row.names):
            used[entry.row.names] += named_by(entry)
        found = {}
        for name, kind in KINDS.items():
            names = [each for each in dict.fromkeys(used[name]) if each not in kind.stock]
            if names and name not in config.declared.lists:
                found[name] = names
        return found


def undeclared_text(kind: str, names: list[str]) -> str:
    verb = "resolve, each as a host of its own" if kind == HOSTS else "exist"
    return (
        f"No {KINDS[kind].noun}s are declared, so these are assumed to {verb}: {format_list(names)}. "
        f"The setting {kind} takes the names from qconf {KINDS[kind].option}."
    )


def named_by(entry: Entry) -> list[str]:
    """The objects outside the spec that a readable entry names."""
    if isinstance(entry.value, str):
        return [entry.value] * (entry.value.upper() != "NONE")
    return [each.partition("=")[0] for each in entry.value] if entry.row.name == "complex_values" else [*entry.value]
