import pytest

from queueconf.web.apps.rollout.actions import mark_deployed
from tests.web.apps.live.standin import standing_in
from tests.web.apps.live.support import connected
from tests.web.cast import client_of


@pytest.fixture
def standin(cast):
    """It runs revision 1, which is marked as deployed."""
    with standing_in() as running:
        connected(cast, running.address)
        mark_deployed(cast.cluster_admin, cast.latest)
        yield running


@pytest.fixture
def admin(cast):
    return client_of(cast.cluster_admin)
