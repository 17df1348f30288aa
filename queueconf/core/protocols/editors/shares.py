"""Defines the editor that divides a parent's capacity among its children, and converts between ways of writing it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from queueconf.core.edits import Edit, SetValue
from queueconf.core.protocols.tree import Queue
from queueconf.core.results.findings import Finding
from queueconf.core.spec.model import Address


class ShareField(NamedTuple):
    """An input for one queue's capacity or maximum."""

    address: Address
    # The queue's own text as it is written, and the value that applies if that is empty.
    text: str
    otherwise: str
    # Where the value comes from, unless it is simply written there: "the preset bi", "an expression".
    origin: str = ""


class SiblingShares(NamedTuple):
    """One child's row on the page that divides its parent."""

    path: str
    capacity: ShareField
    maximum: ShareField
    may_use_partition: bool


@dataclass(frozen=True)
class ShareBalance:
    """The sum of the capacities of a parent's children, in words."""

    total: str
    # What the total is measured against, such as the parent's own amounts.
    room: str
    # How far the total is below that, or above it.
    remainder: str = ""
    excess: str = ""
    # False if the total does not matter, as with weights.
    has_target: bool = True
    notes: Sequence[str] = ()
    # The children whose share depends on a capacity that cannot be read.
    unknown: Collection[str] = ()


class ShareRewrite(NamedTuple):
    slot: ShareField
    text: str


@dataclass
class Conversion:
    """The result of rewriting a subtree's capacities in another style, such as weights for percentages."""

    rewrites: list[ShareRewrite] = field(default_factory=list)
    # Why it cannot be done. There are no rewrites then.
    obstacles: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # What would clear an obstacle: starting at the root, or giving the cluster's size.
    needs_root: bool = False
    needs_nodes: bool = False

    @property
    def edits(self) -> list[Edit]:
        return [SetValue(at=share_field.address, value=text) for share_field, text in self.rewrites]


class ConversionSideEffect(NamedTuple):
    """A resolved value that a conversion changes, as by rounding."""

    queue: str
    name: str
    before: str
    after: str
    difference: str
    # As a fraction of the value before, and None where that was 0.
    size: float | None


class SharesEditor(Protocol):
    """Serves the pages that divide a parent and that convert a subtree."""

    @property
    def styles(self) -> Mapping[str, str]:
        """Lists the ways to write a capacity. Each has a name for URLs, and a plural for sentences."""

    def partitions(self, parent: Queue) -> Sequence[str]:
        """Returns the partitions that its children have or could have a share of, the default one first."""

    def siblings(self, parent: Queue, partition: str) -> Sequence[SiblingShares]:
        """Returns a row for each static child."""

    def prerequisites(self, parent: Queue, partition: str) -> Sequence[SetValue]:
        """Returns the edits that must be saved with its children's shares for those to take effect."""

    def balance(self, parent: Queue, partition: str) -> ShareBalance:
        """Adds up the capacities of its children."""

    def fill(self, parent: Queue, partition: str, locked: Collection[str], *, equally: bool) -> dict[str, str]:
        """Returns, by path, the new capacities that make the sum exact. Raises InputError if none can."""

    def errors(self, parent: Queue, changed: Collection[str]) -> Sequence[Finding]:
        """Returns the errors about capacities, from the root to its children, and all the way below `changed`.

        It includes the warnings that would be errors, but for something that was not supplied.
        """

    def convert(self, top: Queue, style: str) -> Conversion:
        """Writes every capacity below `top` in one style, keeping what each queue gets as far as the style can."""

    def side_effects(self, before: Queue, after: Queue) -> Sequence[ConversionSideEffect]:
        """Returns the changes to a subtree's resources and derived limits, the largest first."""
