"""Dividing a parent among its children."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from queueconf.core.edits import Edit, SetValue
from queueconf.core.protocols.tree import Queue
from queueconf.core.results.findings import Finding
from queueconf.core.spec.model import Address


class ShareField(NamedTuple):
    """Where one figure of a queue is typed."""

    address: Address
    # The queue's own text as written, and what counts if it has none.
    text: str
    otherwise: str
    # Where the value comes from, unless it is simply written there: "the preset bi", "an expression".
    origin: str = ""


class SiblingShares(NamedTuple):
    path: str
    capacity: ShareField
    maximum: ShareField
    may_use_partition: bool


@dataclass(frozen=True)
class ShareBalance:
    """What a parent's children ask for together, in words."""

    total: str
    # What the total is measured against.
    room: str
    remainder: str = ""
    excess: str = ""
    # False where any total divides the whole parent.
    has_target: bool = True
    notes: Sequence[str] = ()
    # The children whose share depends on a capacity that cannot be read.
    unknown: Collection[str] = ()


class ShareRewrite(NamedTuple):
    slot: ShareField
    text: str


@dataclass
class Conversion:
    rewrites: list[ShareRewrite] = field(default_factory=list)
    # Why it cannot be done. There are no rewrites then.
    obstacles: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # What would clear an obstacle: starting at the root, or giving the cluster's size.
    needs_root: bool = False
    needs_nodes: bool = False

    @property
    def edits(self) -> list[Edit]:
        return [SetValue(at=slot.address, value=text) for slot, text in self.rewrites]


class ConversionDrift(NamedTuple):
    """A resolved value that a conversion moves."""

    queue: str
    name: str
    before: str
    after: str
    difference: str
    # As a fraction of the value before, and None where that was 0.
    size: float | None


class SharesEditor(Protocol):
    @property
    def styles(self) -> Mapping[str, str]:
        """The ways to write a capacity: a name for addresses, and a plural for sentences."""

    def partitions(self, parent: Queue) -> Sequence[str]:
        """Those that its children have or could have a share of, the default one first."""

    def siblings(self, parent: Queue, partition: str) -> Sequence[SiblingShares]:
        """The static children."""

    def prerequisites(self, parent: Queue, partition: str) -> Sequence[SetValue]:
        """What must be saved along with its children's shares, for those to count."""

    def balance(self, parent: Queue, partition: str) -> ShareBalance: ...

    def fill(self, parent: Queue, partition: str, locked: Collection[str], *, equally: bool) -> dict[str, str]:
        """By path, the capacities that must change for an exact sum. Raises InputError where none can."""

    def errors(self, parent: Queue, changed: Collection[str]) -> Sequence[Finding]:
        """Those about capacities, from the root down to its children, and all the way below the changed ones.

        Among them are the warnings that would be errors, but for something that was not supplied.
        """

    def convert(self, top: Queue, style: str) -> Conversion:
        """Writes every capacity below `top` in one style, keeping what each queue gets as far as the style can."""

    def drift(self, before: Queue, after: Queue) -> Sequence[ConversionDrift]:
        """In the resources and derived limits of a subtree, the largest first."""
