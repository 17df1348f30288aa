"""Tells the comparison of two Grid Engine trees which values to compare, and whether a change is a gain or a loss."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from queueconf.core.protocols.editors.comparer import Direction
from queueconf.core.protocols.tree import Queue
from queueconf.core.results.provenance import CandidateStatus, Resolved
from queueconf.core.spec.model import Address
from queueconf.schedulers.base.editors import BaseComparer
from queueconf.schedulers.gridengine.attributes import PER_HOST, is_known
from queueconf.schedulers.gridengine.keys import HOSTLIST, Key, is_group
from queueconf.schedulers.gridengine.resolve.nodes import (
    AMBIGUOUS,
    HOSTS,
    TOTAL_SLOTS,
    HostGroup,
    Node,
    QueueDomain,
    QueueInstance,
)
from queueconf.schedulers.gridengine.resolve.tree import GridTree
from queueconf.schedulers.gridengine.values.parsers import Quantity

# A new item in one of these lists lets users do more. In _TAKING, it lets them do less.
_GIVING = ("qtype", "pe_list", "ckpt_list")
_BARRING = ("xuser_lists", "xprojects")
_TAKING = (AMBIGUOUS, *_BARRING)
# Access lists, which let everyone in while they are empty.
_ADMITTING = ("user_lists", "projects")


class GridComparer(BaseComparer):
    non_queue_kinds = (QueueInstance.kind, HostGroup.kind)
    headline_values = ("slots", HOSTS, AMBIGUOUS, "hostname")

    def __init__(self, old: GridTree, new: GridTree) -> None:
        self._old, self._new = old.config, new.config
        self._edited_attributes = cache(self._compare_entries)

    def names_to_compare(self, old: Queue, new: Queue) -> Sequence[str]:
        before, after = as_node(old), as_node(new)
        if isinstance(after, QueueDomain):
            return []  # Any change shows on its instances.
        if not after.member:
            every = dict.fromkeys(field.name for node in (after, before) for field in node.fields())
            # A change in a queue's hosts shows as instances that are added or removed.
            return [name for name in every if name != HOSTS or is_group(after.path)]
        edited, entries = self._edited_attributes(before.owner, after.owner), self._new.entries(after.owner)
        is_regrouped = self._old.groups.containing(before.member) != self._new.groups.containing(after.member)
        names = [name for name in PER_HOST if name in edited or (is_regrouped and entries[name].groups)]
        return [AMBIGUOUS, *names] if names else []

    def direction(self, old: Queue, new: Queue, name: str) -> Direction:
        before, after = self.value(old, name), self.value(new, name)
        if not (before and after) or is_group(new.path) or _is_refused(before) or _is_refused(after):
            return Direction.UNCLEAR
        if name == TOTAL_SLOTS and (before.assumed or after.assumed):
            return Direction.UNCLEAR
        gains, losses = _gains_and_losses(Key.parse(name).attribute, before.value, after.value)
        if losses:
            return Direction.LOSS
        return Direction.GAIN if gains else Direction.UNCLEAR

    def is_access(self, name: str) -> bool:
        return Key.parse(name).attribute in (*_ADMITTING, *_BARRING)

    def is_minor(self, name: str) -> bool:
        return name in ("hostname", HOSTS)

    def explain_key(self, address: Address) -> str:
        key = Key.parse(address.name)
        if not is_known(address.queue, key):
            return "qmaster has no such attribute"
        return "qmaster refuses a repeat" if key.repeat else "an override that is spelt otherwise"

    def interruption(self, old: Queue, new: Queue | None) -> str:
        leaves = old.path in self._old.queues and not (new and new.path == old.path)
        if leaves and (self._old.groups.hosts(old.path) or self._old.assumed_groups(old.path)):
            return f"The rollout disables {old.path}, and waits until its jobs have ended."
        return ""

    def _compare_entries(self, old_queue: str, new_queue: str) -> set[str]:
        before, after = self._old.entries(old_queue), self._new.entries(new_queue)
        names = {name for name in PER_HOST if before[name] != after[name]}
        return names if self._old.declared.lists == self._new.declared.lists else names | {"complex_values"}


def as_node(queue: Queue) -> Node:
    assert isinstance(queue, Node)
    return queue


def _is_refused(value: Resolved) -> bool:
    return any(candidate.status is CandidateStatus.INVALID for candidate in value.candidates)


def _amounts(pairs: tuple[str, ...]) -> dict[str, float]:
    read = ((name, Quantity.read(text)) for name, _, text in (pair.partition("=") for pair in pairs))
    return {name: quantity.amount for name, quantity in read if quantity}


def _gains_and_losses(name: str, before: Any, after: Any) -> tuple[bool, bool]:
    """Returns whether users gain anything by the change of an attribute, and whether they lose anything."""
    if name == "initial_state":
        return before == "disabled", after == "disabled"
    if name == "complex_values":
        # One that comes or goes may be a resource or a cap, so only those on both sides count.
        had, has = _amounts(before), _amounts(after)
        both = had.keys() & has.keys()
        return any(has[key] > had[key] for key in both), any(has[key] < had[key] for key in both)
    if name.startswith(("s_", "h_")):
        before, after = (getattr(limit, "amount", 0) for limit in (before, after))
    elif isinstance(before, tuple) and isinstance(after, tuple) and name != HOSTLIST:
        added, removed = bool(set(after) - set(before)), bool(set(before) - set(after))
        if name in _ADMITTING and not (before and after):
            return not after, not before
        if name in (*_GIVING, *_ADMITTING):
            return added, removed
        return (removed, added) if name in _TAKING else (False, False)
    elif name not in ("slots", TOTAL_SLOTS) or not (isinstance(before, int) and isinstance(after, int)):
        return False, False
    return after > before, after < before
