import pytest

from tests.web.apps.background import samples


@pytest.fixture
def done():
    samples.done.clear()
    samples.released.clear()
    yield samples.done
    samples.released.set()
