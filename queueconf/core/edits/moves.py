"""Follows queues through a list of edits, so that a moved or renamed queue is recognised as the same queue."""

from collections.abc import Iterable

from queueconf.core.edits.tree import AddQueue, CopyQueue, MoveQueue
from queueconf.core.spec.model import Spec
from queueconf.core.spec.paths import PathStyle


class QueueMoves:
    """Translates queue paths from before a list of edits to after it, and back."""

    def __init__(self, edits: Iterable[object], paths: PathStyle) -> None:
        self._paths = paths
        self._edits = [edit for edit in edits if isinstance(edit, AddQueue | CopyQueue | MoveQueue)]

    def add(self, edit: object) -> None:
        if isinstance(edit, AddQueue | CopyQueue | MoveQueue):
            self._edits.append(edit)

    def before(self, path: str) -> str:
        """Returns the path that a queue had before the edits, or "" if they added it."""
        for edit in reversed(self._edits):
            if isinstance(edit, MoveQueue):
                path = self._paths.rebased(path, edit.to, edit.queue)
            elif self._paths.is_within(path, edit.to if isinstance(edit, CopyQueue) else edit.queue):
                return ""
        return path

    def after(self, path: str) -> str:
        for edit in self._edits:
            if isinstance(edit, MoveQueue):
                path = self._paths.rebased(path, edit.queue, edit.to)
        return path

    def surviving_path(self, path: str) -> str:
        """Like `after`, but returns "" if another queue has since taken that path."""
        now = self.after(path)
        return now if self.before(now) == path else ""

    def surviving_paths(self, old: Spec, new: Spec) -> dict[str, str]:
        """Maps the path of each queue of `old` that still exists to its path in `new`."""
        return {path: now for path in old.queues if (now := self.surviving_path(path)) in new.queues}
