"""Stands in for the worker process, so that a test decides when the work is done."""

import threading
from contextlib import contextmanager
from unittest import mock

from queueconf.evaluation import cache, work
from queueconf.web.apps.background.code_version import CODE_VERSION
from queueconf.web.apps.background.models import Heartbeat
from queueconf.web.apps.background.task_queue import record_heartbeat
from queueconf.web.apps.results.models import Result
from queueconf.web.apps.results.runner import StoringRunner
from queueconf.web.apps.results.worker import WorkThread, claim, due_rows


class StandInWorker:
    """Makes all work count as large, and has a cache of its own, as another process would."""

    def __init__(self, monkeypatch):
        monkeypatch.setattr(work, "MOST_QUEUES_INLINE", 0)
        monkeypatch.setattr(cache, "_entries", {})
        monkeypatch.setattr("queueconf.web.pages.workbench.waiting.PATIENCE_SECONDS", 0)
        record_heartbeat(f"{CODE_VERSION}-tests")
        self.done = []
        self._entries = {}

    def work(self):
        """Does all that was asked for, and returns the kinds of work."""
        kinds = []
        runner = StoringRunner(is_worker=True)
        with mock.patch.object(cache, "_entries", self._entries), mock.patch.object(work, "_runner", runner):
            for row in due_rows().order_by("since"):
                if claim(row.key):
                    WorkThread(row, threading.Event()).work()
                    kinds.append(row.kind)
        self.done += kinds
        return kinds

    @contextmanager
    def at_hand(self):
        """Works whenever a request waits."""

        def work_meanwhile(seconds):
            assert self.work(), "The request waits for work that it has not asked for."

        with mock.patch("queueconf.web.common.slots.pause", work_meanwhile):
            yield self

    def leave(self):
        """Takes the worker away, with all that it has made."""
        Heartbeat.objects.all().delete()
        Result.objects.all().delete()
        cache.clear_all()
