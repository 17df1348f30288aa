"""Where may a user submit, and how many applications can a queue run?"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, Protocol

from queueconf.core.protocols.scheduler import Queue, Tree
from queueconf.core.protocols.sizing import Sizing
from queueconf.core.resources.amounts import Resources
from queueconf.core.results.provenance import Assumption
from queueconf.core.results.traces import Outcome, Step
from queueconf.core.spec.model import Address

# Trying a job resolves much of a queue, which is too slow for every queue of a large tree.
MOST_TRIED = 1000


class Reach(StrEnum):
    OPEN = "open"  # A job that asks for the queue is accepted there.
    BY_RULE = "by rule"  # Asking does not work, but a job that names no queue is sent there.
    NEVER_STARTS = "never starts"  # A job that asks for the queue is accepted there, and cannot run.
    BLOCKED = "blocked"  # The access lists admit the user, and something else does not.
    DENIED = "denied"
    UNSURE = "unsure"  # It rests on something that was not supplied, or is not modelled.
    UNTRIED = "untried"  # The access lists admit the user, and no job was tried.


@dataclass(frozen=True)
class Door:
    """A leaf, or a parent under which a leaf could be created."""

    path: str
    creates: bool
    reach: Reach
    # What the access lists say.
    permission: Step
    obstacle: Step | None = None

    @property
    def is_usable(self) -> bool:
        return self.reach in (Reach.OPEN, Reach.BY_RULE)


@dataclass(frozen=True)
class Access:
    doors: Sequence[Door]
    # Of a job that names no queue.
    landing: Outcome
    # Says so if access lists are off.
    unguarded: Step | None = None
    assumed: frozenset[Assumption] = frozenset()


@dataclass(frozen=True)
class Demand:
    """One application: a master and `count` equal containers. An empty size is the smallest."""

    master: Resources = field(default_factory=Resources)
    container: Resources = field(default_factory=Resources)
    count: int = 0
    # With none, the queue's default.
    label: str = ""
    # The one user. With none, someone who has no settings of their own.
    user: str = ""


class Fate(StrEnum):
    """What becomes of the first application past a limit."""

    REJECTED = "is refused"
    HELD = "is held back"
    INACTIVE = "waits to start"
    SHORT = "waits for containers"


@dataclass(frozen=True)
class Limit:
    name: str
    value: str
    # How many applications it allows. None is any number.
    one_user: int | None
    all_users: int | None
    fate: Fate
    # With none, it follows from the nodes.
    address: Address | None
    detail: str = ""
    assumed: frozenset[Assumption] = frozenset()


class Bound(NamedTuple):
    applications: int
    limit: Limit


@dataclass(frozen=True)
class Room:
    queue: str
    # As the scheduler rounds it, with the label that applies.
    demand: Demand
    # In the order that an application meets them. At least one has a number in each column.
    limits: Sequence[Limit]
    # What holds for this answer alone.
    notes: Sequence[str] = ()

    @property
    def one_user(self) -> Bound:
        return _first([Bound(each.one_user, each) for each in self.limits if each.one_user is not None])

    @property
    def all_users(self) -> Bound:
        """Each application has a user of its own."""
        return _first([Bound(each.all_users, each) for each in self.limits if each.all_users is not None])


def _first(bounds: list[Bound]) -> Bound:
    return min(bounds, key=lambda each: each.applications)


class Guarantee(NamedTuple):
    """Of a leaf, in the partition that its jobs go to."""

    amounts: Resources
    label: str
    # Why it has no memory, if so.
    lack: Step | None


class Lookups(Protocol):
    """None of these changes the tree."""

    # What every `room` takes for granted, as sentences.
    room_assumptions: tuple[str, ...]
    sizing: Sizing

    def access(self, tree: Tree, user: str, groups: tuple[str, ...], prefer: str = "") -> Access:
        """Tries MOST_TRIED queues, first those with `prefer` in their lower-case path."""

    def room(self, tree: Tree, path: str, demand: Demand) -> Room:
        """Of a leaf that exists or could be created. Raises InputError for any other path, or an unknown resource."""

    def guarantee(self, leaf: Queue) -> Guarantee: ...
