"""How a scheduler's paths are put together. "" is the parent of the queues at the top."""

from collections.abc import Iterator
from typing import NamedTuple


class PathStyle(NamedTuple):
    separator: str
    separator_name: str
    # Where a full key is a path and a name run together, as in root.a.capacity, the root is fixed and may go
    # unlisted, and a parent can hold stray keys that name a child which it does not have.
    has_flat_keys: bool

    def split(self, path: str) -> tuple[str, str]:
        parent, _, name = path.rpartition(self.separator)
        return parent, name

    def parent(self, path: str) -> str:
        return self.split(path)[0]

    def name(self, path: str) -> str:
        return self.split(path)[1]

    def join(self, parent: str, name: str) -> str:
        return f"{parent}{self.separator}{name}" if parent else name

    def depth(self, path: str) -> int:
        return path.count(self.separator) + bool(path)

    def upward(self, path: str) -> Iterator[str]:
        """The path itself, then each ancestor's."""
        while path:
            yield path
            path = self.parent(path)

    def is_fixed(self, path: str) -> bool:
        """Whether it is there without being listed, and so is never added, moved or removed."""
        return not path or (self.has_flat_keys and self.separator not in path)

    def is_within(self, path: str, top: str) -> bool:
        return path == top or path.startswith(top + self.separator)

    def rebased(self, path: str, old: str, new: str) -> str:
        """Where a path is after the subtree at `old` has moved to `new`."""
        return new + path.removeprefix(old) if self.is_within(path, old) else path


DOTTED_KEYS = PathStyle(".", "dot", has_flat_keys=True)
SLASHED = PathStyle("/", "slash", has_flat_keys=False)
BY_SEPARATOR = {each.separator: each for each in (DOTTED_KEYS, SLASHED)}
