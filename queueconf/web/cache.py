"""A bounded store, in this process, for what is costly to work out and never changes."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Value = TypeVar("Value")

# A page compares a draft with its base, however large the two are.
ALWAYS_KEPT = 2


class Cache(Generic[Value]):
    """Forgets the least recently used values once their weights add up to more than `capacity`."""

    def __init__(self, *, capacity: int, weigh: Callable[[Value], int]) -> None:
        self._capacity = capacity
        self._weigh = weigh
        self._values: OrderedDict[Hashable, Value] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        with self._lock:
            if key in self._values:
                self._values.move_to_end(key)
                return self._values[key]
        made = make()  # Outside the lock: making it twice is better than holding up every other request.
        with self._lock:
            value = self._values.setdefault(key, made)
            while len(self._values) > ALWAYS_KEPT and sum(map(self._weigh, self._values.values())) > self._capacity:
                self._values.popitem(last=False)
            return value
