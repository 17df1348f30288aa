"""Collects the guaranteed shares for the chart, before and after, in every part of the tree where one changes."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from queueconf.core.changes.impact.model import ShareChange
from queueconf.core.changes.impact.pairing import QueuePair, QueuePairing
from queueconf.core.protocols.assumed_size import Sizing
from queueconf.core.protocols.tree import Queue


def moved_shares(
    pairing: QueuePairing, affected: Collection[QueuePair], sizing: Sizing | None
) -> dict[str, Mapping[str, tuple[ShareChange, ...]]]:
    """Returns the value of `Impact.shares`."""
    found: dict[str, dict[str, tuple[ShareChange, ...]]] = {}
    labels = list(dict.fromkeys([*pairing.new.partitions, *pairing.old.partitions]))
    if sizing:
        # Without nodes, an absolute amount is no known fraction of the cluster, so its partition cannot be drawn.
        queues = [queue for pair in affected for queue in pair if queue]
        labels = [label for label in labels if all(sizing.share(queue, label).fraction is not None for queue in queues)]
    for pair in affected:
        for label in labels:
            if _share_change(pairing, pair, label, pair).has_moved:
                for queue in filter(None, pair):
                    _add_ancestors(found.setdefault(label, {}), pairing, queue, label)
    return {label: found[label] for label in labels if label in found}


def _add_ancestors(found: dict[str, tuple[ShareChange, ...]], pairing: QueuePairing, queue: Queue, label: str) -> None:
    """Adds the shares of the queue's siblings, and of each ancestor's siblings, under their parent's path."""
    while queue.parent:
        parents, queue = pairing.pair_of(queue.parent), queue.parent
        if parents.either.path in found:
            return
        present = [child for side in reversed(parents) if side for child in side.children]
        here = set(present)
        children = tuple(
            # A queue that moves to another parent has a share on one side only, under each of the two.
            _share_change(pairing, pair, label, QueuePair(*(side if side in here else None for side in pair)))
            for pair in dict.fromkeys(map(pairing.pair_of, present))
        )
        found[parents.either.path] = (
            *_own_share_as_leaf(_share_change(pairing, parents, label, parents), children),
            *children,
        )
    roots = dict.fromkeys(map(pairing.pair_of, (*pairing.new.roots, *pairing.old.roots)))
    found[""] = tuple(_share_change(pairing, pair, label, pair) for pair in roots)


def _own_share_as_leaf(parent: ShareChange, children: Sequence[ShareChange]) -> Iterator[ShareChange]:
    """Yields the share that a queue has to itself on the side where it is a leaf, if it is a parent on the other."""
    if parent.before and not any(child.before for child in children):
        yield parent._replace(leaf_side="before")
    if parent.after and not any(child.after for child in children):
        yield parent._replace(leaf_side="after")


def _share_change(pairing: QueuePairing, pair: QueuePair, label: str, counted: QueuePair) -> ShareChange:
    """Returns a queue's shares. Only the sides in `counted` count, and the other gets 0."""
    sides = zip(counted, (pairing.old, pairing.new), strict=True)
    before, after = (queue.share(label).fraction if queue and label in tree.partitions else 0 for queue, tree in sides)
    queue = counted.new or counted.old or pair.either
    return ShareChange(queue.path, queue.name, before, after)
