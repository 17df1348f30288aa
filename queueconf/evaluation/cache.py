"""Keeps, in this process, values that are costly to make and never change. All kinds share one budget."""

import itertools
import threading
from collections.abc import Callable, Hashable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from queueconf.core.variables import expressions
from queueconf.evaluation.deferral import outside_transaction
from queueconf.evaluation.process import note_garbage

Value = TypeVar("Value")
# The kind of value, then all that it depends on.
Key = tuple[Hashable, ...]

# In bytes, as estimated by those who add values.
BUDGET = 160_000_000
_LEAST_WEIGHT = 50_000

# Acquires the lock of a value that another thread is making. If it declines, this thread makes the value too.
wait_for_key: ContextVar[Callable[[threading.Semaphore], bool]] = ContextVar(
    "wait_for_key", default=threading.Semaphore.acquire
)


@dataclass
class _Entry:
    value: Any
    weight: int
    used_at: int


class _Making(threading.local):
    kinds: frozenset[Hashable] = frozenset()


_entries: dict[Key, _Entry] = {}
_lock = threading.Lock()
_key_locks: WeakValueDictionary[Key, threading.Semaphore] = WeakValueDictionary()
_making = _Making()
_clock = itertools.count()
_generation = 0


def get(key: Key, make: Callable[[], Value], weigh: Callable[[Value], int]) -> Value:
    """Returns the cached value, or keeps and returns what `make` gives. `weigh` estimates its size in bytes."""
    known: Value | None = find(key)
    return outside_transaction(key, lambda: _make_once(key, make, weigh), known=known)


def find(key: Key) -> Any:
    """Returns None if the value is not cached."""
    if (entry := _entries.get(key)) is None:
        return None
    entry.used_at = next(_clock)
    return entry.value


def values_of(kind: Hashable) -> list[Any]:
    """Returns the cached values of one kind, the most recently used first."""
    with _lock:
        entries = [entry for key, entry in _entries.items() if key[0] == kind]
    return [entry.value for entry in sorted(entries, key=lambda entry: -entry.used_at)]


def clear_all() -> None:
    expressions.clear_parse_cache()
    with _lock:
        _entries.clear()


def clear_if_generation_changed(generation: int) -> None:
    """Clears the cache, if the number differs from that of the last call."""
    global _generation
    if generation != _generation:
        _generation = generation
        clear_all()


def _make_once(key: Key, make: Callable[[], Value], weigh: Callable[[Value], int]) -> Value:
    outer_kinds = _making.kinds
    with _lock:
        # A value that is made from another of its kind takes no lock for that one, whose maker may be waiting for it.
        key_lock = threading.Semaphore()
        if key[0] not in outer_kinds:
            key_lock = _key_locks.setdefault(key, key_lock)
    # Requests for this key wait for the first one's result. Those for other keys do not wait.
    is_held = key_lock.acquire(blocking=False) or wait_for_key.get()(key_lock)
    try:
        value: Value = find(key)
        if value is None:
            _making.kinds = outer_kinds | {key[0]}
            try:
                value = make()
            finally:
                _making.kinds = outer_kinds
            _keep(key, value, weigh(value))
        return value
    finally:
        if is_held:
            key_lock.release()


def _keep(key: Key, value: object, weight: int) -> None:
    # Three values fit however large they are, since saving an edit needs the draft, its base and the edited draft.
    weight = min(max(weight, _LEAST_WEIGHT), BUDGET * 3 // 10)
    with _lock:
        now = next(_clock)
        _entries[key] = _Entry(value, weight, now)
        excess = sum(entry.weight for entry in _entries.values()) - BUDGET
        while excess > 0:
            # By weight as well as age, so that a few large trees do not push out many small verdicts.
            evicted = max(_entries, key=lambda each: _entries[each].weight * (now - _entries[each].used_at))
            freed = _entries.pop(evicted).weight
            excess -= freed
            note_garbage(freed)
