"""Keeps slow work out of a database transaction, where it would hold a lock that others wait for.

Code that needs a slow value asks for it with `outside_transaction`. Within `run_deferring`, that abandons the attempt,
which rolls its transaction back. The value is then made, and the next attempt finds it at hand.
"""

from collections.abc import Callable, Hashable
from contextvars import ContextVar
from typing import Any, NamedTuple, TypeVar

Value = TypeVar("Value")


class _Deferred(BaseException):
    """Abandons an attempt. It is no `Exception`, so that nothing on the way handles it."""

    def __init__(self, key: Hashable, make: Callable[[], object]) -> None:
        self.key, self.make = key, make


class _Outcome(NamedTuple):
    value: Any
    error: Exception | None = None


_at_hand: ContextVar[dict[Hashable, _Outcome] | None] = ContextVar("at_hand", default=None)


def outside_transaction(key: Hashable, make: Callable[[], Value], *, known: Value | None = None) -> Value:
    """Returns what `make` gives, or `known` if the caller has the value already.

    A value is kept only for the attempts of one action. So `key` must hold all that may differ between two calls in
    it, which includes whatever is read from the database. `make` must not read what the transaction has written.
    """
    at_hand = _at_hand.get()
    if at_hand is None:
        return make() if known is None else known
    if key not in at_hand:
        if known is None:
            raise _Deferred(key, make)
        at_hand[key] = _Outcome(known)
    if error := at_hand[key].error:
        raise error
    value: Value = at_hand[key].value
    return value


def run_deferring(attempt: Callable[[], Value]) -> Value:
    """Repeats `attempt` until it has all its slow values. It must leave nothing behind when it raises."""
    if _at_hand.get() is not None:
        return attempt()
    at_hand: dict[Hashable, _Outcome] = {}
    while True:
        token = _at_hand.set(at_hand)
        try:
            return attempt()
        except _Deferred as deferred:
            key, make = deferred.key, deferred.make
        finally:
            _at_hand.reset(token)
        try:
            at_hand[key] = _Outcome(make())
        except Exception as error:
            at_hand[key] = _Outcome(None, error)
