"""Sets up the interpreter for a process that holds large trees and works on several at once."""

import functools
import gc
import sys
from typing import Any

# In estimated bytes.
MOST_GARBAGE = 150_000_000

_garbage = 0


def unlock_cached_properties() -> None:
    """Gives `functools.cached_property` the behaviour that it has from Python 3.12.

    Before that, all instances of a class share one lock, so checking one tree would hold up the pages of every other.
    """
    if sys.version_info < (3, 12):
        functools.cached_property.__get__ = _get_without_lock  # type: ignore[method-assign]


def _get_without_lock(self: Any, instance: object, owner: type | None = None) -> Any:
    if instance is None:
        return self
    values = instance.__dict__
    if self.attrname not in values:
        values[self.attrname] = self.func(instance)
    return values[self.attrname]


def tune_garbage_collector() -> None:
    """Call it once the modules are loaded. By default, collecting takes a third of the time of a large check."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000, 5, 5)


def note_garbage(weight: int) -> None:
    """Notes that a tree was dropped. It has cycles, and a few huge objects do not make Python look for those."""
    global _garbage
    _garbage += weight


def collect_garbage_if_due() -> None:
    """Call it when nobody is waiting for this thread."""
    global _garbage
    if _garbage >= MOST_GARBAGE:
        _garbage = 0
        gc.collect()
