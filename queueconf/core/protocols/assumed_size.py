"""What is known of a queue when no nodes were given, and the engine works with a cluster size of its own."""

from typing import NamedTuple, Protocol

from queueconf.core.protocols.tree import Queue, Tree
from queueconf.core.resources.amounts import Resources
from queueconf.core.results.provenance import Assumption, Resolved


class KnownShare(NamedTuple):
    """A queue's guarantee on one partition. A form that depends on the assumed size is None."""

    fraction: float | None
    amounts: Resources | None


class Sizing(Protocol):
    """With nodes, both give all that the tree has."""

    def share(self, queue: Queue, partition: str) -> KnownShare: ...

    def value(self, queue: Queue, name: str, resolved: Resolved) -> Resolved | None:
        """None for a figure that only follows from the assumed size."""


def size_assumptions(tree: Tree) -> frozenset[Assumption]:
    return frozenset(each for each in tree.assumptions if each.subject == "nodes")
