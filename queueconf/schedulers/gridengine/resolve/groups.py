"""Works out which hosts are in which host groups and queues, through groups that nest."""

from functools import cached_property

from queueconf.core.spec.model import Spec
from queueconf.schedulers.gridengine.keys import HOSTLIST, is_group, is_none
from queueconf.schedulers.gridengine.resolve.declared import DeclaredObjects
from queueconf.schedulers.gridengine.resolve.graphs import reachable
from queueconf.schedulers.gridengine.values.parsers import split_items


class HostGroups:
    """Tells which hosts a queue or a group has, and which groups contain a member.

    It looks through nested groups to any depth, except in `members` and `nesting`. A `path` names a queue or a group.
    """

    def __init__(self, plain: Spec, declared: DeclaredObjects) -> None:
        self._plain, self._declared = plain, declared
        self.names = [path for path in plain.queues if is_group(path)]
        self._by_lower_case = {name.lower(): name for name in reversed(self.names)}
        self._containing: dict[str, frozenset[str]] = {}
        self._inner: dict[str, list[str]] = {}
        self._hosts: dict[str, tuple[str, ...]] = {}

    def canonical(self, name: str) -> str:
        """Returns the one spelling that is used for a host or a group. Letter case counts for neither."""
        if is_group(name):
            return self._by_lower_case.get(name.lower(), name.lower())
        return self._declared.canonical_host(name)

    def exists(self, group: str) -> bool:
        return group.lower() in self._by_lower_case

    @cached_property
    def members(self) -> dict[str, tuple[str, ...]]:
        """The hosts and groups that each queue and group lists directly, by their canonical names."""
        written = {path: split_items(queue.set.get(HOSTLIST, "")) for path, queue in self._plain.queues.items()}
        return {
            path: () if names and is_none(names[0]) else tuple(dict.fromkeys(map(self.canonical, names)))
            for path, names in written.items()
        }

    def hosts(self, path: str) -> tuple[str, ...]:
        if path not in self._hosts:
            self._hosts[path] = tuple(name for name in self.all_members(path) if not is_group(name))
        return self._hosts[path]

    def containing(self, member: str) -> frozenset[str]:
        if member not in self._containing:
            self._containing[member] = frozenset(reachable(self._parents, self._parents.get(member, ())))
        return self._containing[member]

    def leading_to(self, path: str, member: str = "") -> list[str]:
        """Returns `path` and those of its groups that contain `member`, or all its groups if there is no member."""
        if path not in self._inner:
            self._inner[path] = [name for name in self.all_members(path) if name in self.nesting]
        return [path, *(name for name in self._inner[path] if not member or name in self.containing(member))]

    def all_members(self, path: str) -> list[str]:
        return reachable(self.nesting, self.members.get(path, ()))

    @cached_property
    def nesting(self) -> dict[str, tuple[str, ...]]:
        return {group: self.members[group] for group in self.names}

    @cached_property
    def _parents(self) -> dict[str, list[str]]:
        parents: dict[str, list[str]] = {}
        for group in self.names:
            for member in self.members[group]:
                parents.setdefault(member, []).append(group)
        return parents
