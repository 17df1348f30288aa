"""Defines a resolved tree of queues as pages and commands read it, and a simulation that submits jobs to one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from queueconf.core.compose import Composition
from queueconf.core.resources.amounts import Resources
from queueconf.core.results.findings import Finding
from queueconf.core.results.provenance import Assumption, Resolved
from queueconf.core.results.traces import EventOutcome, JobOutcome
from queueconf.core.results.verdicts import Verdict
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import Address


@dataclass(frozen=True)
class Field:
    """How to present and edit one value."""

    name: str
    group: str
    help: str
    # What may be typed, in a few words.
    hint: str = ""
    # Suggestions. Other text is taken too, and a check then says what the scheduler makes of it.
    choices: tuple[str, ...] = ()
    # "seconds" or "MiB", if the number has such a unit.
    unit: str = ""
    # False for a derived value, which has no key to set.
    editable: bool = True
    # The labelled partition that the value belongs to.
    partition: str = ""


@dataclass(frozen=True)
class Share:
    """What a queue gets of one partition."""

    # As it is written, such as "40%" or "3w".
    configured: str
    # Fractions of the partition, for drawing: always from 0 to 1.
    fraction: float
    maximum_fraction: float
    guaranteed: Resources
    maximum: Resources


@dataclass(frozen=True)
class Highlight:
    """A headline figure of a queue."""

    label: str
    text: str
    detail: str = ""
    assumed: frozenset[Assumption] = frozenset()


class Values(Protocol):
    """Holds resolved values by name: those of one queue, or the scheduler-wide ones."""

    def fields(self) -> Sequence[Field]:
        """Describes its values in display order, group by group."""

    def value(self, name: str) -> Resolved:
        """Returns the value with where it came from. Raises KeyError for a name that does not apply here."""

    def address(self, name: str) -> Address:
        """Returns the place in the spec that an edit of this value goes to."""


class Queue(Values, Protocol):
    """One node of a resolved tree."""

    @property
    def path(self) -> str:
        """Returns the full path, such as root.a.b."""

    @property
    def name(self) -> str:
        """Returns the last name in its path."""

    @property
    def kind(self) -> str:
        """Says what it is in the scheduler's own words, such as "leaf"."""

    @property
    def summary(self) -> str:
        """Gives a few words for its row in a tree that has no shares to draw."""

    @property
    def dynamic(self) -> bool:
        """Tells whether the scheduler created it, so that it is not in the spec and cannot be edited."""

    @property
    def creates_queues(self) -> bool:
        """Tells whether the scheduler can create dynamic queues under it."""

    @property
    def stopped(self) -> bool:
        """Tells whether it takes no new jobs."""

    @property
    def parent(self) -> "Queue | None":
        """Returns None for a top-level queue."""

    @property
    def children(self) -> Sequence["Queue"]:
        """Returns them in the scheduler's order, the dynamic ones too."""

    @property
    def has_children(self) -> bool:
        """Answers without the cost of making the children."""

    def share(self, partition: str) -> Share:
        """Raises KeyError for a partition that is not in `Tree.partitions`."""

    def highlights(self, partition: str) -> Sequence[Highlight]:
        """Returns the figures to show at the top of its page."""


def lineage(queue: Queue | None) -> list[Queue]:
    """Returns the queue's ancestors from the top down, and then the queue."""
    return [*lineage(queue.parent), queue] if queue else []


class Tree(Protocol):
    """A resolved spec. It is lazy: one queue costs its ancestors and their siblings."""

    @property
    def roots(self) -> Sequence[Queue]:
        """Returns the top-level queues, in order."""

    @property
    def settings(self) -> Values:
        """Holds the scheduler-wide values and those of the site file."""

    @property
    def partitions(self) -> Mapping[str, Resources]:
        """Gives each partition's total, the default one ("") first. It is empty if queues have no shares."""

    @property
    def assumptions(self) -> Sequence[Assumption]:
        """Says what was not supplied. Pages link the subjects "nodes", "site", "live" and "usage" to their forms."""

    @property
    def composition(self) -> Composition:
        """Holds the spec with its presets and expressions expanded."""

    def find(self, path: str) -> Queue | None:
        """Returns None if there is no queue at the path."""

    def walk(self) -> Iterator[Queue]:
        """Yields every queue, parents before their children and siblings in order."""

    def errors(self) -> Sequence[Finding]:
        """Returns them much sooner than `findings`. Having no errors does not mean that the scheduler accepts."""

    def verdict(self) -> Verdict:
        """Says whether the scheduler would take this configuration."""

    def findings(self) -> Sequence[Finding]:
        """Returns the errors first and the waived warnings last. The first call checks the whole tree."""


class Simulation(Protocol):
    """A scheduler that has just started. Submissions change its tree, so it is never shared between requests."""

    @property
    def tree(self) -> Tree:
        """Returns the tree as it stands, with the queues that jobs have created."""

    def submit(self, submission: Submission) -> JobOutcome:
        """Submits a job, and returns where it landed and why."""

    def finish(self, number: int) -> EventOutcome:
        """Ends the application of submission `number`, counted from 1. The trace says so if that is not running."""

    def wait(self, seconds: int) -> EventOutcome:
        """Lets time pass, so that idle queues can expire. No other event takes any time."""
