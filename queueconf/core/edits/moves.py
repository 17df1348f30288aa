"""Which queue is which, before and after a list of edits."""

from collections.abc import Iterable

from queueconf.core.edits.tree import AddQueue, CopyQueue, MoveQueue
from queueconf.core.spec.model import Spec
from queueconf.core.spec.paths import PathStyle


class QueueMoves:
    def __init__(self, edits: Iterable[object], paths: PathStyle) -> None:
        self._paths = paths
        self._edits: list[AddQueue | CopyQueue | MoveQueue] = []
        for edit in edits:
            self.add(edit)

    def add(self, edit: object) -> None:
        if isinstance(edit, AddQueue | CopyQueue | MoveQueue):
            self._edits.append(edit)

    def before(self, path: str) -> str:
        """Where the queue was before it was moved or renamed. "" for one that was added."""
        for edit in reversed(self._edits):
            if isinstance(edit, MoveQueue):
                path = self._paths.rebased(path, edit.to, edit.queue)
            elif self._paths.is_within(path, edit.to if isinstance(edit, CopyQueue) else edit.queue):
                return ""
        return path

    def after(self, path: str) -> str:
        """Where the queue that was at this path has been moved."""
        for edit in self._edits:
            path = self._paths.rebased(path, edit.queue, edit.to) if isinstance(edit, MoveQueue) else path
        return path

    def surviving_path(self, path: str) -> str:
        """As `after`, but "" where the queue there is another one, which took the place of this one."""
        now = self.after(path)
        return now if self.before(now) == path else ""

    def surviving_paths(self, old: Spec, new: Spec) -> dict[str, str]:
        """The path in `new` of each queue of `old` that is still there."""
        return {path: now for path in old.queues if (now := self.surviving_path(path)) in new.queues}
