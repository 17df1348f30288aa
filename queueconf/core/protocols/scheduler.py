"""What every scheduler package offers. Pages and commands use only this, and what is in capabilities.py."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from queueconf.core.compose import Composition
from queueconf.core.edits import Edit
from queueconf.core.resources.amounts import Resources
from queueconf.core.results.findings import Finding
from queueconf.core.results.provenance import Assumption, Resolved
from queueconf.core.results.rollout import Plan
from queueconf.core.results.traces import Outcome, Passage
from queueconf.core.results.verdicts import Verdict
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import Address, Spec
from queueconf.core.text.inputs import InputFile

if TYPE_CHECKING:
    from queueconf.core.protocols.editors import Editors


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

    def submit(self, submission: Submission) -> Outcome: ...

    def finish(self, number: int) -> Passage:
        """Of the submission with that number, from 1. The trace says so if it has no application that is running."""

    def wait(self, seconds: int) -> Passage:
        """Nothing else takes any time."""


class Scheduler(Protocol):
    name: str
    # For sentences such as "YARN would accept this".
    title: str
    versions: tuple[str, ...]
    default_version: str
    # Between the names of a path, as in Spec.
    separator: str
    # What it calls a node of its tree, such as "queue" or "role".
    noun: str
    # A sentence on how far its answers can be trusted, where they are not checked against the real scheduler.
    caveat: str
    # A sentence on the files that it reads.
    accepts: str
    # The file that holds its configuration, or "" where there is a set of them.
    main_file: str
    # A name for its example cluster.
    example_name: str
    editors: "Editors"

    def recognises(self, files: Sequence[InputFile]) -> bool:
        """By a quick look at their content. Pasted text has no name of its own."""

    def read(self, files: Sequence[InputFile]) -> Spec:
        """Raises InputError only for files that cannot be read. Broken ones give a spec with findings."""

    def notices(self, files: Sequence[InputFile], spec: Spec) -> list[str]:
        """What was left out when `files` were read as `spec`, where the user would not expect it."""

    def empty(self, version: str) -> Spec:
        """What someone starts from who has no files."""

    def example(self) -> Spec: ...

    def write(self, spec: Spec) -> dict[str, bytes]:
        """The native files by name, the main one first."""

    def key(self, address: Address) -> str:
        """The scheduler's full name for an authored value."""

    def vet(self, spec: Spec) -> None:
        """Raise InputError for a spec, written by hand, that could not be exported as it stands."""

    def prepare(self, spec: Spec, edit: Edit) -> Edit:
        """Put a user's edit into the form to store, or raise InputError for one that no file could hold."""

    def resolve(self, spec: Spec) -> Tree:
        """Its findings are the verdict on a start. It has the spec's live queues, as far as they could be created."""

    def plan(self, old: Spec, new: Spec) -> Plan:
        """How to take a scheduler that runs `old` to `new`. The way back is the plan from `new` to `old`."""
