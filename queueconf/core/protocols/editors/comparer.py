"""Describes how a scheduler compares two of its trees."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple, Protocol

from queueconf.core.protocols.tree import Queue, Tree
from queueconf.core.results.provenance import Resolved
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import Address


class Direction(StrEnum):
    """Which way a value moves, for those who use the queue."""

    LOSS = "loss"
    GAIN = "gain"
    UNCLEAR = "unclear"
    # Only the last digits of the scheduler's arithmetic differ.
    ROUNDING = "rounding"
    # A key whose text differs, and whose effects, if it has any, are told elsewhere.
    NONE = "none"


class Harm(StrEnum):
    """What it means for a queue if a value moves the wrong way."""

    STOP = "stop"
    ACCESS = "access"
    NO_JOBS = "no-jobs"
    GUARANTEE = "guarantee"


class PlacementSummary(NamedTuple):
    """A placement rule in words, and the listed queue that it sends jobs to or below, if it names one."""

    text: str
    queue: str
    # Examples of the jobs that it is meant for.
    jobs: tuple[Submission, ...]


class Reroute(NamedTuple):
    """Jobs that the placement rules no longer send where they did."""

    # Completes "The queue no longer gets …".
    jobs: str
    # The queue that got them, or the listed one above it.
    queue: str
    # Where they went and where they go. "" if a rule rejects them.
    before: str
    after: str
    # Why it cannot be told whether there are such jobs, or where they go, as a clause.
    doubt: str = ""


class ComparedValue(NamedTuple):
    """One value before and after, as far as each is known."""

    before: Resolved | None
    after: Resolved | None
    # Why it cannot be told which way the value moves, as a clause. A side that is no fact then says so in its text.
    doubt: str = ""
    # None for an ordinary limit.
    harm: Harm | None = None


class TreeComparer(Protocol):
    """Compares two trees. Where a method takes two queues, they are the same one in the old tree and in the new."""

    def names_to_compare(self, old: Queue, new: Queue) -> Sequence[str]:
        """The names of all values that differ, and perhaps of others, in display order."""

    def may_differ_below(self, old: Queue, new: Queue) -> bool:
        """False only if a child that was created now would get the same in both."""

    @property
    def non_queue_kinds(self) -> Sequence[str]:
        """The kinds of node that are no queues."""

    @property
    def headline_values(self) -> Sequence[str]:
        """What to tell of a queue that comes or goes."""

    def value(self, queue: Queue, name: str) -> Resolved | None:
        """One of its fields, or what follows from its ancestors' or siblings' fields, such as who may submit."""

    def sides(self, old: Queue | None, new: Queue | None, name: str) -> ComparedValue:
        """What to show of `value`. Both are None for a figure that only follows from an assumption."""

    def direction(self, old: Queue, new: Queue, name: str) -> Direction:
        """Of a value that differs."""

    def is_access(self, name: str) -> bool:
        """Whether it tells who may use or administer a queue, so that a gain takes protection away."""

    def is_minor(self, name: str) -> bool:
        """Whether it mostly repeats what another value tells."""

    def competing_property(self, old: Queue, new: Queue, name: str) -> str:
        """If the value moved through the queue's siblings, the name of their value that moved it."""

    def explain_key(self, address: Address) -> str:
        """Why a key is none of the values. Empty for one whose effect is not modelled."""

    def placements(self, tree: Tree) -> Sequence[PlacementSummary]:
        """In the order that they are tried."""

    def reroutes(self) -> Iterable[Reroute]:
        """Where the configuration does not tell who submits what, those that may be, each with its doubt."""

    def interruption(self, old: Queue, new: Queue | None) -> str:
        """A sentence, if it has to be emptied on the way and its parent need not be."""
