"""Defines `Work`: a slow computation whose result depends only on its inputs, such as a verdict or a plan.

A command computes it on the spot. The server sets a `Runner`, which stores large results and has its worker make them.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextvars import ContextVar
from enum import StrEnum
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from queueconf.evaluation import cache
from queueconf.evaluation.deferral import outside_transaction

Value = TypeVar("Value")

# Work on at most this many queues is done at once, by whoever needs it, and is not stored.
MOST_QUEUES_INLINE = 300

# Is told, by work that can count, which fraction of it is done. It may pause the work, to let other work go first.
progress_listener: ContextVar[Callable[[float], None]] = ContextVar("progress_listener", default=lambda fraction: None)


class Lane(StrEnum):
    """Work waits only for its cluster's work in the same lane."""

    VERDICT = "verdict"
    REPLAY = "replay"
    OTHER = "other"


class Work(ABC, Generic[Value]):
    """A subclass is a frozen dataclass of its inputs. Those and its result must be what `packing` can store."""

    lane: ClassVar[Lane] = Lane.OTHER

    @property
    @abstractmethod
    def identity(self) -> cache.Key:
        """All that the result depends on, in values whose `repr` is the same in every process."""

    @property
    @abstractmethod
    def size(self) -> int:
        """How large the work is, in queues."""

    @property
    @abstractmethod
    def title(self) -> str:
        """Says what is being done, to someone who waits."""

    @abstractmethod
    def compute(self) -> Value: ...

    @abstractmethod
    def weigh(self, value: Value) -> int:
        """Estimates the result's size in memory, in bytes."""

    def to_stored(self, value: Value) -> Any:
        return value

    def from_stored(self, stored: Any) -> Value:
        value: Value = stored
        return value

    @property
    def key(self) -> cache.Key:
        return type(self).__name__, *self.identity

    @property
    def is_large(self) -> bool:
        return self.size > MOST_QUEUES_INLINE

    def result(self) -> Value:
        known: Value | None = cache.find(self.key)
        return outside_transaction(self.key, self._obtain, known=known)

    def result_if_quick(self, *, start: bool = False) -> Value | None:
        """Returns None for large work that is not done yet. With `start`, that then begins in the background."""
        if not self.is_large:
            return self.result()
        cached: Value | None = cache.find(self.key)
        return _runner.result_if_done(self, start=start) if cached is None and _runner else cached

    def cached(self, make: Callable[[], Value]) -> Value:
        """Returns the result from this process's cache, where `make` puts it if it is missing."""
        return cache.get(self.key, make, self.weigh)

    def _obtain(self) -> Value:
        return _runner.result(self) if _runner else self.cached(self.compute)


class Runner(Protocol):
    def result(self, work: Work[Value]) -> Value: ...

    def result_if_done(self, work: Work[Value], *, start: bool) -> Value | None: ...


_runner: Runner | None = None


def set_runner(runner: Runner) -> None:
    global _runner
    _runner = runner
