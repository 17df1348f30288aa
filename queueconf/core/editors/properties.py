"""One property across many queues."""

from collections.abc import Sequence
from typing import Protocol

from queueconf.core.provenance import Resolved
from queueconf.core.scheduler import Field, Queue, Tree


class PropertiesEditor(Protocol):
    @property
    def usual(self) -> Sequence[str]:
        """What a table shows until others are chosen."""

    def offered(self, tree: Tree) -> Sequence[Field]:
        """Every property that some queue could have, group by group."""

    def value(self, queue: Queue, name: str) -> Resolved | None:
        """None unless the name is among the queue's fields."""

    def why_unread(self, queue: Queue, name: str) -> str:
        """Why the key would do nothing on this queue. Empty where it counts, and for a key that is no property."""

    def amount(self, value: object) -> tuple[float, ...] | None:
        """What to sort by, for a value of one of the scheduler's own types that has a size."""

    def fits_preset(self, name: str) -> bool: ...
