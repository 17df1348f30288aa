"""Builds the tree of a scheduler whose queues are the paths that its spec lists."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

from queueconf.core.compose import Composition
from queueconf.core.protocols.tree import Field, Values
from queueconf.core.results.provenance import Assumption, Resolved
from queueconf.core.spec.model import Address, Section, Spec
from queueconf.schedulers.base.tree import BaseQueue, BaseTree, Checks

TreeT = TypeVar("TreeT", bound="ListedTree[Any]")
QueueT = TypeVar("QueueT", bound="ListedQueue[Any]")


class ListedQueue(BaseQueue, ABC, Generic[TreeT]):
    """A queue that holds its own keys in the spec. A subclass adds `kind`, `fields` and `resolve`."""

    def __init__(self, tree: TreeT, path: str) -> None:
        self.tree, self.path, self.name = tree, path, tree.spec.paths.name(path)
        self._values: dict[str, Resolved] = {}

    @property
    def parent(self) -> Self | None:
        return self.tree.find(self.tree.spec.paths.parent(self.path))

    @property
    def children(self) -> Sequence[Self]:
        return self.tree.below(self.path)

    def address(self, name: str) -> Address:
        return Address(section=Section.QUEUE, queue=self.path, name=name)

    def value(self, name: str) -> Resolved:
        if name not in self._values:
            self._values[name] = self.resolve(name)
        return self._values[name]

    @abstractmethod
    def resolve(self, name: str) -> Resolved:
        """Works out one value, which `value` then keeps. Raises KeyError for a name that does not apply."""


class NoSettings:
    """The scheduler-wide values of a scheduler that has none."""

    def fields(self) -> Sequence[Field]:
        return ()

    def value(self, name: str) -> Resolved:
        raise KeyError(name)

    def address(self, name: str) -> Address:
        return Address(section=Section.SETTINGS, name=name)


class ListedTree(BaseTree, ABC, Generic[QueueT]):
    """Makes each queue when it is first asked for. A subclass adds `make_queue`."""

    settings: Values = NoSettings()

    def __init__(self, spec: Spec, checks: Checks | None = None) -> None:
        super().__init__(Composition(spec), checks)
        self._queues: dict[str, QueueT] = {}

    @abstractmethod
    def make_queue(self, path: str) -> QueueT:
        """Returns a new queue object for the path."""

    def all_paths(self) -> Sequence[str]:
        """Returns the path of every queue, siblings in order. Override it to add queues that are not listed."""
        return list(self.spec.queues)

    @property
    def assumptions(self) -> Sequence[Assumption]:
        return ()

    @property
    def roots(self) -> Sequence[QueueT]:
        return self.below("")

    def below(self, path: str) -> list[QueueT]:
        """Returns the children of the queue at `path`, or the top-level queues for ""."""
        return [self.queue(child) for child in self._child_paths[path]]

    def queue(self, path: str) -> QueueT:
        """Returns the queue at a path that is known to have one."""
        if path not in self._queues:
            # Threads share a tree, and must all get the same object.
            self._queues.setdefault(path, self.make_queue(path))
        return self._queues[path]

    def find(self, path: str) -> QueueT | None:
        return self.queue(path) if path and path in self._child_paths else None

    def walk(self) -> Iterator[QueueT]:
        waiting = [*reversed(self.roots)]
        while waiting:
            yield (queue := waiting.pop())
            waiting += reversed(queue.children)

    @cached_property
    def _child_paths(self) -> dict[str, list[str]]:
        paths = self.all_paths()
        children: dict[str, list[str]] = {path: [] for path in ("", *paths)}
        for path in paths:
            children[self.spec.paths.parent(path)].append(path)
        return children
