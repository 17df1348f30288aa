"""Provides an in-process, size-bounded cache for values that are costly to compute and never change."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar
from weakref import WeakSet, WeakValueDictionary

from queueconf.core.variables import expressions

Value = TypeVar("Value")

# Kept whatever they weigh, because saving an edit needs three at once: the draft, its base and the edited draft.
ALWAYS_KEPT = 3


class Cache(Generic[Value]):
    """Forgets the least recently used values once their weights add up to more than `capacity`."""

    def __init__(self, *, capacity: int, weigh: Callable[[Value], int]) -> None:
        self._capacity = capacity
        self._weigh = weigh
        self._values: OrderedDict[Hashable, Value] = OrderedDict()
        self._lock = threading.Lock()
        self._key_locks: WeakValueDictionary[Hashable, threading.Semaphore] = WeakValueDictionary()
        self._threads_holding_a_key: set[int] = set()
        _all_caches.add(self)

    def __contains__(self, key: Hashable) -> bool:
        return key in self._values

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        """Returns the cached value, or stores and returns what `make` gives."""
        thread = threading.get_ident()
        # A nested call takes no lock. It may ask for the same key, or for one whose maker is waiting for this thread.
        if thread in self._threads_holding_a_key:
            return self._find_or_make(key, make)
        with self._lock:
            key_lock = self._key_locks.setdefault(key, threading.Semaphore())
        # Requests for this key wait for the first one's result. Those for other keys do not wait.
        with key_lock:
            self._threads_holding_a_key.add(thread)
            try:
                return self._find_or_make(key, make)
            finally:
                self._threads_holding_a_key.remove(thread)

    def clear(self) -> None:
        with self._lock:
            self._values.clear()

    def _find_or_make(self, key: Hashable, make: Callable[[], Value]) -> Value:
        with self._lock:
            if key in self._values:
                self._values.move_to_end(key)
                return self._values[key]
        value = make()
        with self._lock:
            self._values[key] = value
            while len(self._values) > ALWAYS_KEPT and sum(map(self._weigh, self._values.values())) > self._capacity:
                self._values.popitem(last=False)
        return value


_all_caches: WeakSet[Cache[Any]] = WeakSet()
_generation = 0


def clear_all() -> None:
    expressions.clear_parse_cache()
    for cache in list(_all_caches):
        cache.clear()


def clear_if_generation_changed(generation: int) -> None:
    """Clears every cache of this process, if the number differs from that of the last call."""
    global _generation
    if generation != _generation:
        _generation = generation
        clear_all()
