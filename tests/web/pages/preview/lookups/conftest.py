import pytest

from queueconf.web.apps.clusters.actions import load_example
from tests.web.cast import client_of


@pytest.fixture
def viewer(cast):
    return client_of(cast.viewer)


@pytest.fixture
def example(site_admin):
    """Opens a page of the example cluster."""
    load_example()
    return lambda page, **state: site_admin.get(f"/clusters/warehouse/latest/simulate/{page}/", state)
