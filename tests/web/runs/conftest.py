import pytest

from queueconf.web.cache import Cache
from queueconf.web.runs import run
from tests.web.cast import client_of


@pytest.fixture(autouse=True)
def forget_runs(monkeypatch):
    def forget():
        monkeypatch.setattr(run, "_runs", Cache(capacity=9, weigh=lambda each: 1))

    forget()
    monkeypatch.setattr("queueconf.web.runs.views.results.SLICE", 600)
    return forget


@pytest.fixture
def viewer(cast):
    return client_of(cast.viewer)
