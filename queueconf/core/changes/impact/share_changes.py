"""Guaranteed shares before and after, wherever in the tree they move."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence

from queueconf.core.changes.impact.model import ShareChange
from queueconf.core.changes.impact.pairing import QueuePair, QueuePairing
from queueconf.core.protocols.assumed_size import Sizing
from queueconf.core.protocols.tree import Queue


def has_moved(share: ShareChange) -> bool:
    return not math.isclose(share.before, share.after, rel_tol=1e-5)


def moved_shares(
    pairing: QueuePairing, affected: Collection[QueuePair], sizing: Sizing | None
) -> dict[str, Mapping[str, tuple[ShareChange, ...]]]:
    found: dict[str, dict[str, tuple[ShareChange, ...]]] = {}
    labels = list(dict.fromkeys([*pairing.new.partitions, *pairing.old.partitions]))
    if sizing:
        # Without nodes, an amount is no known part of the cluster.
        queues = [queue for pair in affected for queue in pair if queue]
        labels = [each for each in labels if all(sizing.share(queue, each).fraction is not None for queue in queues)]
    for pair in affected:
        for label in labels:
            if has_moved(_slice(pairing, pair, label, pair)):
                for queue in filter(None, pair):
                    _add_ancestors(found.setdefault(label, {}), pairing, queue, label)
    return {label: found[label] for label in labels if label in found}


def _add_ancestors(found: dict[str, tuple[ShareChange, ...]], pairing: QueuePairing, queue: Queue, label: str) -> None:
    while queue.parent:
        parents, queue = pairing.of(queue.parent), queue.parent
        if parents.either.path in found:
            return
        present = [child for each in reversed(parents) if each for child in each.children]
        here = set(present)
        children = tuple(
            # A queue that moves to another parent has a share on one side only, under each of the two.
            _slice(pairing, pair, label, QueuePair(*(each if each in here else None for each in pair)))
            for pair in dict.fromkeys(map(pairing.of, present))
        )
        found[parents.either.path] = (*_undivided(_slice(pairing, parents, label, parents), children), *children)
    roots = dict.fromkeys(map(pairing.of, (*pairing.new.roots, *pairing.old.roots)))
    found[""] = tuple(_slice(pairing, pair, label, pair) for pair in roots)


def _undivided(parent: ShareChange, children: Sequence[ShareChange]) -> Iterator[ShareChange]:
    """A leaf that becomes a parent, or the reverse, has its share to itself on one side."""
    if parent.before and not any(each.before for each in children):
        yield parent._replace(leaf_side="before")
    if parent.after and not any(each.after for each in children):
        yield parent._replace(leaf_side="after")


def _slice(pairing: QueuePairing, pair: QueuePair, label: str, counted: QueuePair) -> ShareChange:
    sides = zip(counted, (pairing.old, pairing.new), strict=True)
    before, after = (queue.share(label).fraction if queue and label in tree.partitions else 0 for queue, tree in sides)
    queue = counted.new or counted.old or pair.either
    return ShareChange(queue.path, queue.name, before, after)
