"""Runs the background worker as a child of the web server, and restarts it whenever it ends."""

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


class Supervisor:
    """Keeps one child process running for as long as this process lives.

    The child's standard input is a pipe that only this process can write to, so the child notices even when this
    process is killed. Among processes that were forked with the same supervisor, a file lock lets one at a time have a
    child.
    """

    def __init__(self, command: Sequence[str]) -> None:
        self._command = command
        self._lock_file = tempfile.TemporaryFile()  # noqa: SIM115
        self._stopping = threading.Event()
        self._thread: threading.Thread | None = None
        self._child: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        self._read_end, self._write_end = os.pipe()
        self._thread = threading.Thread(target=self._keep_running, name="supervisor", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        if self._thread is None or self._stopping.is_set():
            return
        self._stopping.set()
        os.close(self._write_end)
        self._thread.join(timeout=4)
        if self._child:
            self._child.kill()
            self._child.wait()

    def _keep_running(self) -> None:
        while not self._try_lock():
            if self._stopping.wait(1):
                return
        pause = 1
        while not self._stopping.is_set():
            started = time.monotonic()
            how_it_ended = self._run_once()
            if time.monotonic() - started > LONGEST_PAUSE_SECONDS:
                pause = 1
            if not self._stopping.is_set():
                logger.error("The worker %s. Another starts in %d s.", how_it_ended, pause)
            self._stopping.wait(pause)
            pause = min(2 * pause, LONGEST_PAUSE_SECONDS)

    def _try_lock(self) -> bool:
        try:
            fcntl.lockf(self._lock_file, fcntl.LOCK_EX | fcntl.LOCK_NB)  # Unlike with flock, forks do not share it.
        except (BlockingIOError, PermissionError):
            return False
        return True

    def _run_once(self) -> str:
        """Runs the child to its end, and returns a clause for the log that says how it ended."""
        try:
            # In a session of its own, Ctrl-C reaches it only through `stop`.
            self._child = subprocess.Popen(self._command, stdin=self._read_end, start_new_session=True)
        except OSError as error:
            return f"could not be started: {error.strerror}"
        return f"ended with status {self._child.wait()}"


def call_when_parent_exits(stop: Callable[[], None]) -> None:
    """Calls `stop` in the child once the supervisor's pipe on standard input closes."""

    def watch() -> None:
        os.read(0, 1)
        stop()

    threading.Thread(target=watch, daemon=True).start()
