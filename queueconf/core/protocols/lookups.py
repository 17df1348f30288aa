"""Defines two look-ups and their answers: where a user may submit, and how many applications a queue can run."""

from collections.abc import Iterable, Sequence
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
    """Whether a user's job gets into a queue."""

    OPEN = "open"  # A job that asks for the queue is accepted there.
    BY_RULE = "by rule"  # Asking does not work, but a job that names no queue is sent there.
    NEVER_STARTS = "never starts"  # A job that asks for the queue is accepted there, and cannot run.
    BLOCKED = "blocked"  # The access lists admit the user, and something else does not.
    DENIED = "denied"
    UNSURE = "unsure"  # It rests on something that was not supplied, or is not modelled.
    UNTRIED = "untried"  # The access lists admit the user, and no job was tried.


@dataclass(frozen=True)
class QueueAccess:
    """One user's access to a leaf, or to a parent under which a leaf could be created."""

    path: str
    # Whether the job would create a leaf under `path`, rather than run in it.
    creates: bool
    status: AccessStatus
    # What the access lists say.
    permission: TraceStep
    # What stops a job that the access lists admit.
    obstacle: TraceStep | None = None

    @property
    def is_usable(self) -> bool:
        return self.status in (AccessStatus.OPEN, AccessStatus.BY_RULE)


@dataclass(frozen=True)
class UserAccess:
    """One user's access to every queue that can take jobs."""

    queue_accesses: Sequence[QueueAccess]
    # What becomes of a job that names no queue.
    default_outcome: JobOutcome
    # The step that says that access lists are off, or None if they are on.
    acls_off: TraceStep | None = None
    assumed: frozenset[Assumption] = frozenset()


@dataclass(frozen=True)
class AppDemand:
    """One application: a master and `count` equal containers. An empty size is the smallest."""

    master: Resources = field(default_factory=Resources)
    container: Resources = field(default_factory=Resources)
    count: int = 0
    # Empty means the queue's default label.
    label: str = ""
    # Empty means a user who has no settings of their own.
    user: str = ""


class LimitOutcome(StrEnum):
    """What becomes of the first application past a limit."""

    REJECTED = "is refused"
    HELD = "is pending"
    INACTIVE = "waits to start"
    SHORT = "waits for containers"


@dataclass(frozen=True)
class AppLimit:
    """One limit on a queue, expressed as a number of applications."""

    name: str
    value: str
    # How many applications it allows one user, and all users together. None means any number.
    one_user: int | None
    all_users: int | None
    outcome: LimitOutcome
    # The key that sets it, or None if it follows from the nodes.
    address: Address | None
    detail: str = ""
    assumed: frozenset[Assumption] = frozenset()


class BindingLimit(NamedTuple):
    """The lowest of a queue's limits, with the number of applications that it allows."""

    applications: int
    limit: AppLimit


@dataclass(frozen=True)
class AppCapacity:
    """How many applications of one size a leaf can run, limit by limit."""

    queue: str
    # As the scheduler rounds it, with the label that applies.
    demand: AppDemand
    # In the order that an application meets them. At least one has a number in each column.
    limits: Sequence[AppLimit]
    # Sentences on what is assumed for this answer alone.
    notes: Sequence[str] = ()

    @property
    def one_user(self) -> BindingLimit:
        """Returns the limit that applies if one user submits every application."""
        return _lowest(BindingLimit(limit.one_user, limit) for limit in self.limits if limit.one_user is not None)

    @property
    def all_users(self) -> BindingLimit:
        """Returns the limit that applies if each application has a user of its own."""
        return _lowest(BindingLimit(limit.all_users, limit) for limit in self.limits if limit.all_users is not None)


def _lowest(limits: Iterable[BindingLimit]) -> BindingLimit:
    return min(limits, key=lambda limit: limit.applications)


class LeafGuarantee(NamedTuple):
    """What a leaf is guaranteed in the partition that its jobs go to."""

    amounts: Resources
    label: str
    # Why it is guaranteed none of the main resource, or None if it has some.
    why_empty: TraceStep | None


class Lookups(Protocol):
    """Answers questions about a tree without changing it."""

    # Sentences on what every answer of `app_capacity` assumes.
    capacity_assumptions: tuple[str, ...]

    def access(self, tree: Tree, user: str, groups: tuple[str, ...], prefer: str = "") -> UserAccess:
        """Finds where the user may submit. It tries a job in up to MOST_TRIED queues.

        Those with `prefer` in their lower-case path come first.
        """

    def app_capacity(self, tree: Tree, path: str, demand: AppDemand) -> AppCapacity:
        """Works out the limits of a leaf that exists or could be created.

        Raises InputError for any other path, and for an unknown resource.
        """

    def guarantee(self, leaf: Queue) -> LeafGuarantee:
        """Returns what a leaf is guaranteed in the partition that its jobs go to."""
