"""Defines the questions that the analysis of a change asks a scheduler about the trees before and after it."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple, Protocol

from queueconf.core.protocols.tree import Queue, Tree
from queueconf.core.results.provenance import Resolved
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import Address


class Direction(StrEnum):
    """Whether a change of a value is good or bad for those who use the queue."""

    LOSS = "loss"
    GAIN = "gain"
    UNCLEAR = "unclear"
    # Only the last digits of the scheduler's arithmetic differ.
    ROUNDING = "rounding"
    # The key's text differs. Its effects, if it has any, are listed separately.
    NONE = "none"


class Harm(StrEnum):
    """What a queue loses if a value changes for the worse."""

    STOP = "stop"
    ACCESS = "access"
    NO_JOBS = "no-jobs"
    GUARANTEE = "guarantee"


class PlacementSummary(NamedTuple):
    """A placement rule in words, with the listed queue that it sends jobs to or below, if it names one."""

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
    # The queues where they went and where they now go. Empty means that a rule rejects them.
    before: str
    after: str
    # A clause on why it is unknown whether there are such jobs, or where they go.
    doubt: str = ""


class ComparedValue(NamedTuple):
    """One value before and after a change. A side is None if it is absent or unknown."""

    before: Resolved | None
    after: Resolved | None
    # A clause on why the direction is unknown, if it is. The text of a side that is only assumed then says so.
    doubt: str = ""
    # What a loss of this value means. None for an ordinary limit.
    harm: Harm | None = None


class TreeComparer(Protocol):
    """Compares two trees. The parameters `old` and `new` are the same queue in the old tree and in the new one."""

    def is_unchanged(self, path: str) -> bool:
        """Returns True only if the queues below this one, and their keys, are surely the same in both trees."""

    def names_to_compare(self, old: Queue, new: Queue) -> Sequence[str]:
        """Returns the names of all values that differ, in display order. It may include some that do not."""

    def may_differ_below(self, old: Queue, new: Queue) -> bool:
        """Returns False only if a dynamic child that was created now would get the same values in both trees."""

    @property
    def non_queue_kinds(self) -> Sequence[str]:
        """Names the kinds of node that a summary counts separately from queues, such as host groups."""

    @property
    def headline_values(self) -> Sequence[str]:
        """Names the values to show for a queue that is added or removed."""

    def value(self, queue: Queue, name: str) -> Resolved | None:
        """Returns one of the queue's fields, or a value that follows from other queues' too, such as who may submit."""

    def sides(self, old: Queue | None, new: Queue | None, name: str) -> ComparedValue:
        """Returns `value` before and after, for display. Both are None for a figure that is only assumed."""

    def direction(self, old: Queue, new: Queue, name: str) -> Direction:
        """Tells whether a value that differs is a gain or a loss."""

    def is_access(self, name: str) -> bool:
        """Tells whether the value says who may use or administer a queue, so that a gain takes protection away."""

    def is_minor(self, name: str) -> bool:
        """Tells whether the value mostly repeats another, so that pages can fold it away."""

    def competing_property(self, old: Queue, new: Queue, name: str) -> str:
        """Names the siblings' property that changed this value. Returns "" if the siblings are not the cause."""

    def explain_key(self, address: Address) -> str:
        """Says why an edited key is not among the queue's values. Returns "" if its effect is not modelled."""

    def placements(self, tree: Tree) -> Sequence[PlacementSummary]:
        """Returns the tree's placement rules, in the order that they are tried."""

    def reroutes(self) -> Iterable[Reroute]:
        """Yields the jobs that now go elsewhere. One that depends on who submits what comes with a `doubt`."""

    def interruption(self, old: Queue, new: Queue | None) -> str:
        """Returns a sentence if the rollout has to drain this queue, but not its parent. Otherwise returns ""."""
