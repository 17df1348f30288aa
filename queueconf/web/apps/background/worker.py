"""Runs the worker: a thread for each task queue and loop, and the main one for heartbeats and chores."""

import logging
import threading
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from django.db import Error as DatabaseError
from django.db import close_old_connections, connection

from queueconf.web.apps.background import task_queue
from queueconf.web.apps.background.code_version import CODE_VERSION
from queueconf.web.apps.background.models import HEARTBEAT_INTERVAL, STARTING_WORKER_ID

logger = logging.getLogger(__name__)

IDLE_SECONDS = 0.5
RETRY_SECONDS = 5.0
GRACE_SECONDS = 2.0
CHORES_SECONDS = 60 * 60


class Worker:
    """Runs tasks until it is stopped, and the `chores` once an hour. Several workers may share a database.

    Each of the `loops` gets a thread, and is to return once the event that it is given is set.
    """

    def __init__(
        self, chores: Sequence[Callable[[], object]], loops: Sequence[Callable[[threading.Event], None]] = ()
    ) -> None:
        self._id = f"{CODE_VERSION}-{uuid.uuid4().hex}"
        self._loops = loops
        self._chores = chores
        self._stopping = threading.Event()

    def run(self) -> None:
        """Runs until `stop` is called, or KeyboardInterrupt is raised."""
        task_queue.record_heartbeat(self._id)
        task_queue.delete_heartbeat(STARTING_WORKER_ID)
        threads = [
            threading.Thread(target=self._serve, args=[queue], name=queue, daemon=True) for queue in task_queue.QUEUES
        ]
        threads += [threading.Thread(target=loop, args=[self._stopping], daemon=True) for loop in self._loops]
        try:
            for thread in threads:
                thread.start()
            self._run_upkeep()
        finally:
            self.stop()
            deadline = time.monotonic() + GRACE_SECONDS
            for thread in filter(threading.Thread.is_alive, threads):
                thread.join(deadline - time.monotonic())
            with logging_errors():
                task_queue.delete_heartbeat(self._id)
            connection.close()

    def stop(self) -> None:
        self._stopping.set()

    def _run_upkeep(self) -> None:
        chores_due = time.monotonic()
        while not self._stopping.is_set():
            with logging_errors():
                task_queue.record_heartbeat(self._id)
                task_queue.requeue_interrupted_tasks()
                if time.monotonic() >= chores_due:
                    chores_due = time.monotonic() + CHORES_SECONDS
                    for chore in self._chores:
                        chore()
            self._stopping.wait(HEARTBEAT_INTERVAL.total_seconds())

    def _serve(self, queue: str) -> None:
        while not self._stopping.is_set():
            with logging_errors():
                task_queue.requeue_own_tasks(queue, self._id)
                while not self._stopping.is_set():
                    if not task_queue.run_next_task([queue], self._id):
                        self._stopping.wait(IDLE_SECONDS)
                    close_old_connections()
            # Reached only after an error, or when the worker is stopping.
            self._stopping.wait(RETRY_SECONDS)
        connection.close()


@contextmanager
def logging_errors() -> Iterator[None]:
    """Logs any error in place of raising it, so that a database which is locked or restarting ends no thread."""
    try:
        close_old_connections()
        yield
    except DatabaseError as error:
        logger.error("The worker cannot use the database just now: %s", error)
    except Exception:
        logger.exception("The worker met an error, and carries on.")
