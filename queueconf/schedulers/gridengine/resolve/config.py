"""Holds a spec as qmaster would, and decides which of an attribute's texts each host gets."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from queueconf.core.compose import Composition
from queueconf.core.spec.model import Spec
from queueconf.core.variables.expressions import has_expression
from queueconf.schedulers.gridengine.attributes import ATTRIBUTES
from queueconf.schedulers.gridengine.keys import HOSTLIST, is_group, queue_address, why_name_is_refused
from queueconf.schedulers.gridengine.resolve.complexes import sets_slots
from queueconf.schedulers.gridengine.resolve.declared import PARTIAL, DeclaredObjects
from queueconf.schedulers.gridengine.resolve.entries import AttributeEntries, Entry, entries_of
from queueconf.schedulers.gridengine.resolve.groups import HostGroups

# What a bare `qconf -sq` suggests for each attribute.
DEFAULT_ENTRIES = {name: Entry(row, None, row.default, name) for name, row in ATTRIBUTES.items()}


class CellConfig:
    """A spec's queues, host groups and declared objects, with qmaster's rules for overrides.
    A `member` in its methods is a host or a host group of the queue, and "" stands for the queue itself.
    """

    def __init__(self, spec: Spec) -> None:
        self.spec, self.composition = spec, Composition(spec)
        self.declared = DeclaredObjects(self.composition)
        self.groups = HostGroups(self.composition.plain, self.declared)
        self.queues = [path for path in spec.queues if not is_group(path)]
        # Without the setting, a spec is taken for part of a cell if it has no host group, or only one queue.
        cell = self.declared.cell
        self._assumes_groups = cell == PARTIAL if cell else not self.groups.names
        self._assumes_queues = cell == PARTIAL if cell else len(self.queues) == 1
        self._entries: dict[str, dict[str, AttributeEntries]] = {}
        self._host_classes: dict[str, list[list[str]]] = {}

    def entries(self, path: str) -> dict[str, AttributeEntries]:
        if path not in self._entries:
            self._entries[path] = entries_of(path, self.composition.plain.queues[path].set, self.groups)
        return self._entries[path]

    def valid_entries(self, queue: str, *attributes: str) -> Iterator[Entry]:
        """Yields the queue's entries that qmaster accepts, for the given attributes or else for all."""
        for name in attributes or ATTRIBUTES:
            yield from (entry for entry in self.entries(queue)[name] if not entry.refusal)

    def has_broken_expression(self, path: str, entry: Entry) -> bool:
        """Returns whether the entry's expression has an error. The other checks then leave the entry alone."""
        return has_expression(entry.text) and bool(self.composition.recipe(queue_address(path, entry.name)).error)

    def override_targets(self, queue: str) -> list[str]:
        return list(dict.fromkeys(target for entries in self.entries(queue).values() for target in entries.overrides))

    def references(self, path: str) -> Iterator[tuple[str, str]]:
        """Yields the queues and host groups that a queue or a group names, each with the key that names it."""
        for entries in self.entries(path).values():
            yield from ((group, entries.overrides[group].name) for group in entries.groups)
            for entry in entries:
                if entry.refusal or self.has_broken_expression(path, entry):
                    continue
                if entry.attribute.name == HOSTLIST:
                    yield from ((self.groups.canonical(name), entry.name) for name in entry.value if is_group(name))
                elif entry.attribute.name == "subordinate_list":
                    yield from ((name, entry.name) for name in entry.value.queues)

    @cached_property
    def absent_objects(self) -> dict[str, tuple[str, str]]:
        """The queues and host groups that are named but not in the spec, with the first path and key to name each."""
        found: dict[str, tuple[str, str]] = {}
        for path in self.spec.queues:
            for name, key in self.references(path):
                if name not in self.spec.queues:
                    found.setdefault(name, (path, key))
        return found

    def is_assumed(self, name: str) -> bool:
        """Returns whether a queue or a host group is not in the spec, but is assumed to be in the cell."""
        if self.has(name) or why_name_is_refused(name):
            return False
        return self._assumes_groups if is_group(name) else self._assumes_queues

    def is_missing(self, name: str) -> bool:
        return not self.has(name) and not self.is_assumed(name)

    def has(self, name: str) -> bool:
        return self.groups.exists(name) if is_group(name) else name in self.spec.queues

    def assumed_groups(self, path: str) -> list[str]:
        """Returns the groups in or at `path` that are only assumed to exist, and whose hosts are unknown."""
        if not self._assumes_groups:
            return []
        return [group for group in (path, *self.groups.all_members(path)) if is_group(group) and self.is_assumed(group)]

    def overriding_groups(self, queue: str, attribute: str, member: str) -> list[str]:
        """Returns the groups whose overrides reach a host. A group stands for a host that is only in it."""
        groups = self.entries(queue)[attribute].groups
        return [group for group in groups if group == member or group in self.groups.containing(member)]

    def conflicting_groups(self, queue: str, attribute: str, member: str) -> list[str]:
        """Returns the groups that make a value ambiguous, if it is so. qmaster prefers no group to another."""
        if not is_group(member) and member in self.entries(queue)[attribute].overrides:
            return []
        groups = self.overriding_groups(queue, attribute, member)
        return groups if len(groups) > 1 else []

    def winning_entry(self, queue: str, attribute: str, member: str = "") -> Entry:
        """Returns the entry in force: the host's own, that of its only overriding group, the queue's, or the default.

        An entry that qmaster refuses is passed over, so that the rest can still be shown.
        """
        entries = self.entries(queue)[attribute]
        order = []
        if member and entries.overrides:
            order = [] if is_group(member) else [member]
            if len(groups := self.overriding_groups(queue, attribute, member)) == 1:
                order += groups
        candidates = (*map(entries.overrides.get, order), entries.default)
        return next((entry for entry in candidates if entry and not entry.refusal), DEFAULT_ENTRIES[attribute])

    def value(self, queue: str, attribute: str, member: str = "") -> Any:
        value = self.winning_entry(queue, attribute, member).value
        return self._instance_complex_values(value) if member and attribute == "complex_values" else value

    def host_classes(self, queue: str) -> list[list[str]]:
        """Groups a queue's hosts by the overrides that reach them, so that one can stand for its class."""
        if queue not in self._host_classes:
            targets = set(self.override_targets(queue))
            classes: dict[frozenset[str], list[str]] = {}
            for host in self.groups.hosts(queue):
                classes.setdefault((self.groups.containing(host) | {host}) & targets, []).append(host)
            self._host_classes[queue] = list(classes.values())
        return self._host_classes[queue]

    def ambiguous_attributes(self, queue: str, member: str) -> tuple[str, ...]:
        contested = (name for name, entries in self.entries(queue).items() if len(entries.groups) > 1)
        return tuple(name for name in contested if self.conflicting_groups(queue, name, member))

    def takes_no_jobs(self, queue: str, host: str) -> bool:
        """Returns whether the instance is in state c (configuration ambiguous), in which it takes no jobs."""
        return any(self.causes_state_c(queue, name, host) for name in self.ambiguous_attributes(queue, host))

    def causes_state_c(self, queue: str, attribute: str, host: str) -> bool:
        """Returns whether this ambiguous attribute puts the instance into state c.
        qmaster overlooks ambiguous complex_values, unless they or the host's own override give the slots.
        """
        if attribute != "complex_values" or host in self.entries(queue)["slots"].overrides:
            return True
        return sets_slots(self.winning_entry(queue, attribute, host).value)

    def mistyped_pairs(self, pairs: tuple[str, ...]) -> list[str]:
        found = []
        for pair in pairs:
            name, _, text = pair.partition("=")
            known = self.declared.complexes.get(name)
            if known and not (self.declared.can_resolve(text) if known.type == "HOST" else known.accepts(text)):
                found.append(pair)
        return found

    @cached_property
    def subordinates(self) -> dict[str, list[str]]:
        """The queues that each queue names as its subordinates, on any host."""
        lists = {queue: self.valid_entries(queue, "subordinate_list") for queue in self.queues}
        return {queue: [name for entry in found for name in entry.value.queues] for queue, found in lists.items()}

    def _instance_complex_values(self, pairs: tuple[str, ...]) -> tuple[str, ...]:
        """Returns complex_values as an instance holds them: with full names, times in seconds, and no slots."""
        if self.mistyped_pairs(pairs):
            return ()
        found = []
        for pair in pairs:
            name, _, text = pair.partition("=")
            known = self.declared.complexes.get(name)
            if not known:
                found.append(pair)
            elif known.name != "slots":
                stored = self.declared.canonical_host(text) if known.type == "HOST" else known.as_stored(text)
                found.append(f"{known.name}={stored}")
        return tuple(found)
