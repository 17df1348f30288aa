"""What django-tasks-db leaves to its user: tasks that were cut short, and rows that pile up."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone
from django_tasks import TaskResultStatus
from django_tasks_db.models import DBTaskResult

from queueconf.web.apps.background.models import Heartbeat
from queueconf.web.apps.background.queues import Row

# The task itself may be what kills its worker.
MOST_STARTS = 3
SUCCESSES_KEPT = timedelta(days=1)
FAILURES_KEPT = timedelta(days=30)
DATABASE_WAS_AWAY = ("django.db.utils.OperationalError", "django.db.utils.InterfaceError")


class CutShort(Exception):
    pass


def record_heartbeat(worker_id: str) -> None:
    if not Heartbeat.objects.filter(worker_id=worker_id).update(at=timezone.now()):
        Heartbeat.objects.create(worker_id=worker_id, at=timezone.now())


def delete_heartbeat(worker_id: str) -> None:
    """Lets the next worker take over at once whatever this one has not finished."""
    Heartbeat.objects.filter(worker_id=worker_id).delete()


def requeue_interrupted_tasks() -> None:
    # In this order, since a worker beats before it claims.
    running = list(DBTaskResult.objects.running())
    live = set(Heartbeat.live().values_list("worker_id", flat=True))
    for row in running:
        if row.worker_ids[-1] not in live:
            _start_again(row)
    for row in DBTaskResult.objects.failed().filter(exception_class_path__in=DATABASE_WAS_AWAY):
        if len(row.worker_ids) < MOST_STARTS:
            _start_again(row)


def release(queue: str, worker_id: str) -> None:
    """For a worker that lives, but lost the database before it could record how its task ended."""
    for row in DBTaskResult.objects.running().filter(queue_name=queue):
        if row.worker_ids[-1] == worker_id:
            _start_again(row)


def prune_tasks() -> None:
    now = timezone.now()
    old_success = Q(status=TaskResultStatus.SUCCESSFUL, finished_at__lt=now - SUCCESSES_KEPT)
    DBTaskResult.objects.finished().filter(old_success | Q(finished_at__lt=now - FAILURES_KEPT)).delete()
    Heartbeat.objects.filter(at__lt=now - FAILURES_KEPT).delete()


def _start_again(row: Row) -> None:
    if len(row.worker_ids) >= MOST_STARTS:
        row.set_failed(CutShort(f"Its worker stopped while it ran, {MOST_STARTS} times."))
    else:
        # Unless another worker has done so in the meantime.
        unchanged = DBTaskResult.objects.filter(pk=row.pk, status=row.status, started_at=row.started_at)
        unchanged.update(status=TaskResultStatus.READY, finished_at=None)
