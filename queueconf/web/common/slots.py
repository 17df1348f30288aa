"""Lets only a few of the server's many threads work at once, so that a request can wait without holding up another.

A request runs in a slot, which comes with a database connection. One that waits for a result gives its slot back.
"""

import queue
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper

from queueconf.evaluation import cache

_this_thread = threading.local()


class Slots:
    def __init__(self, count: int) -> None:
        # The last one used is the next, so a quiet server keeps few connections open.
        self._free: queue.LifoQueue[BaseDatabaseWrapper] = queue.LifoQueue()
        for _ in range(count):
            connection = connections.create_connection(DEFAULT_DB_ALIAS)
            connection.inc_thread_sharing()
            self._free.put(connection)

    def wrap(self, application: WSGIApplication) -> WSGIApplication:
        def in_slot(environ: WSGIEnvironment, start_response: StartResponse) -> Iterator[bytes]:
            self.take()
            try:
                # Not `yield from`, which would close the response a second time.
                with closing(application(environ, start_response)) as response:  # type: ignore[type-var]
                    for chunk in response:  # noqa: UP028
                        yield chunk
            finally:
                self.give_back()

        return in_slot

    def take(self) -> None:
        connections[DEFAULT_DB_ALIAS] = self._free.get()
        _this_thread.slots = self
        cache.wait_for_key.set(_wait_for_key)

    def give_back(self) -> None:
        connection = connections[DEFAULT_DB_ALIAS]
        del connections[DEFAULT_DB_ALIAS], _this_thread.slots
        self._free.put(connection)


def pause(seconds: float) -> None:
    """Sleeps, and lets another request have this one's slot meanwhile. Call it outside any transaction."""
    with _without_slot():
        time.sleep(seconds)


def _wait_for_key(lock: threading.Semaphore) -> bool:
    """The lock's holder may need a slot to finish, so nobody waits for it in one. A transaction has to keep its own."""
    if connections[DEFAULT_DB_ALIAS].in_atomic_block:
        return False
    with _without_slot():
        return lock.acquire()


@contextmanager
def _without_slot() -> Iterator[None]:
    slots: Slots | None = getattr(_this_thread, "slots", None)
    if slots:
        slots.give_back()
    try:
        yield
    finally:
        if slots:
            slots.take()
