"""Keeps a worker process running for as long as this process lives."""

import fcntl
import logging
import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Sequence

logger = logging.getLogger(__name__)

LONGEST_PAUSE_SECONDS = 60
PATIENCE_SECONDS = 4


class Supervisor:
    """The child's standard input is a pipe that only this process can write to. Even SIGKILL closes that.

    Of the processes that were forked with one supervisor, one at a time has a child.
    """

    def __init__(self, command: Sequence[str]) -> None:
        self._command = command
        self._turn = tempfile.TemporaryFile()  # noqa: SIM115
        self._stopping = threading.Event()
        self._thread: threading.Thread | None = None
        self._child: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        self._childs_end, self._own_end = os.pipe()
        self._thread = threading.Thread(target=self._keep_running, name="supervisor", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        if self._thread is None or self._stopping.is_set():
            return
        self._stopping.set()
        os.close(self._own_end)
        self._thread.join(PATIENCE_SECONDS)
        if self._child:
            self._child.kill()
            self._child.wait()

    def _keep_running(self) -> None:
        while not self._takes_turn():
            if self._stopping.wait(1):
                return
        pause = 1
        while not self._stopping.is_set():
            started = time.monotonic()
            ending = self._run_once()
            if time.monotonic() - started > LONGEST_PAUSE_SECONDS:
                pause = 1
            if not self._stopping.is_set():
                logger.error("The worker %s. Another starts in %d s.", ending, pause)
            self._stopping.wait(pause)
            pause = min(2 * pause, LONGEST_PAUSE_SECONDS)

    def _takes_turn(self) -> bool:
        try:
            fcntl.lockf(self._turn, fcntl.LOCK_EX | fcntl.LOCK_NB)  # Unlike flock's, this lock is one process's.
        except (BlockingIOError, PermissionError):
            return False
        return True

    def _run_once(self) -> str:
        try:
            # In a session of its own, Ctrl-C reaches it only through `stop`.
            self._child = subprocess.Popen(self._command, stdin=self._childs_end, start_new_session=True)
        except OSError as error:
            return f"could not be started: {error.strerror}"
        return f"ended with status {self._child.wait()}"


def call_when_parent_exits(stop: Callable[[], None]) -> None:
    """The child's half."""

    def watch() -> None:
        os.read(0, 1)
        stop()

    threading.Thread(target=watch, daemon=True).start()
