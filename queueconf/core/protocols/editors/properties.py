"""One property across many queues."""

from collections.abc import Sequence
from typing import Protocol

from queueconf.core.protocols.editors.comparer import TreeComparer
from queueconf.core.protocols.tree import Field, Queue, Tree
from queueconf.core.results.provenance import Resolved


class PropertiesEditor(Protocol):
    @property
    def default_columns(self) -> Sequence[str]:
        """What a table shows until others are chosen."""

    def all_fields(self, tree: Tree) -> Sequence[Field]:
        """Every property that some queue could have, group by group."""

    def value(self, queue: Queue, name: str) -> Resolved | None:
        """None unless the name is among the queue's fields."""

    def why_unread(self, queue: Queue, name: str) -> str:
        """Why the key would do nothing on this queue. Empty where it counts, and for a key that is no property."""

    def amount(self, value: object) -> tuple[float, ...] | None:
        """What to sort by, for a value of one of the scheduler's own types that has a size."""

    def fits_preset(self, name: str) -> bool: ...

    def tree_comparer(self, old: Tree, new: Tree) -> TreeComparer:
        """It keeps what it has worked out, and with that both trees."""
