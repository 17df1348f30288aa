"""A spec as qmaster would hold it, and which text a host gets."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from queueconf.core.compose import Composition
from queueconf.core.spec.model import Spec
from queueconf.core.variables.expressions import has_expression
from queueconf.schedulers.gridengine.keys import HOSTLIST, at, is_group, name_fault
from queueconf.schedulers.gridengine.resolve.attributes import ATTRIBUTES
from queueconf.schedulers.gridengine.resolve.complexes import sets_slots
from queueconf.schedulers.gridengine.resolve.declared import PARTIAL, Declared
from queueconf.schedulers.gridengine.resolve.entries import Entries, Entry, entries_of
from queueconf.schedulers.gridengine.resolve.groups import Groups

SUGGESTED = {name: Entry(row, None, row.default, name) for name, row in ATTRIBUTES.items()}


class Config:
    def __init__(self, spec: Spec) -> None:
        self.spec, self.composition = spec, Composition(spec)
        self.declared = Declared(self.composition)
        self.groups = Groups(self.composition.plain, self.declared)
        self.queues = [path for path in spec.queues if not is_group(path)]
        cell = self.declared.cell
        self._assumes_groups = cell == PARTIAL if cell else not self.groups.names
        self._assumes_queues = cell == PARTIAL if cell else len(self.queues) == 1
        self._entries: dict[str, dict[str, Entries]] = {}
        self._kinds: dict[str, list[list[str]]] = {}

    def entries(self, path: str) -> dict[str, Entries]:
        if path not in self._entries:
            self._entries[path] = entries_of(path, self.composition.plain.queues[path].set, self.groups)
        return self._entries[path]

    def readable(self, queue: str, *attributes: str) -> Iterator[Entry]:
        for name in attributes or ATTRIBUTES:
            yield from (entry for entry in self.entries(queue)[name] if not entry.refusal)

    def has_broken_expression(self, path: str, entry: Entry) -> bool:
        """That is an error already, and what qmaster would make of its text is beside the point."""
        return has_expression(entry.text) and bool(self.composition.recipe(at(path, entry.name)).error)

    def targets(self, queue: str) -> list[str]:
        """The hosts and groups for which it overrides anything."""
        return list(dict.fromkeys(target for each in self.entries(queue).values() for target in each.overrides))

    def references(self, path: str) -> Iterator[tuple[str, str]]:
        """The queues and host groups that a queue or a group names, each with the key that does."""
        for entries in self.entries(path).values():
            for target, entry in entries.overrides.items():
                if is_group(target):
                    yield target, entry.name
            for entry in entries:
                if entry.refusal or self.has_broken_expression(path, entry):
                    continue
                if entry.row.name == HOSTLIST:
                    yield from ((self.groups.canonical(name), entry.name) for name in entry.value if is_group(name))
                elif entry.row.name == "subordinate_list":
                    yield from ((name, entry.name) for name in entry.value.queues)

    @cached_property
    def absent(self) -> dict[str, tuple[str, str]]:
        """The queues and host groups that are named and not in the spec, each with the first path and key to do so."""
        found: dict[str, tuple[str, str]] = {}
        for path in self.spec.queues:
            for name, key in self.references(path):
                if name not in self.spec.queues:
                    found.setdefault(name, (path, key))
        return found

    def assumes(self, name: str) -> bool:
        """Whether a queue or a host group is not in the spec, and is taken to be in the cell all the same."""
        if self._has(name) or name_fault(name):
            return False
        return self._assumes_groups if is_group(name) else self._assumes_queues

    def lacks(self, name: str) -> bool:
        return not self._has(name) and not self.assumes(name)

    def _has(self, name: str) -> bool:
        return self.groups.exists(name) if is_group(name) else name in self.spec.queues

    def unseen_groups(self, path: str) -> list[str]:
        """The assumed groups that a queue or a group takes hosts from, or is itself. Who is in them is not known."""
        if not self._assumes_groups:
            return []
        return [each for each in (path, *self.groups.within(path)) if is_group(each) and self.assumes(each)]

    def claims(self, queue: str, attribute: str, member: str) -> list[str]:
        """The groups whose overrides reach a host. A group stands for a host that is in no other."""
        groups = self.entries(queue)[attribute].groups
        return [each for each in groups if each == member or each in self.groups.around(member)]

    def rivals(self, queue: str, attribute: str, member: str) -> list[str]:
        """The groups that make a value ambiguous, if it is. qmaster prefers no group to another."""
        if not is_group(member) and member in self.entries(queue)[attribute].overrides:
            return []
        claims = self.claims(queue, attribute, member)
        return claims if len(claims) > 1 else []

    def winner(self, queue: str, attribute: str, member: str = "") -> Entry:
        """Where a text is refused, the next one stands in, so that the rest can still be shown."""
        entries = self.entries(queue)[attribute]
        order = []
        if member and entries.overrides:
            claims = self.claims(queue, attribute, member)
            order = [member] * (not is_group(member)) + claims * (len(claims) == 1)
        found = (*map(entries.overrides.get, order), entries.default)
        return next((each for each in found if each and not each.refusal), SUGGESTED[attribute])

    def value(self, queue: str, attribute: str, member: str = "") -> Any:
        value = self.winner(queue, attribute, member).value
        return self._offered(value) if member and attribute == "complex_values" else value

    def kinds_of_host(self, queue: str) -> list[list[str]]:
        """A queue's hosts, with those together that the same overrides reach."""
        if queue not in self._kinds:
            targets = set(self.targets(queue))
            kinds: dict[frozenset[str], list[str]] = {}
            for host in self.groups.hosts(queue):
                kinds.setdefault((self.groups.around(host) | {host}) & targets, []).append(host)
            self._kinds[queue] = list(kinds.values())
        return self._kinds[queue]

    def ambiguous(self, queue: str, member: str) -> tuple[str, ...]:
        contested = (name for name, each in self.entries(queue).items() if len(each.groups) > 1)
        return tuple(name for name in contested if self.rivals(queue, name, member))

    def is_stuck(self, queue: str, host: str) -> bool:
        """In state c."""
        return any(self.is_flagged(queue, name, host) for name in self.ambiguous(queue, host))

    def is_flagged(self, queue: str, ambiguous: str, host: str) -> bool:
        """qmaster loses sight of ambiguous complex_values, unless they or the host's own override give the slots."""
        if ambiguous != "complex_values" or host in self.entries(queue)["slots"].overrides:
            return True
        return sets_slots(self.winner(queue, ambiguous, host).value)

    def unusable(self, pairs: tuple[str, ...]) -> list[str]:
        """The items whose value does not suit the type of their complex attribute."""
        found = []
        for pair in pairs:
            name, _, text = pair.partition("=")
            known = self.declared.complexes.get(name)
            if known and not (self.declared.resolves(text) if known.type == "HOST" else known.takes(text)):
                found.append(pair)
        return found

    @cached_property
    def subordinates(self) -> dict[str, list[str]]:
        """The queues that each names, for any host."""
        lists = {queue: self.readable(queue, "subordinate_list") for queue in self.queues}
        return {queue: [name for each in found for name in each.value.queues] for queue, found in lists.items()}

    def _offered(self, pairs: tuple[str, ...]) -> tuple[str, ...]:
        """An instance holds complex_values in full names and seconds, and takes its slots from elsewhere."""
        found = []
        for pair in () if self.unusable(pairs) else pairs:
            name, _, text = pair.partition("=")
            if not (known := self.declared.complexes.get(name)):
                found.append(pair)
            elif known.name != "slots":
                found.append(f"{known.name}={self.declared.host(text) if known.type == 'HOST' else known.stored(text)}")
        return tuple(found)
