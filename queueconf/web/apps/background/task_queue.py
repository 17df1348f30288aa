"""Runs the tasks in the database's queues, requeues those that were interrupted, and prunes old ones.

django-tasks-db leaves the last two to its user. Its own loop is not used, because it takes SQLite's write lock each
time that it looks for work, and dies when it cannot get it.
"""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django_tasks import TaskResultStatus
from django_tasks_db.management.commands.db_worker import Worker
from django_tasks_db.models import DBTaskResult

from queueconf.web.apps.background.models import Heartbeat

TaskRow = DBTaskResult[Any, Any]
QUEUES: Sequence[str] = settings.TASKS["default"]["QUEUES"]


# A task is given up after this many starts, since it may be what kills its worker.
MOST_STARTS = 3
SUCCESSES_KEPT = timedelta(days=1)
FAILURES_KEPT = timedelta(days=30)
DATABASE_OUTAGE_ERRORS = ("django.db.utils.OperationalError", "django.db.utils.InterfaceError")


class CutShort(Exception):
    """Recorded as the failure of a task whose worker died each time that it ran."""


def run_next_task(queues: Sequence[str], worker_id: str) -> TaskRow | None:
    """Runs one task that is due, if there is any. Finding none costs one read."""
    due = DBTaskResult.objects.ready().filter(queue_name__in=queues)
    if not due.exists():
        return None
    with transaction.atomic():
        row = due.get_locked()
        if row is None:
            return None
        row.claim(worker_id)
    runner = Worker(
        queue_names=list(queues),
        excluded_queue_names=[],
        backend_name=row.backend_name,
        worker_id=worker_id,
        interval=0,
        batch=True,
        startup_delay=False,
        max_tasks=1,
    )
    runner.run_task(row)
    return row


def record_heartbeat(worker_id: str) -> None:
    if not Heartbeat.objects.filter(worker_id=worker_id).update(at=timezone.now()):
        Heartbeat.objects.create(worker_id=worker_id, at=timezone.now())


def delete_heartbeat(worker_id: str) -> None:
    """Lets the next worker take over at once whatever this one has not finished."""
    Heartbeat.objects.filter(worker_id=worker_id).delete()


def requeue_interrupted_tasks() -> None:
    """Requeues the tasks whose worker has died, and those that failed because the database was unavailable."""
    # Tasks are read before heartbeats. A worker records a heartbeat before it claims a task, so none is missed.
    running = list(DBTaskResult.objects.running())
    live = set(Heartbeat.live().values_list("worker_id", flat=True))
    for row in running:
        if row.worker_ids[-1] not in live:
            _requeue(row)
    for row in DBTaskResult.objects.failed().filter(exception_class_path__in=DATABASE_OUTAGE_ERRORS):
        if len(row.worker_ids) < MOST_STARTS:
            _requeue(row)


def requeue_own_tasks(queue: str, worker_id: str) -> None:
    """Requeues what a living worker was running when it lost the database, and so could not record as ended."""
    for row in DBTaskResult.objects.running().filter(queue_name=queue):
        if row.worker_ids[-1] == worker_id:
            _requeue(row)


def prune_tasks() -> None:
    now = timezone.now()
    old_success = Q(status=TaskResultStatus.SUCCESSFUL, finished_at__lt=now - SUCCESSES_KEPT)
    DBTaskResult.objects.finished().filter(old_success | Q(finished_at__lt=now - FAILURES_KEPT)).delete()
    Heartbeat.objects.filter(at__lt=now - FAILURES_KEPT).delete()


def _requeue(row: TaskRow) -> None:
    if len(row.worker_ids) >= MOST_STARTS:
        row.set_failed(CutShort(f"Its worker stopped while it ran, {MOST_STARTS} times."))
    else:
        # The filter matches nothing if another worker has requeued it in the meantime.
        unchanged = DBTaskResult.objects.filter(pk=row.pk, status=row.status, started_at=row.started_at)
        unchanged.update(status=TaskResultStatus.READY, finished_at=None)
