"""Tasks for the tests of the worker."""

import threading

from django.db import OperationalError
from django_tasks import task

done = []
released = threading.Event()


@task()
def note(word):
    done.append(word)


@task()
def hang():
    released.wait()


@task()
def fail(for_the_database):
    done.append("tried")
    raise OperationalError("database is locked") if for_the_database else ValueError("a fault")
