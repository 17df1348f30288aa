"""Does, in the worker process, the work that the table of results asks for."""

import logging
import threading
import time
from typing import Any

from django.db import Error, connection
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from queueconf.core.text.inputs import InputError
from queueconf.evaluation.packing import pack
from queueconf.evaluation.process import MOST_GARBAGE, collect_garbage_if_due, note_garbage
from queueconf.evaluation.work import Lane, Work, progress_listener, set_runner
from queueconf.web.apps.background.code_version import CODE_VERSION
from queueconf.web.apps.background.task_queue import MOST_STARTS
from queueconf.web.apps.background.worker import RETRY_SECONDS, logging_errors
from queueconf.web.apps.clusters.access import clear_caches_after_deletion
from queueconf.web.apps.clusters.models import Cluster
from queueconf.web.apps.results import store
from queueconf.web.apps.results.inputs import OtherContent, unpack_inputs
from queueconf.web.apps.results.models import LEASE, UNASKED_KEPT, UNFINISHED, Result, ResultState
from queueconf.web.apps.results.runner import StoringRunner
from queueconf.web.common.outages import Outage, outage_behind

logger = logging.getLogger(__name__)

MOST_AT_ONCE = 6
# Replays, and work about no current content, do not start in the last places.
PLACES_KEPT_FREE = 2
# Work that gives way rests this many times as long as it has just run.
REST_FACTOR = 19
LONGEST_REST_SECONDS = 1.0
# It looks for work often while people are editing, and less often once none has come for a while.
BUSY_PAUSE_SECONDS, QUIET_PAUSE_SECONDS = 0.015, 0.1
QUIET_AFTER_SECONDS = 300
TOUCH_SECONDS = 1.0
# Work that takes this long has built whole trees, and dropped them.
LONG_SECONDS = 2.0


class WorkThread(threading.Thread):
    """Does the work of one row."""

    def __init__(self, request: Result, ended: threading.Event) -> None:
        super().__init__(name="result", daemon=True)
        self.request = request
        self.row = Result.objects.filter(key=request.key, cluster_id=request.cluster_id, state=ResultState.RUNNING)
        self.progress: float | None = None
        self.gives_way = self.has_ended = False
        self._ended = ended
        self._began = time.monotonic()
        self._cpu_seconds = 0.0

    def run(self) -> None:
        try:
            self.work()
        except Error as error:
            logger.error("The worker cannot use the database just now: %s", error)
        finally:
            connection.close()
            if time.thread_time() > LONG_SECONDS:
                note_garbage(MOST_GARBAGE)
            self.has_ended = True
            self._ended.set()

    def work(self) -> None:
        clear_caches_after_deletion()
        inputs = self.row.values_list("packed", flat=True).first()
        if inputs is None:
            return
        progress_listener.set(self._note_progress)
        try:
            work = unpack_inputs(bytes(inputs))
            value = work.cached(work.compute)
        except OtherContent:
            self._finish(ResultState.NOT_STORED)
        except InputError as error:
            self._finish(ResultState.REFUSED, error=str(error).replace("\0", "\\0"))
        except Exception as error:
            if outage_behind(error):
                raise  # It is started again once its lease has run out.
            logger.exception("Work in the background failed.")
            self._finish(ResultState.FAILED, error=type(error).__name__)
        else:
            self._store(work, value)
        store.prune(self.request.cluster_id)

    def _note_progress(self, fraction: float) -> None:
        self.progress = fraction
        before, self._cpu_seconds = self._cpu_seconds, time.thread_time()
        if self.gives_way:
            time.sleep(min(REST_FACTOR * (self._cpu_seconds - before), LONGEST_REST_SECONDS))

    def _store(self, work: Work[Any], value: object) -> None:
        try:
            self._finish(ResultState.DONE, packed=pack(work.to_stored(value)))
        except Exception as error:
            # A full disk stays so, and may still have room to tell those who wait to do the work themselves.
            if outage_behind(error) not in (None, Outage.FULL):
                raise  # The next start finds the value in the cache.
            logger.exception("A result was not stored.")
            self._finish(ResultState.NOT_STORED)

    def _finish(self, state: ResultState, *, packed: bytes = b"", error: str = "") -> None:
        self.row.update(state=state, packed=packed, error=error, touched_at=timezone.now())
        cluster = Cluster.objects.filter(pk=self.request.cluster_id).first() or "no cluster"
        logger.info("%s, for %s: %s after %.1f s.", self.request.title, cluster, state, time.monotonic() - self._began)


