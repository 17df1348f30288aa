"""Pairs each queue of the old tree with the same queue in the new tree, following moves and renames."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from queueconf.core.changes.impact.model import MoveKind
from queueconf.core.edits import AddQueue, CopyQueue, Edit, MoveQueue
from queueconf.core.edits.moves import QueueMoves
from queueconf.core.protocols.tree import Queue, Tree


class QueuePair(NamedTuple):
    """One queue in the old tree and in the new. It is None in a tree that lacks it."""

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
    """Returns the edits that decide which queue is which. If none is a move, paths alone decide, and it returns ()."""
    found = tuple(edit for edit in edits if isinstance(edit, AddQueue | CopyQueue | MoveQueue))
    return found if any(isinstance(edit, MoveQueue) for edit in found) else ()


class QueuePairing:
    """`pairs` leaves out the queues below one that `is_unchanged`, unless a queue moves.

    It has that queue itself, whose rank among its siblings may differ.
    """

    def __init__(self, old: Tree, new: Tree, edits: Sequence[Edit], is_unchanged: Callable[[str], bool]) -> None:
        self.old, self.new = old, new
        self.paths = old.composition.spec.paths
        self.moves = QueueMoves(identity_edits(edits), self.paths)
        self.is_unchanged = is_unchanged if not identity_edits(edits) else lambda path: False
        self._unchanged_parents: set[str] = set()
        before, after = ({queue.path: queue for queue in self._walk(tree)} for tree in (old, new))
        former = {now: path for path in before if (now := self.moves.surviving_path(path)) in after}
        # A queue that was removed and added again is the same queue to the scheduler.
        taken = set(former.values())
        former |= {path: path for path in before if path in after and path not in former and path not in taken}
        self.pairs = [QueuePair(before.get(former.get(path, "")), queue) for path, queue in after.items()]
        taken = set(former.values())
        self.pairs += [QueuePair(queue, None) for path, queue in before.items() if path not in taken]
        self._pair_by_queue: dict[Queue, QueuePair] = {queue: pair for pair in self.pairs for queue in pair if queue}

    def _walk(self, tree: Tree) -> Iterator[Queue]:
        waiting = list(reversed(tree.roots))
        while waiting:
            yield (queue := waiting.pop())
            if not self.is_unchanged(queue.path):
                waiting += reversed(queue.children)
            elif queue.has_children:
                self._unchanged_parents.add(queue.path)

    def without_unchanged(self, paths: Iterable[str]) -> set[str]:
        """Drops the paths that `pairs` has left out."""
        prefixes = tuple(parent + self.paths.separator for parent in self._unchanged_parents)
        return {path for path in paths if not path.startswith(prefixes)}

    def is_listed(self, pair: QueuePair) -> bool:
        """Whether the spec lists the queue. It does not list a dynamic queue, or a node that is derived from others."""
        tree = self.new if pair.new else self.old
        return not pair.either.dynamic and pair.either.path in tree.composition.spec.queues

    def siblings(self, pair: QueuePair) -> list[QueuePair]:
        """Returns the pair itself and its siblings on either side."""
        if parent := pair.either.parent:
            queues = [child for side in self.pair_of(parent) if side for child in side.children]
        else:
            queues = [*self.old.roots, *self.new.roots]
        return list(dict.fromkeys(map(self.pair_of, queues)))

    def has(self, queue: Queue) -> bool:
        """Whether the queue is a lasting part of either tree, and not one that was temporarily created."""
        return queue in self._pair_by_queue or not queue.dynamic

    def pair_of(self, queue: Queue) -> QueuePair:
        return self._pair_by_queue.get(queue) or self._pair_by_name(queue)

    def new_path_of(self, path: str) -> str:
        """Returns where the queue that had this path is now, or would be if it were created, or "" if it is gone."""
        if queue := self.old.find(path):
            return self.pair_of(queue).paths[1]
        parent, name = self.paths.split(path)
        new_parent = parent and self.new_path_of(parent)
        return self.paths.join(new_parent, name) if new_parent else ""

    def is_reparented(self, pair: QueuePair) -> bool:
        old, new = pair
        # A derived node, such as a Grid Engine queue instance, does not move: it is merely drawn elsewhere.
        if not (old and new) or not (new.dynamic or self.is_listed(pair)):
            return False
        if not (old.parent and new.parent):
            return old.parent is not new.parent
        return self.pair_of(old.parent).new is not new.parent

    def move(self, pair: QueuePair) -> MoveKind | None:
        old, new = pair
        if not (old and new) or old.path == new.path:
            return None
        if self.is_reparented(pair):
            return MoveKind.MOVED
        return MoveKind.CARRIED if old.name == new.name else MoveKind.RENAMED

    def _pair_by_name(self, queue: Queue) -> QueuePair:
        """Pairs a queue that is not in `pairs`: an unchanged one, or a dynamic one that was temporarily created."""
        assert queue.parent
        old, new = self.pair_of(queue.parent)
        return QueuePair(
            self.old.find(self.paths.join(old.path, queue.name)) if old else None,
            self.new.find(self.paths.join(new.path, queue.name)) if new else None,
        )
