"""Splits and joins queue paths, in each of the styles that a scheduler can declare.

The path "" stands for the parent of the top-level queues.
"""

from collections.abc import Iterator
from typing import NamedTuple


class PathStyle(NamedTuple):
    """How a scheduler puts the names of its queues together."""

    separator: str
    # For messages: "dot" or "slash".
    separator_name: str
    # Whether there is always one queue at the top, such as root, which a spec need not list.
    has_fixed_root: bool = False
    # Whether a full key is a path and a property run together, as in Hadoop's root.a.capacity. A parent's key that
    # starts with a child's name, such as a.capacity, then moves to that child when it is added.
    has_flat_keys: bool = False

    def split(self, path: str) -> tuple[str, str]:
        """Returns the parent's path and the queue's own name."""
        parent, _, name = path.rpartition(self.separator)
        return parent, name

    def parent(self, path: str) -> str:
        return self.split(path)[0]

    def name(self, path: str) -> str:
        return self.split(path)[1]

    def join(self, parent: str, name: str) -> str:
        return f"{parent}{self.separator}{name}" if parent else name

    def depth(self, path: str) -> int:
        """Returns the number of names in the path."""
        return path.count(self.separator) + 1 if path else 0

    def upward(self, path: str) -> Iterator[str]:
        """Yields the path itself, then each ancestor's."""
        while path:
            yield path
            path = self.parent(path)

    def is_fixed(self, path: str) -> bool:
        """Tells whether the path exists without being listed, and so is never added, moved or removed."""
        return not path or (self.has_fixed_root and self.separator not in path)

    def is_within(self, path: str, top: str) -> bool:
        """Tells whether the path is `top` or below it."""
        return path == top or path.startswith(top + self.separator)

    def rebased(self, path: str, old: str, new: str) -> str:
        """Returns where a path is after the subtree at `old` has moved to `new`."""
        return new + path.removeprefix(old) if self.is_within(path, old) else path


# root.a.b, in a file of flat keys.
DOTTED_KEYS = PathStyle(".", "dot", has_fixed_root=True, has_flat_keys=True)
# root.a.b, in a nested file, where a key with dots in it belongs to its own queue.
DOTTED_TREE = PathStyle(".", "dot", has_fixed_root=True)
# a/b, with any number of queues at the top.
SLASHED = PathStyle("/", "slash")
# The style of a spec that gives only its separator.
BY_SEPARATOR = {".": DOTTED_KEYS, "/": SLASHED}