class ResultMaker:
    """Starts a thread for each piece of work: first that about current content, and else in the order of asking.

    Each of a cluster's lanes runs one piece at a time. A thread cannot be stopped from outside, so work about current
    content starts beside work whose content has been superseded.
    """

    def __init__(self) -> None:
        set_runner(StoringRunner(is_worker=True))
        self._threads: list[WorkThread] = []
        self._current: set[str] = set()
        self._arranged_for: object = None
        self._thread_ended = threading.Event()
        self._touched_at = self._busy_at = time.monotonic()

    def __call__(self, stopping: threading.Event) -> None:
        """Works until `stopping` is set."""
        while not stopping.is_set():
            with logging_errors():
                while not stopping.is_set():
                    self.step()
            stopping.wait(RETRY_SECONDS)
        with logging_errors():
            self.release()
        connection.close()

    def step(self) -> None:
        """Starts what is due, and returns when it is time to look again."""
        self._thread_ended.clear()
        self._threads = [thread for thread in self._threads if not thread.has_ended]
        self._touch_running()
        self._start_due()
        if self._threads:
            self._busy_at = time.monotonic()
        else:
            collect_garbage_if_due()
        idle_seconds = time.monotonic() - self._busy_at
        self._thread_ended.wait(BUSY_PAUSE_SECONDS if idle_seconds < QUIET_AFTER_SECONDS else QUIET_PAUSE_SECONDS)

    def release(self) -> None:
        """Lets the next worker take over at once what this one has not finished."""
        for thread in self._threads:
            thread.row.update(state=ResultState.WAITING, starts=0)

    def _touch_running(self) -> None:
        if time.monotonic() - self._touched_at > TOUCH_SECONDS:
            self._touched_at = time.monotonic()
            for thread in self._threads:
                thread.row.update(touched_at=timezone.now(), progress=thread.progress)

    def _start_due(self) -> None:
        if not _any_unfinished():
            return
        # Finding the current content takes several queries, so that waits for news or for the next touch.
        situation = set(due_rows().values_list("key", flat=True)), list(self._threads), self._touched_at
        if situation == self._arranged_for:
            return
        self._current = store.current_digests()
        for row in sorted(due_rows().defer("packed").order_by("since"), key=self._rank):
            if self._is_unwanted(row):
                Result.objects.filter(key=row.key, state=row.state, touched_at=row.touched_at).delete()
            elif self._has_room_for(row) and claim(row.key):
                self._threads.append(WorkThread(row, self._thread_ended))
                self._threads[-1].start()
        ranks = [self._rank(thread.request) for thread in self._threads]
        for thread, rank in zip(self._threads, ranks, strict=True):
            thread.gives_way = rank > min(ranks)
        self._arranged_for = situation

    def _rank(self, row: Result) -> tuple[bool, bool]:
        """The lowest is the most urgent."""
        return row.lane == Lane.REPLAY, not row.is_about(self._current)

    def _is_unwanted(self, row: Result) -> bool:
        is_unasked = not row.has_started and timezone.now() - row.touched_at > UNASKED_KEPT
        return is_unasked and not row.is_about(self._current)

    def _has_room_for(self, row: Result) -> bool:
        rank, running = self._rank(row), [thread.request for thread in self._threads]
        in_lane = [each for each in running if (each.cluster_id, each.lane) == (row.cluster_id, row.lane)]
        places = MOST_AT_ONCE - PLACES_KEPT_FREE if any(rank) else MOST_AT_ONCE
        return len(running) < places and all(rank < self._rank(each) for each in in_lane)


def due_rows() -> QuerySet[Result]:
    """Returns the rows that wait, and those whose worker has died."""
    abandoned = Q(state=ResultState.RUNNING, touched_at__lt=timezone.now() - LEASE)
    return Result.objects.filter(Q(state=ResultState.WAITING) | abandoned, code_version=CODE_VERSION)


def claim(key: str) -> bool:
    """Returns False if another worker was quicker, or if the work is given up, since it may be what kills workers."""
    row = due_rows().filter(key=key)
    now: dict[str, Any] = {"touched_at": timezone.now(), "since": timezone.now(), "progress": None}
    if row.filter(starts__lt=MOST_STARTS).update(state=ResultState.RUNNING, starts=F("starts") + 1, **now):
        return True
    row.update(state=ResultState.FAILED, error=f"It stopped {MOST_STARTS} times while on this.", packed=b"", **now)
    return False


def _any_unfinished() -> bool:
    """Uses plain SQL, since it is asked many times a second, and the ORM would take ten times as long."""
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT 1 FROM {Result._meta.db_table} WHERE state IN (%s, %s) LIMIT 1", UNFINISHED)
        return cursor.fetchone() is not None
