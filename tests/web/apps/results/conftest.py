import pytest
from django.core.management import call_command
from django.db import connection

from queueconf.evaluation import cache, work
from tests.races.conftest import connected
from tests.races.postgres import postgres
from tests.web.cast import Cast
from tests.web.results import StandInWorker


@pytest.fixture(scope="package")
def postgres_url(django_db_blocker):
    with postgres() as url:
        with connected(url, django_db_blocker):
            call_command("migrate", verbosity=0)
        yield url


@pytest.fixture(params=[pytest.param("sqlite", marks=pytest.mark.django_db(transaction=True)), "postgresql"])
def database(request, django_db_blocker):
    """A database whose transactions really commit."""
    if request.param == "sqlite":
        request.getfixturevalue("transactional_db")
        yield
        return
    with connected(request.getfixturevalue("postgres_url"), django_db_blocker):
        assert connection.vendor == "postgresql"
        yield
        call_command("flush", interactive=False, verbosity=0)


@pytest.fixture
def cast(database):
    return Cast()


@pytest.fixture
def worker(database, monkeypatch):
    return StandInWorker(monkeypatch)


@pytest.fixture
def all_is_large(monkeypatch):
    monkeypatch.setattr(work, "MOST_QUEUES_INLINE", 0)
    monkeypatch.setattr(cache, "_entries", {})
