import threading
from contextlib import contextmanager

import pytest
from django.db import OperationalError
from django_tasks_db.models import DBTaskResult

from queueconf.web.apps.background import worker
from tests.web.apps.background.samples import fail, hang, note, released
from tests.web.tasks import eventually


@pytest.fixture(autouse=True)
def hurried(transactional_db, monkeypatch):
    for name in ("IDLE_SECONDS", "RETRY_SECONDS"):
        monkeypatch.setattr(worker, name, 0.02)


@contextmanager
def working(*chores):
    running = worker.Worker(chores)
    thread = threading.Thread(target=running.run)
    thread.start()
    try:
        yield
    finally:
        running.stop()
        thread.join()


def test_a_task_that_hangs_or_raises_holds_up_no_other_queue(done):
    hang.using(queue_name="webhook").enqueue()
    with working():
        eventually(DBTaskResult.objects.running().exists)
        fail.enqueue(False)
        note.enqueue("rebased")
        note.using(queue_name="mail").enqueue("mailed")
        eventually(lambda: sorted(done) == ["mailed", "rebased", "tried"])
        released.set()


def test_two_workers_run_each_task_once_and_do_their_chores(done):
    for number in range(40):
        note.enqueue(number)
    chores = []
    with working(lambda: chores.append("one")), working(lambda: chores.append("two")):
        eventually(lambda: DBTaskResult.objects.successful().count() == 40 and len(chores) == 2)
    assert sorted(done) == list(range(40))


def test_it_outlives_a_database_that_goes_away_in_the_middle_of_a_task(done, monkeypatch):
    def save(row, **options):
        if row.finished_at and len(done) == 1:
            raise OperationalError("the server closed the connection")
        return really_save(row, **options)

    really_save = DBTaskResult.save
    monkeypatch.setattr(DBTaskResult, "save", save)
    note.enqueue("run")
    with working():
        eventually(DBTaskResult.objects.successful().exists)
    assert done == ["run", "run"]
