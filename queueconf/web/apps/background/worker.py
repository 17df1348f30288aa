"""The worker: a thread for each queue, and the main thread for upkeep."""

import logging
import threading
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from django.db import Error as DatabaseError
from django.db import close_old_connections, connection

from queueconf.web.apps.background import upkeep
from queueconf.web.apps.background.models import HEARTBEAT_INTERVAL, STARTING_WORKER_ID
from queueconf.web.apps.background.queues import QUEUES, run_next_task

logger = logging.getLogger(__name__)

IDLE_SECONDS = 0.5
TROUBLED_SECONDS = 5.0
GRACE_SECONDS = 2.0
CHORES_SECONDS = 60 * 60


class Worker:
    """Several may share a database."""

    def __init__(self, chores: Sequence[Callable[[], object]]) -> None:
        self._id = uuid.uuid4().hex
        self._chores = chores
        self._stopping = threading.Event()

    def run(self) -> None:
        """Until `stop`, or KeyboardInterrupt."""
        upkeep.record_heartbeat(self._id)
        upkeep.delete_heartbeat(STARTING_WORKER_ID)
        threads = [threading.Thread(target=self._serve, args=[queue], name=queue, daemon=True) for queue in QUEUES]
        try:
            for thread in threads:
                thread.start()
            self._keep_up()
        finally:
            self.stop()
            deadline = time.monotonic() + GRACE_SECONDS
            for thread in filter(threading.Thread.is_alive, threads):
                thread.join(deadline - time.monotonic())
            with _riding_out():
                upkeep.delete_heartbeat(self._id)
            connection.close()

    def stop(self) -> None:
        self._stopping.set()

    def _keep_up(self) -> None:
        chores_due = time.monotonic()
        while not self._stopping.is_set():
            with _riding_out():
                upkeep.record_heartbeat(self._id)
                upkeep.requeue_interrupted_tasks()
                if time.monotonic() >= chores_due:
                    chores_due = time.monotonic() + CHORES_SECONDS
                    for chore in self._chores:
                        chore()
            self._stopping.wait(HEARTBEAT_INTERVAL.total_seconds())

    def _serve(self, queue: str) -> None:
        troubled, pause = False, 0.0
        while not self._stopping.wait(pause):
            was_troubled, troubled, pause = troubled, True, TROUBLED_SECONDS
            with _riding_out():
                if was_troubled:
                    upkeep.release(queue, self._id)
                pause = 0 if run_next_task([queue], self._id) else IDLE_SECONDS
                troubled = False
        connection.close()


@contextmanager
def _riding_out() -> Iterator[None]:
    """A database that is locked or restarting must not end a thread."""
    try:
        close_old_connections()
        yield
    except DatabaseError as error:
        logger.error("The worker cannot use the database just now: %s", error)
    except Exception:
        logger.exception("The worker met an error, and carries on.")
