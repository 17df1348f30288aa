"""What runs in each racing process. It may be imported before Django is set up."""

import importlib
import os
import time
from enum import Enum
from typing import Any, NamedTuple
from unittest import mock

from django.core.exceptions import PermissionDenied
from django.db import connection, connections
from django.db.utils import load_backend

from queueconf.web.common import environment
from queueconf.web.common.refusals import Refused

PATIENCE_SECONDS = 120
# A rival that has spent this long in one statement is taken to wait for a lock. A wrong guess makes a round milder.
BLOCKED_SECONDS = 0.03
BUSY, FINISHED = 0.0, -1.0


class Hold(Enum):
    """Where the leader stops, until each rival has finished or waits for it."""

    BEFORE_WRITING = "after its checks"
    BEFORE_COMMITTING = "after its writes"


class Track(NamedTuple):
    # By how many race.
    barriers: dict
    leader_is_held: Any
    # For each lane: BUSY, FINISHED, or since when it has been in a statement.
    progress: Any


class Lost(NamedTuple):
    reason: str

    def __bool__(self):
        return False


class Run(NamedTuple):
    result: Any
    process: int
    started: float
    ended: float


_track = None


def connect(url):
    """Replaces Django's connection with one that has the product's own options for this DATABASE_URL."""
    with mock.patch.dict(os.environ, DATABASE_URL=url):
        config = connections.configure_settings({"default": environment.database()})["default"]
    connections["default"] = load_backend(config["ENGINE"]).DatabaseWrapper(config)


def enter(url, track):
    global _track
    _track = track
    importlib.import_module("tests.races.warm")
    connect(url)


def run(action, lane, lanes, leader, hold):
    def hold_once():
        if not _track.leader_is_held.is_set():
            _track.leader_is_held.set()
            _await_rivals([each for each in range(lanes) if each != lane])

    def execute(really_execute, sql, *arguments):
        if lane == leader and hold is Hold.BEFORE_WRITING and sql.startswith(("INSERT", "UPDATE", "DELETE")):
            hold_once()
        return watched(really_execute, sql, *arguments)

    def watched(statement, *arguments):
        _track.progress[lane] = time.monotonic()
        try:
            return statement(*arguments)
        finally:
            _track.progress[lane] = BUSY

    def commit(really_commit=connection.commit):
        if lane == leader:
            hold_once()
        watched(really_commit)

    connection.ensure_connection()
    _track.barriers[lanes].wait(PATIENCE_SECONDS)
    if leader not in (None, lane):
        assert _track.leader_is_held.wait(PATIENCE_SECONDS)
    started = time.monotonic()
    try:
        with connection.execute_wrapper(execute), mock.patch.object(connections["default"], "commit", commit):
            result = action()
    except (Refused, PermissionDenied) as refusal:
        result = Lost(str(refusal))
    finally:
        _track.progress[lane] = FINISHED
        if lane == leader:
            _track.leader_is_held.set()
    return Run(True if result is None else result, os.getpid(), started, time.monotonic())


def _await_rivals(lanes):
    def is_settled(progress):
        return progress == FINISHED or (progress != BUSY and time.monotonic() - progress > BLOCKED_SECONDS)

    deadline = time.monotonic() + PATIENCE_SECONDS
    while not all(is_settled(_track.progress[lane]) for lane in lanes):
        assert time.monotonic() < deadline, "A rival neither finished nor waited for the database."
        time.sleep(0.005)
