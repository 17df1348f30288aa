"""Describes a resolved tree of queues, as pages and commands read it."""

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
    # "seconds" or "MiB" where the number has such a unit.
    unit: str = ""
    # A derived value has no key to set.
    editable: bool = True
    # The labelled partition that the value belongs to.
    partition: str = ""


@dataclass(frozen=True)
class Share:
    """What a queue gets of one partition."""

    # As authored, such as "40%" or "3w".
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
    def fields(self) -> Sequence[Field]:
        """In display order, group by group."""

    def value(self, name: str) -> Resolved:
        """Raises KeyError for a name that does not apply here."""

    def address(self, name: str) -> Address:
        """Where an edit of this value goes."""


class Queue(Values, Protocol):
    @property
    def path(self) -> str: ...

    @property
    def name(self) -> str: ...

    @property
    def kind(self) -> str:
        """In the scheduler's words, such as "leaf"."""

    @property
    def summary(self) -> str:
        """A few words for its row in a tree that has no shares."""

    @property
    def dynamic(self) -> bool:
        """Made by the scheduler, so not in the spec and not editable."""

    @property
    def creates_queues(self) -> bool: ...

    @property
    def stopped(self) -> bool: ...

    @property
    def parent(self) -> "Queue | None": ...

    @property
    def children(self) -> Sequence["Queue"]: ...

    @property
    def has_children(self) -> bool:
        """Without the cost of making them."""

    def share(self, partition: str) -> Share: ...

    def highlights(self, partition: str) -> Sequence[Highlight]: ...


def lineage(queue: Queue | None) -> list[Queue]:
    """From the top down to the queue."""
    return [*lineage(queue.parent), queue] if queue else []


class Tree(Protocol):
    """A resolved spec. It is lazy: one queue costs its ancestors and their siblings."""

    @property
    def roots(self) -> Sequence[Queue]: ...

    @property
    def settings(self) -> Values:
        """The scheduler-wide and site values."""

    @property
    def partitions(self) -> Mapping[str, Resources]:
        """Each partition's total, the default one ("") first. Empty where queues have no shares."""

    @property
    def assumptions(self) -> Sequence[Assumption]:
        """The subjects "nodes", "site", "live" and "usage" can be supplied in their own way."""

    @property
    def composition(self) -> Composition:
        """The spec with its presets and expressions expanded."""

    def find(self, path: str) -> Queue | None: ...

    def walk(self) -> Iterator[Queue]:
        """Parents before their children, siblings in order."""

    def errors(self) -> Sequence[Finding]:
        """Much quicker to get than the warnings. Having none does not mean that the scheduler accepts."""

    def verdict(self) -> Verdict: ...

    def findings(self) -> Sequence[Finding]:
        """Errors first, waived warnings last. Checks the whole tree, once."""


class Simulation(Protocol):
    """A scheduler that has just started. Submissions change its tree, so it is never shared."""

    @property
    def tree(self) -> Tree: ...

    def submit(self, submission: Submission) -> JobOutcome: ...

    def finish(self, number: int) -> EventOutcome:
        """Of the submission with that number, from 1. The trace says so if it has no application that is running."""

    def wait(self, seconds: int) -> EventOutcome:
        """Nothing else takes any time."""
