"""What is known of a queue when no nodes were given, and the engine works with a cluster size of its own."""

from typing import NamedTuple, Protocol

from queueconf.core.provenance import Resolved
from queueconf.core.resources import Resources
from queueconf.core.scheduler import Queue, Tree

# The note of a value that could only be put in words.
UNSIZED = "no nodes were given to tell how much that is"


class KnownShare(NamedTuple):
    """A queue's guarantee on one partition. A form that depends on the assumed size is None."""

    fraction: float | None
    amounts: Resources | None


class Sizing(Protocol):
    """With nodes, both give all that the tree has."""

    def share(self, queue: Queue, partition: str) -> KnownShare: ...

    def value(self, queue: Queue, name: str, resolved: Resolved) -> Resolved | None:
        """None for a figure that only follows from the assumed size."""


def size_is_assumed(tree: Tree) -> bool:
    return any(each.subject == "nodes" for each in tree.assumptions)
