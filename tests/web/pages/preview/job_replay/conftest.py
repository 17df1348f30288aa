import pytest

from queueconf.evaluation import cache
from queueconf.web.apps.job_replay.run import PlayJobs
from tests.web.cast import client_of


@pytest.fixture(autouse=True)
def forget_runs(monkeypatch):
    kept = {key: entry for key, entry in cache._entries.items() if key[0] != PlayJobs.__name__}
    monkeypatch.setattr(cache, "_entries", kept)


@pytest.fixture
def viewer(cast):
    return client_of(cast.viewer)
