import pytest

from queueconf.evaluation.cache import Cache
from queueconf.web.apps.job_replay import run
from tests.web.cast import client_of


@pytest.fixture(autouse=True)
def forget_runs(monkeypatch):
    def forget():
        monkeypatch.setattr(run, "_runs", Cache(capacity=9, weigh=lambda each: 1))

    forget()
    monkeypatch.setattr("queueconf.web.pages.preview.job_replay.views.job_lists.SECONDS_PER_POLL", 600)
    return forget


@pytest.fixture
def viewer(cast):
    return client_of(cast.viewer)
