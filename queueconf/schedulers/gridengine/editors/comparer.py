"""What only Grid Engine knows about the differences between two trees."""

from collections.abc import Sequence
from typing import Any

from queueconf.core.protocols.editors.comparer import Direction
from queueconf.core.protocols.tree import Queue
from queueconf.core.results.provenance import CandidateStatus, Resolved
from queueconf.core.spec.model import Address
from queueconf.schedulers.base.editors import BaseComparer
from queueconf.schedulers.gridengine.keys import HOSTLIST, Key, is_group
from queueconf.schedulers.gridengine.resolve.attributes import PER_HOST
from queueconf.schedulers.gridengine.resolve.entries import is_known
from queueconf.schedulers.gridengine.resolve.nodes import (
    AMBIGUOUS,
    HOSTS,
    TOTAL_SLOTS,
    Domain,
    HostGroup,
    Instance,
    Node,
)
from queueconf.schedulers.gridengine.resolve.tree import GridTree
from queueconf.schedulers.gridengine.values.numbers import Quantity

# Lists in which an item gives something, and those in which it takes something away.
_GIVING = ("qtype", "pe_list", "ckpt_list")
_BARRING = ("xuser_lists", "xprojects")
_TAKING = (AMBIGUOUS, *_BARRING)
# An empty one lets everyone in.
_ADMITTING = ("user_lists", "projects")


class GridComparer(BaseComparer):
    non_queue_kinds = (Instance.kind, HostGroup.kind)
    headline_values = ("slots", HOSTS, AMBIGUOUS, "hostname")

    def __init__(self, old: GridTree, new: GridTree) -> None:
        self._old, self._new = old.config, new.config
        self._edited: dict[tuple[str, str], set[str]] = {}

    def names_to_compare(self, old: Queue, new: Queue) -> Sequence[str]:
        before, after = own(old), own(new)
        if isinstance(after, Domain):
            return []  # Its instances tell it all.
        if not after.member:
            every = dict.fromkeys(field.name for node in (after, before) for field in node.fields())
            # A queue's hosts come and go as its instances.
            return [name for name in every if name != HOSTS or is_group(after.path)]
        edited, entries = self._edited_in(before.owner, after.owner), self._new.entries(after.owner)
        is_regrouped = self._old.groups.around(before.member) != self._new.groups.around(after.member)
        names = [name for name in PER_HOST if name in edited or (is_regrouped and entries[name].groups)]
        return [AMBIGUOUS, *names] if names else []

    def direction(self, old: Queue, new: Queue, name: str) -> Direction:
        before, after = self.value(old, name), self.value(new, name)
        if not (before and after) or is_group(new.path) or _is_refused(before) or _is_refused(after):
            return Direction.UNCLEAR
        if name == TOTAL_SLOTS and (before.assumed or after.assumed):
            return Direction.UNCLEAR
        gains, losses = _movement(Key.parse(name).attribute, before.value, after.value)
        return Direction.LOSS if losses else Direction.GAIN if gains else Direction.UNCLEAR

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
        if leaves and (self._old.groups.hosts(old.path) or self._old.unseen_groups(old.path)):
            return f"The rollout disables {old.path}, and waits until its jobs have ended."
        return ""

    def _edited_in(self, old: str, new: str) -> set[str]:
        if (old, new) not in self._edited:
            before, after = self._old.entries(old), self._new.entries(new)
            names = {name for name in PER_HOST if before[name] != after[name]}
            is_redeclared = self._old.declared.lists != self._new.declared.lists
            self._edited[old, new] = names | ({"complex_values"} if is_redeclared else set())
        return self._edited[old, new]


def own(queue: Queue) -> Node:
    assert isinstance(queue, Node)
    return queue


def _is_refused(value: Resolved) -> bool:
    return any(each.status is CandidateStatus.INVALID for each in value.candidates)


def _amounts(pairs: tuple[str, ...]) -> dict[str, float]:
    read = ((name, Quantity.read(text)) for name, _, text in (pair.partition("=") for pair in pairs))
    return {name: quantity.amount for name, quantity in read if quantity}


def _movement(name: str, before: Any, after: Any) -> tuple[bool, bool]:
    """Whether users gain, and whether they lose."""
    if name == "initial_state":
        return before == "disabled", after == "disabled"
    if name == "complex_values":
        # One that comes or goes may be a resource or a cap, so only those on both sides count.
        had, has = _amounts(before), _amounts(after)
        both = had.keys() & has.keys()
        return any(has[each] > had[each] for each in both), any(has[each] < had[each] for each in both)
    if name.startswith(("s_", "h_")):
        before, after = (getattr(each, "amount", 0) for each in (before, after))
    elif isinstance(before, tuple) and isinstance(after, tuple) and name != HOSTLIST:
        came, went = bool(set(after) - set(before)), bool(set(before) - set(after))
        if name in _ADMITTING and not (before and after):
            return not after, not before
        return (came, went) if name in (*_GIVING, *_ADMITTING) else (went, came) if name in _TAKING else (False, False)
    elif name not in ("slots", TOTAL_SLOTS) or not (isinstance(before, int) and isinstance(after, int)):
        return False, False
    return after > before, after < before
