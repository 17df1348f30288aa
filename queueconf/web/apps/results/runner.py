"""Gets the result of work: from the database, from the worker, or by doing it here where there is no worker."""

import logging
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeVar

from django.db import DatabaseError, connection
from django.utils import timezone

from queueconf.core.text.inputs import InputError
from queueconf.evaluation.work import Work
from queueconf.web.apps.background.code_version import CODE_VERSION
from queueconf.web.apps.background.models import Heartbeat
from queueconf.web.apps.results import store
from queueconf.web.apps.results.models import UNFINISHED, Result, ResultState
from queueconf.web.common import slots
from queueconf.web.common.outages import Outage, outage_behind

logger = logging.getLogger(__name__)

Value = TypeVar("Value")

SHORTEST_PAUSE_SECONDS = 0.015
LONGEST_PAUSE_SECONDS = 0.25
WORKER_CHECK_SECONDS = 2.0

_deadline: ContextVar[float] = ContextVar("deadline", default=math.inf)


@dataclass
class Pending(BaseException):
    """The worker has not finished in time. It is no `Exception`, since a template's `if` would swallow one."""

    title: str
    has_started: bool = False
    # For how long it has run, or else waited.
    seconds: int = 0
    # The fraction that is done, for work that can tell.
    progress: float | None = None
    # The title of the work that it waits for.
    behind: str = ""


class WorkFailed(Exception):
    """The worker met a fault, which is in its log."""


@contextmanager
def waiting_at_most(seconds: float) -> Iterator[None]:
    """Within this, asking for a result raises Pending once the time is up. Elsewhere it waits to the end."""
    token = _deadline.set(time.monotonic() + seconds)
    try:
        yield
    finally:
        _deadline.reset(token)


class StoringRunner:
    def __init__(self, *, is_worker: bool = False) -> None:
        self._is_worker = is_worker

    def result(self, work: Work[Value]) -> Value:
        if is_in_transaction():
            report_work_in_transaction(work)
            return work.cached(work.compute)
        if not work.is_large:
            return work.cached(work.compute)
        deletions = store.count_deletions()
        if not self._is_worker:
            _wait_for_worker(work, deletions)
        return _read_or_compute(work, deletions)

    def result_if_done(self, work: Work[Value], *, start: bool) -> Value | None:
        row = store.find(work)
        if row is None and start and _is_worker_live():
            _request(work, store.count_deletions())
        return _read_or_compute(work, store.count_deletions()) if row and row.state == ResultState.DONE else None


def is_in_transaction() -> bool:
    return connection.in_atomic_block


def report_work_in_transaction(work: Work[Any]) -> None:
    """The tests replace this with a failure."""
    logger.warning("%s holds a transaction open. Its action should be an atomic_action.", type(work).__name__)


def _read_or_compute(work: Work[Value], deletions: int) -> Value:
    def make() -> Value:
        stored = store.read(work)
        return store.compute_and_save(work, deletions) if stored is None else stored

    return work.cached(make)


def _wait_for_worker(work: Work[Any], deletions: int) -> None:
    """Returns once the result is stored, or once it is clear that no worker will store it."""
    began = worker_check_due = time.monotonic()
    while (row := store.find(work)) is None or row.state in UNFINISHED:
        now = time.monotonic()
        if now >= worker_check_due:
            worker_check_due = now + WORKER_CHECK_SECONDS
            if not _is_worker_live():
                return
        if row is None and not _request(work, deletions):
            return
        if row:
            store.ask_again(row)
        if now >= _deadline.get():
            raise _pending(row) if row else Pending(work.title)
        slots.pause(min(max((now - began) / 10, SHORTEST_PAUSE_SECONDS), LONGEST_PAUSE_SECONDS))
    _raise_if_unsuccessful(work, row)


def _pending(row: Result) -> Pending:
    ahead = None if row.has_started else store.running_ahead_of(row)
    seconds = max(0, int((timezone.now() - row.since).total_seconds()))
    return Pending(row.title, row.has_started, seconds, row.progress, ahead.title if ahead else "")


def _raise_if_unsuccessful(work: Work[Any], row: Result) -> None:
    if row.state == ResultState.REFUSED:
        raise InputError(row.error)
    if row.state == ResultState.FAILED:
        raise WorkFailed(f"{work.title} failed in the worker: {row.error}")


def _request(work: Work[Any], deletions: int) -> bool:
    """Returns False if the request cannot be stored. If the database is only busy, asking again later will do."""
    try:
        return store.request(work, deletions)
    except DatabaseError as error:
        if outage_behind(error) is not Outage.BUSY:
            logger.warning("Work cannot be handed to the worker: %s", error)
            return False
    return True


def _is_worker_live() -> bool:
    """A worker with other code, as during an upgrade, could give another result."""
    return Heartbeat.live().filter(worker_id__startswith=CODE_VERSION).exists()
