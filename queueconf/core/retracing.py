"""Edits between two specs that move queues instead of replacing them, so that each is still known for itself."""

from collections.abc import Mapping

from queueconf.core.diff import edits_between
from queueconf.core.edits import AddQueue, Edit, MoveQueue, RemoveQueue, apply_edits
from queueconf.core.edits.files import file_edits
from queueconf.core.edits.moves import Moves
from queueconf.core.spec import Spec


def content_edits(old: Spec, new: Spec) -> list[Edit]:
    """Also of the files."""
    return [*edits_between(old, new), *file_edits(old, new)]


def edits_with_moves(old: Spec, new: Spec, went: Mapping[str, str]) -> list[Edit]:
    """As `content_edits`. `went` gives the path in `new` of each queue of `old` that is still there."""
    found = moving_edits(old, new, went)
    return found + content_edits(apply_edits(old, found), new)


def moving_edits(old: Spec, new: Spec, went: Mapping[str, str]) -> list[Edit]:
    """Those that put each such queue in its place."""
    sources = {now: path for path, now in went.items()}
    paths = old.paths
    needed = {each for now in sources for each in paths.upward(now) if not paths.is_fixed(each)}
    spec, moves = old, Moves((), paths)
    found: list[Edit] = []

    def do(edit: Edit) -> None:
        nonlocal spec
        spec = edit.apply(spec)
        moves.add(edit)
        found.append(edit)

    def clear(path: str) -> None:
        if any(moves.before(each) in went for each in spec.subtree(path)):
            aside = f"{path}-moving"
            while aside in spec.queues or aside in new.queues:
                aside += "-"
            do(MoveQueue(queue=path, to=aside))
        else:
            do(RemoveQueue(queue=path))

    # Parents first, so a queue's new parent is in its final place by the time that it moves.
    for path in sorted(needed, key=lambda each: (paths.depth(each), each)):
        if path in sources and moves.after(sources[path]) == path:
            continue
        if path in spec.queues:
            clear(path)
        do(MoveQueue(queue=moves.after(sources[path]), to=path) if path in sources else AddQueue(queue=path))
    return found
