import pytest

from queueconf.core.edits import RemoveQueue
from tests.web.cast import client_of
from tests.web.samples import setting


@pytest.fixture
def viewer(cast):
    return client_of(cast.viewer)


@pytest.fixture
def removal(cast):
    """A draft that one refresh would not take."""
    return cast.draft([RemoveQueue(queue="root.prod.streaming"), *setting("100", name="capacity")])
