"""Takes tasks from their queues.

django-tasks-db's own loop takes SQLite's write lock each time that it looks for work, and dies where it cannot.
"""

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.db import transaction
from django_tasks_db.management.commands.db_worker import Worker
from django_tasks_db.models import DBTaskResult

Row = DBTaskResult[Any, Any]
QUEUES: Sequence[str] = settings.TASKS["default"]["QUEUES"]


def run_next_task(queues: Sequence[str], worker_id: str) -> Row | None:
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
