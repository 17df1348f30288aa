"""Where may a user submit, and how many applications can a queue run?"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, Protocol

from queueconf.core.protocols.tree import Queue, Tree
from queueconf.core.resources.amounts import Resources
from queueconf.core.results.provenance import Assumption
from queueconf.core.results.traces import JobOutcome, TraceStep
from queueconf.core.spec.model import Address

# Trying a job resolves much of a queue, which is too slow for every queue of a large tree.
MOST_TRIED = 1000


class AccessStatus(StrEnum):
    OPEN = "open"  # A job that asks for the queue is accepted there.
    BY_RULE = "by rule"  # Asking does not work, but a job that names no queue is sent there.
    NEVER_STARTS = "never starts"  # A job that asks for the queue is accepted there, and cannot run.
    BLOCKED = "blocked"  # The access lists admit the user, and something else does not.
    DENIED = "denied"
    UNSURE = "unsure"  # It rests on something that was not supplied, or is not modelled.
    UNTRIED = "untried"  # The access lists admit the user, and no job was tried.


@dataclass(frozen=True)
class QueueAccess:
    """A leaf, or a parent under which a leaf could be created."""

    path: str
    creates: bool
    status: AccessStatus
    # What the access lists say.
    permission: TraceStep
    obstacle: TraceStep | None = None

    @property
    def is_usable(self) -> bool:
        return self.status in (AccessStatus.OPEN, AccessStatus.BY_RULE)


@dataclass(frozen=True)
class UserAccess:
    queue_accesses: Sequence[QueueAccess]
    # Of a job that names no queue.
    default_outcome: JobOutcome
    # Says so if access lists are off.
    acls_off: TraceStep | None = None
    assumed: frozenset[Assumption] = frozenset()


@dataclass(frozen=True)
class AppDemand:
    """One application: a master and `count` equal containers. An empty size is the smallest."""

    master: Resources = field(default_factory=Resources)
    container: Resources = field(default_factory=Resources)
    count: int = 0
    # With none, the queue's default.
    label: str = ""
    # The one user. With none, someone who has no settings of their own.
    user: str = ""


class LimitOutcome(StrEnum):
    """What becomes of the first application past a limit."""

    REJECTED = "is refused"
    HELD = "is held back"
    INACTIVE = "waits to start"
    SHORT = "waits for containers"


@dataclass(frozen=True)
class AppLimit:
    name: str
    value: str
    # How many applications it allows. None is any number.
    one_user: int | None
    all_users: int | None
    outcome: LimitOutcome
    # With none, it follows from the nodes.
    address: Address | None
    detail: str = ""
    assumed: frozenset[Assumption] = frozenset()


class BindingLimit(NamedTuple):
    applications: int
    limit: AppLimit


@dataclass(frozen=True)
class AppCapacity:
    queue: str
    # As the scheduler rounds it, with the label that applies.
    demand: AppDemand
    # In the order that an application meets them. At least one has a number in each column.
    limits: Sequence[AppLimit]
    # What holds for this answer alone.
    notes: Sequence[str] = ()

    @property
    def one_user(self) -> BindingLimit:
        return _first([BindingLimit(each.one_user, each) for each in self.limits if each.one_user is not None])

    @property
    def all_users(self) -> BindingLimit:
        """Each application has a user of its own."""
        return _first([BindingLimit(each.all_users, each) for each in self.limits if each.all_users is not None])


def _first(bounds: list[BindingLimit]) -> BindingLimit:
    return min(bounds, key=lambda each: each.applications)


class LeafGuarantee(NamedTuple):
    """Of a leaf, in the partition that its jobs go to."""

    amounts: Resources
    label: str
    # Why it has no memory, if so.
    why_empty: TraceStep | None


class Lookups(Protocol):
    """None of these changes the tree."""

    # What every `room` takes for granted, as sentences.
    capacity_assumptions: tuple[str, ...]

    def access(self, tree: Tree, user: str, groups: tuple[str, ...], prefer: str = "") -> UserAccess:
        """Tries MOST_TRIED queues, first those with `prefer` in their lower-case path."""

    def app_capacity(self, tree: Tree, path: str, demand: AppDemand) -> AppCapacity:
        """Of a leaf that exists or could be created. Raises InputError for any other path, or an unknown resource."""

    def guarantee(self, leaf: Queue) -> LeafGuarantee: ...
