"""Indexes the static queues from the `queues` keys alone, so that finding one does not build all the others."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

from queueconf.core.text.inputs import MAX_DEPTH, MAX_PATH_LENGTH, MAX_QUEUES, InputError
from queueconf.schedulers.yarn import keys

# What may follow a queue's path in one of its own keys, and come before a further dot.
PARTS_OF_KEYS = {
    "",
    "*",
    "user-settings",
    "ordering-policy",
    "intra-queue-preemption",
    "multi-node-sorting",
    keys.LABELS,
    keys.V1_TEMPLATE,
    keys.V1.removesuffix("."),
    keys.V2.removesuffix("."),
}


class Layout:
    """Which static queues exist, and in what order."""

    def __init__(self, text: Callable[[str], str | None], lists: Mapping[str, str] | None = None) -> None:
        """`text` gives a key's expanded value. `lists` has all `queues` keys, if nothing else decides the layout."""
        self.lists = lists
        # Each queue's parent, in the order of a walk. Root's is "".
        self.parents: dict[str, str] = {}
        # Only for the queues that list children.
        self.child_names: dict[str, list[str]] = {}
        # Names with dots can give several queues one path, and each of those counts.
        self.size = 0
        waiting = [(keys.ROOT, "")]
        while waiting:
            path, parent = waiting.pop()
            self.parents[path] = parent
            self.size += 1
            check_queue(path, self.size)
            if (listed := text(f"{keys.PREFIX}{path}.queues")) and (names := keys.child_names(listed)):
                self.child_names[path] = names
                waiting += [(f"{path}.{name}", path) for name in reversed(dict.fromkeys(names))]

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
        names = self.paths_by_name
        return not PARTS_OF_KEYS.isdisjoint(names) or any("." in name or keys.LABELS in name for name in names)


def check_queue(path: str, count: int) -> None:
    if count > MAX_QUEUES:
        raise InputError(f"The tree is past the limit of {MAX_QUEUES:,} queues.")
    if path.count(".") >= MAX_DEPTH:
        raise InputError(f"The path {path[:60]}… is past the limit of {MAX_DEPTH} levels.")
    if len(path) > MAX_PATH_LENGTH:
        raise InputError(f"The path {path[:60]}… is past the limit of {MAX_PATH_LENGTH:,} characters.")
