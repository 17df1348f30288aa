"""Background work in tests."""

import time

from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from queueconf.web.apps.background.task_queue import QUEUES, run_next_task


def run_tasks():
    """Runs every task that is due, and those that they add. Returns how many ran, and fails where one raises."""
    count = 0
    while row := run_next_task(QUEUES, "tests"):
        assert row.status == "SUCCESSFUL", row.traceback
        count += 1
    return count


def end_pauses():
    """Makes every deferred task due."""
    DBTaskResult.objects.filter(status="READY").update(run_after=timezone.now())


def eventually(check):
    """For what a real worker does. The limit only keeps a failure from hanging."""
    deadline = time.monotonic() + 90
    while not (found := check()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return found
