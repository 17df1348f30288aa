"""Finds each queue's former self."""

from collections.abc import Sequence
from typing import NamedTuple

from queueconf.core.changes.impact.model import MoveKind
from queueconf.core.edits import AddQueue, CopyQueue, Edit, MoveQueue
from queueconf.core.edits.moves import QueueMoves
from queueconf.core.protocols.tree import Queue, Tree


class QueuePair(NamedTuple):
    old: Queue | None
    new: Queue | None

    @property
    def either(self) -> Queue:
        queue = self.new or self.old
        assert queue
        return queue

    @property
    def paths(self) -> tuple[str, str]:
        return self.old.path if self.old else "", self.new.path if self.new else ""


def identity_edits(edits: Sequence[Edit]) -> tuple[Edit, ...]:
    """The edits that bear on which queue is which. Until one moves, its path tells."""
    found = tuple(each for each in edits if isinstance(each, AddQueue | CopyQueue | MoveQueue))
    return found if any(isinstance(each, MoveQueue) for each in found) else ()


class QueuePairing:
    def __init__(self, old: Tree, new: Tree, edits: Sequence[Edit]) -> None:
        self.old, self.new = old, new
        self.paths = old.composition.spec.paths
        self.moves = QueueMoves(identity_edits(edits), self.paths)
        before, after = ({queue.path: queue for queue in tree.walk()} for tree in (old, new))
        former = {now: path for path in before if (now := self.moves.surviving_path(path)) in after}
        # One that was removed and added again is the same queue to the scheduler.
        taken = set(former.values())
        former |= {path: path for path in before if path in after and path not in former and path not in taken}
        self.pairs = [QueuePair(before.get(former.get(path, "")), queue) for path, queue in after.items()]
        taken = set(former.values())
        self.pairs += [QueuePair(queue, None) for path, queue in before.items() if path not in taken]
        self._of: dict[Queue, QueuePair] = {queue: pair for pair in self.pairs for queue in pair if queue}

    def is_listed(self, pair: QueuePair) -> bool:
        """As opposed to a queue that the scheduler makes, or a node that only follows from others."""
        tree = self.new if pair.new else self.old
        return not pair.either.dynamic and pair.either.path in tree.composition.spec.queues

    def siblings(self, pair: QueuePair) -> list[QueuePair]:
        """With the pair itself, and those of either side."""
        if parent := pair.either.parent:
            queues = [child for each in self.of(parent) if each for child in each.children]
        else:
            queues = [*self.old.roots, *self.new.roots]
        return list(dict.fromkeys(map(self.of, queues)))

    def has(self, queue: Queue) -> bool:
        return queue in self._of

    def of(self, queue: Queue) -> QueuePair:
        return self._of.get(queue) or self._of_newcomer(queue)

    def now_at(self, path: str) -> str:
        """Where the queue that had this path is, or would be. "" for one that is gone."""
        if queue := self.old.find(path):
            return self.of(queue).paths[1]
        parent, name = self.paths.split(path)
        return self.paths.join(above, name) if parent and (above := self.now_at(parent)) else ""

    def is_reparented(self, pair: QueuePair) -> bool:
        old, new = pair
        # A node that only follows from others is merely drawn elsewhere.
        if not (old and new) or not (new.dynamic or self.is_listed(pair)):
            return False
        if not (old.parent and new.parent):
            return old.parent is not new.parent
        return self.of(old.parent).new is not new.parent

    def move(self, pair: QueuePair) -> MoveKind | None:
        old, new = pair
        if not (old and new) or old.path == new.path:
            return None
        if self.is_reparented(pair):
            return MoveKind.MOVED
        return MoveKind.CARRIED if old.name == new.name else MoveKind.RENAMED

    def _of_newcomer(self, queue: Queue) -> QueuePair:
        """One that is only being tried out, under the same name on both sides."""
        assert queue.parent
        above, trees = self.of(queue.parent), (self.old, self.new)
        return QueuePair(
            *(
                each and tree.find(self.paths.join(each.path, queue.name))
                for each, tree in zip(above, trees, strict=True)
            )
        )
