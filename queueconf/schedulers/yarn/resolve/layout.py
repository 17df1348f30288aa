"""Indexes the static queues from the `queues` keys alone, so that finding one does not build all the others."""

from collections.abc import Iterable, Mapping
from functools import cached_property

from queueconf.schedulers.yarn import keys


class Layout:
    """Which static queues exist, and in what order. `lists` has the expanded value of each `queues` key."""

    def __init__(self, lists: Mapping[str, str]) -> None:
        self.lists = lists
        # Each queue's parent, in the order of a walk. Root's is "".
        self.parents: dict[str, str] = {}
        # Only for the queues that list children.
        self.child_names: dict[str, list[str]] = {}
        waiting = [(keys.ROOT, "")]
        while waiting:
            path, parent = waiting.pop()
            is_new = path not in self.parents
            self.parents[path] = parent
            if is_new and (listed := lists.get(f"{keys.PREFIX}{path}.queues")) and (names := keys.child_names(listed)):
                self.child_names[path] = names
                waiting += [(f"{path}.{name}", path) for name in reversed(names)]

    def nearest(self, path: str) -> str:
        """Returns this path if it is a static queue's, or else the nearest such path above it, or ""."""
        while path and path not in self.parents:
            path = path.rpartition(".")[0]
        return path

    def owner(self, key: str) -> str:
        """Returns the path of the deepest static queue that a key starts with, or "" if there is none."""
        return self.nearest(key[len(keys.PREFIX) :].rpartition(".")[0]) if key.startswith(keys.PREFIX) else ""

    def in_order(self, paths: Iterable[str]) -> list[str]:
        """Returns the static ones among the paths, in the order of a walk."""
        return sorted((path for path in paths if path in self.parents), key=self._positions.__getitem__)

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {path: position for position, path in enumerate(self.parents)}

    @cached_property
    def paths_by_name(self) -> dict[str, tuple[str, ...]]:
        paths: dict[str, list[str]] = {}
        for path, parent in self.parents.items():
            paths.setdefault(path[len(parent) + 1 :] if parent else path, []).append(path)
        return {name: tuple(found) for name, found in paths.items()}

    @cached_property
    def has_confusing_names(self) -> bool:
        """Whether a queue's name can make its keys look like those of another queue."""
        return any("." in name or not name or keys.LABELS in name for name in self.paths_by_name)
