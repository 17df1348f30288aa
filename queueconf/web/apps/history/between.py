"""The edits between any two revisions, as far as they tell which queue is which."""

from collections.abc import Iterator, Sequence

from queueconf.core.edits import AddQueue, CopyQueue, Edit, MoveQueue
from queueconf.web.apps.changes.lineage import edits_published_between
from queueconf.web.apps.clusters.models import Revision


def moves_between(old: Revision, new: Revision) -> list[Edit]:
    """Either may be the later one."""
    return (
        edits_published_between(old, new)
        if old.number <= new.number
        else list(reversed_moves(edits_published_between(new, old)))
    )


def reversed_moves(edits: Sequence[Edit]) -> Iterator[Edit]:
    """Only for `Moves`, not to be applied. What a path held before a queue arrived there counts as added."""
    for edit in reversed(edits):
        if isinstance(edit, MoveQueue):
            yield MoveQueue(queue=edit.to, to=edit.queue)
        if isinstance(edit, AddQueue | CopyQueue | MoveQueue):
            yield AddQueue(queue=edit.queue if isinstance(edit, AddQueue) else edit.to)
