import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from queueconf.web.apps.background import task_queue
from queueconf.web.apps.background.health import WorkerHealth
from queueconf.web.apps.background.models import HEARTBEAT_TIMEOUT, Heartbeat
from queueconf.web.apps.background.task_queue import QUEUES, run_next_task
from tests.web.apps.background.samples import fail, note
from tests.web.tasks import run_tasks


def test_looking_for_work_takes_no_lock(db):
    note.using(run_after=timezone.now() + timedelta(hours=1)).enqueue("later")
    with CaptureQueriesContext(connection) as queries:
        assert run_next_task(QUEUES, "one") is None
    (query,) = queries
    assert query["sql"].startswith("SELECT 1 ")


def test_a_task_is_taken_from_its_worker_only_once_that_has_fallen_silent(db, done):
    task_queue.record_heartbeat("one")
    note.enqueue("once").db_result.claim("one")
    task_queue.requeue_interrupted_tasks()
    assert run_tasks() == 0
    Heartbeat.objects.update(at=timezone.now() - HEARTBEAT_TIMEOUT)
    task_queue.requeue_interrupted_tasks()
    run_tasks()
    assert done == ["once"]


def test_a_task_that_keeps_killing_its_worker_is_given_up_and_shown(db):
    note.enqueue("never")
    for worker_id in ("one", "two", "three"):
        DBTaskResult.objects.ready().get().claim(worker_id)
        task_queue.requeue_interrupted_tasks()
    assert run_tasks() == 0
    (failure,) = WorkerHealth().failures
    assert failure.name == "note"
    assert re.match("CutShort: .* 3 times", failure.error)


@pytest.mark.parametrize(("for_the_database", "starts"), [(True, 3), (False, 1)])
def test_only_a_task_that_lost_the_database_is_repeated(db, done, for_the_database, starts):
    fail.enqueue(for_the_database)
    for _ in range(5):
        run_next_task(QUEUES, "one")
        task_queue.requeue_interrupted_tasks()
    assert done == ["tried"] * starts


def test_only_old_finished_tasks_are_pruned(db):
    kept = {("SUCCESSFUL", 0), ("FAILED", 29), ("READY", 40), ("RUNNING", 40)}
    for status, days in kept | {("SUCCESSFUL", 2), ("FAILED", 31)}:
        then = timezone.now() - timedelta(days=days)
        row = DBTaskResult.objects.filter(pk=note.enqueue(days).id)
        row.update(status=status, enqueued_at=then, finished_at=then)
    task_queue.prune_tasks()
    assert {(row.status, *row.args_kwargs["args"]) for row in DBTaskResult.objects.all()} == kept
