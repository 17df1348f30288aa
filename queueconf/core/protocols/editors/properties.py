"""Defines the editor that deals with one property across many queues, for tables, presets and comparisons."""

from collections.abc import Sequence
from typing import Protocol

from queueconf.core.protocols.editors.comparer import TreeComparer
from queueconf.core.protocols.tree import Field, Queue, Tree
from queueconf.core.results.provenance import Resolved


class PropertiesEditor(Protocol):
    """Knows which properties queues can have, and on which queues each has an effect."""

    @property
    def default_columns(self) -> Sequence[str]:
        """Names the properties that the table shows until others are chosen."""

    def all_fields(self, tree: Tree) -> Sequence[Field]:
        """Describes every property that some queue could have, group by group."""

    def value(self, queue: Queue, name: str) -> Resolved | None:
        """Returns None unless the name is among the queue's fields."""

    def why_unread(self, queue: Queue, name: str) -> str:
        """Says why the key would do nothing on this queue. Returns "" if it has an effect, or is no property."""

    def amount(self, value: object) -> tuple[float, ...] | None:
        """Returns a sort key for a value of one of the scheduler's own types, or None if it has no size."""

    def fits_preset(self, name: str) -> bool:
        """Tells whether a preset can hold the key."""

    def tree_comparer(self, old: Tree, new: Tree) -> TreeComparer:
        """Returns a comparer, which caches its results and so keeps both trees in memory."""
