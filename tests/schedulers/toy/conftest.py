import pytest

from queueconf.schedulers.registry import SCHEDULERS
from tests.schedulers.toy.minimal import TOY


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(SCHEDULERS, TOY.name, TOY)
