"""Derives the edits between two specs, including their files and the moves of their queues.

Moving a queue, rather than removing it and adding another, lets its owners and its history follow it.
"""

from collections.abc import Mapping

from queueconf.core.changes.diff import edits_between
from queueconf.core.edits import AddQueue, Edit, MoveQueue, RemoveQueue, apply_edits
from queueconf.core.edits.files import file_edits
from queueconf.core.edits.moves import QueueMoves
from queueconf.core.spec.model import Spec


def content_edits(old: Spec, new: Spec) -> list[Edit]:
    """The edits that turn `old` into `new`, including its kept files. A moved queue is removed and added again."""
    return [*edits_between(old, new), *file_edits(old, new)]


def edits_with_moves(old: Spec, new: Spec, new_paths: Mapping[str, str]) -> list[Edit]:
    """The edits that turn `old` into `new`, with a move for each queue that `new_paths` sends elsewhere."""
    found = move_edits(old, new, new_paths)
    return found + content_edits(apply_edits(old, found), new)


def move_edits(old: Spec, new: Spec, new_paths: Mapping[str, str]) -> list[Edit]:
    """The edits that move each queue of `old` to the path that `new_paths` gives it in `new`. They set no values.

    A missing parent is added. A queue that is in the way is moved aside if it is still needed, and otherwise removed.
    """
    sources = {now: path for path, now in new_paths.items()}
    paths = old.paths
    needed = {above for now in sources for above in paths.upward(now) if not paths.is_fixed(above)}
    spec, moves = old, QueueMoves((), paths)
    found: list[Edit] = []

    def apply_edit(edit: Edit) -> None:
        nonlocal spec
        spec = edit.apply(spec)
        moves.add(edit)
        found.append(edit)

    def vacate(path: str) -> None:
        if any(moves.before(below) in new_paths for below in spec.subtree(path)):
            aside = f"{path}-moving"
            while aside in spec.queues or aside in new.queues:
                aside += "-"
            apply_edit(MoveQueue(queue=path, to=aside))
        else:
            apply_edit(RemoveQueue(queue=path))

    # Parents first, so a queue's new parent is in its final place by the time that it moves.
    for path in sorted(needed, key=lambda needed_path: (paths.depth(needed_path), needed_path)):
        if path in sources and moves.after(sources[path]) == path:
            continue
        if path in spec.queues:
            vacate(path)
        apply_edit(MoveQueue(queue=moves.after(sources[path]), to=path) if path in sources else AddQueue(queue=path))
    return found
