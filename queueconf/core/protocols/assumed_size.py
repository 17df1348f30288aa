"""Separates what is known about a queue from what only follows from an assumed cluster size.

If no nodes were given, a scheduler may resolve its tree with a size of its own. Such figures must not pass as facts.
"""

from typing import NamedTuple, Protocol

from queueconf.core.protocols.tree import Queue, Tree
from queueconf.core.resources.amounts import Resources
from queueconf.core.results.provenance import Assumption, Resolved


class KnownShare(NamedTuple):
    """A queue's guarantee on one partition. The fraction or the amounts are None if they rest on the assumed size."""

    fraction: float | None
    amounts: Resources | None


class Sizing(Protocol):
    """Filters out the figures that rest on an assumed size. If nodes were given, it filters out nothing."""

    def share(self, queue: Queue, partition: str) -> KnownShare:
        """Returns as much of the queue's guarantee as does not depend on the assumed size."""

    def value(self, queue: Queue, name: str, resolved: Resolved) -> Resolved | None:
        """Returns what is known of `resolved`, or None if it only follows from the assumed size."""


def size_assumptions(tree: Tree) -> frozenset[Assumption]:
    """Returns the tree's assumptions about the cluster's size, which are none if nodes were given."""
    return frozenset(assumption for assumption in tree.assumptions if assumption.subject == "nodes")
