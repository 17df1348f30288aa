"""Reports whether the background worker is running and keeps up with its tasks."""

from datetime import timedelta
from typing import Any

from django.db.models import Case, Count, F, Max, Min, When
from django.utils import timezone
from django_tasks_db.models import DBTaskResult, get_date_max

from queueconf.web.apps.background.models import HEARTBEAT_TIMEOUT, STARTING_WORKER_ID, Heartbeat

LONGEST_NORMAL_WAIT = timedelta(minutes=2)


class FailedTask:
    def __init__(self, task: DBTaskResult[Any, Any]) -> None:
        self.name, self.at = task.task_path.rpartition(".")[2], task.finished_at
        error_name = task.exception_class_path.rpartition(".")[2]
        _, found, message = task.traceback.rpartition(f"{error_name}: ")
        self.error = f"{error_name}: {message.strip()}" if found else error_name


class WorkerHealth:
    def __init__(self) -> None:
        # For a task that is to run at once, django-tasks-db stores the latest possible date as `run_after`.
        due_at = Case(When(run_after=get_date_max(), then=F("enqueued_at")), default=F("run_after"))
        due = DBTaskResult.objects.ready().aggregate(count=Count("pk"), since=Min(due_at))
        self.waiting, self.waiting_since = due["count"], due["since"]
        self.is_behind = self.waiting_since is not None and timezone.now() - self.waiting_since > LONGEST_NORMAL_WAIT
        self.last_beat = Heartbeat.objects.exclude(worker_id=STARTING_WORKER_ID).aggregate(last=Max("at"))["last"]
        self.is_running = self.last_beat is not None and timezone.now() - self.last_beat < HEARTBEAT_TIMEOUT
        failed = DBTaskResult.objects.failed().order_by("-finished_at")[:20]
        self.failures = [FailedTask(task) for task in failed]
