"""Finds the edits that lead from one revision to another, from the changes that were published in between."""

from collections.abc import Iterator, Sequence

from queueconf.core.edits import AddQueue, CopyQueue, Edit, MoveQueue, edits_from_json
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.clusters.models import Revision


def edits_published_between(older: Revision, newer: Revision) -> list[Edit]:
    """Returns the edits that turn `older` into `newer`. Each published change builds on the revision before it."""
    changes = Change.objects.filter(
        cluster=newer.cluster_id, revision__number__gt=older.number, revision__number__lte=newer.number
    )
    stored = changes.order_by("revision__number").values_list("edits_json", flat=True)
    return [edit for text in stored for edit in edits_from_json(text)]


def moves_between(old: Revision, new: Revision) -> list[Edit]:
    """Returns edits that tell which queue of `old` became which queue of `new`. Either may be the later revision."""
    if old.number <= new.number:
        return edits_published_between(old, new)
    return list(reversed_moves(edits_published_between(new, old)))


def reversed_moves(edits: Sequence[Edit]) -> Iterator[Edit]:
    """Reverses the edits as far as `QueueMoves` reads them. The result is not fit to be applied.

    Going back, a queue that was at a path before another arrived there counts as added.
    """
    for edit in reversed(edits):
        if isinstance(edit, MoveQueue):
            yield MoveQueue(queue=edit.to, to=edit.queue)
        if isinstance(edit, AddQueue | CopyQueue | MoveQueue):
            yield AddQueue(queue=edit.queue if isinstance(edit, AddQueue) else edit.to)
