import pytest
from django.db import connection

from tests.web.cast import Cast, client_of
from tests.web.results import StandInWorker


@pytest.fixture(autouse=True)
def no_work_in_transactions(monkeypatch):
    """Fails any test in which a verdict, effects or a plan would be worked out while a transaction is open."""
    monkeypatch.setattr(
        "queueconf.web.apps.results.runner.is_in_transaction",
        lambda: any(not block._from_testcase for block in connection.atomic_blocks),
    )
    monkeypatch.setattr(
        "queueconf.web.apps.results.runner.report_work_in_transaction",
        lambda work: pytest.fail(f"{type(work).__name__} was asked for inside a transaction."),
    )


@pytest.fixture
def worker(db, monkeypatch):
    return StandInWorker(monkeypatch)


@pytest.fixture
def cast(db):
    return Cast()


@pytest.fixture
def editor(cast):
    return client_of(cast.editor)


@pytest.fixture
def site_admin(cast):
    return client_of(cast.site_admin)
