"""Who is in which host group."""

from functools import cached_property

from queueconf.core.spec.model import Spec
from queueconf.schedulers.gridengine.keys import HOSTLIST, is_group, is_none
from queueconf.schedulers.gridengine.resolve.declared import Declared
from queueconf.schedulers.gridengine.resolve.graphs import reached
from queueconf.schedulers.gridengine.values.words import items


class Groups:
    def __init__(self, plain: Spec, declared: Declared) -> None:
        self._plain, self._declared = plain, declared
        self.names = [path for path in plain.queues if is_group(path)]
        self._by_lower_case = {name.lower(): name for name in reversed(self.names)}
        self._around: dict[str, frozenset[str]] = {}
        self._inner: dict[str, list[str]] = {}
        self._hosts: dict[str, tuple[str, ...]] = {}

    def canonical(self, name: str) -> str:
        """Letter case counts for neither hosts nor groups."""
        return self._by_lower_case.get(name.lower(), name.lower()) if is_group(name) else self._declared.host(name)

    def exists(self, group: str) -> bool:
        return group.lower() in self._by_lower_case

    def written(self, path: str) -> list[str]:
        """The hostlist of a queue or a group."""
        found = items(self._plain.queues[path].set.get(HOSTLIST, ""))
        return [] if found and is_none(found[0]) else found

    @cached_property
    def members(self) -> dict[str, tuple[str, ...]]:
        """What each queue and group lists itself."""
        return {path: tuple(dict.fromkeys(map(self.canonical, self.written(path)))) for path in self._plain.queues}

    def hosts(self, path: str) -> tuple[str, ...]:
        """Of a queue or a group, at any depth."""
        if path not in self._hosts:
            self._hosts[path] = tuple(each for each in self.within(path) if not is_group(each))
        return self._hosts[path]

    def around(self, member: str) -> frozenset[str]:
        """The groups that hold a host or a group, at any depth."""
        if member not in self._around:
            self._around[member] = frozenset(reached(self._upward, self._upward.get(member, ())))
        return self._around[member]

    def between(self, path: str, member: str = "") -> list[str]:
        """The queue or group, and those of its groups that lead on to `member`, or without one all of them."""
        if path not in self._inner:
            self._inner[path] = [each for each in self.within(path) if each in self.nesting]
        return [path, *(each for each in self._inner[path] if not member or each in self.around(member))]

    def within(self, path: str) -> list[str]:
        """The hosts and groups of a queue or a group, at any depth."""
        return reached(self.nesting, self.members.get(path, ()))

    @cached_property
    def nesting(self) -> dict[str, tuple[str, ...]]:
        return {group: self.members[group] for group in self.names}

    @cached_property
    def _upward(self) -> dict[str, list[str]]:
        holders: dict[str, list[str]] = {}
        for group in self.names:
            for member in self.members[group]:
                holders.setdefault(member, []).append(group)
        return holders
