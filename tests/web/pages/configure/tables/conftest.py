import pytest

from queueconf.web.apps.clusters.actions import import_cluster
from tests.web.samples import spec_of, xml


@pytest.fixture
def cluster_with(cast):
    """Gives the address of a cluster that has the usual queues, other keys and other parts of a spec."""

    def make(keys=None, text=None, **parts):
        spec = spec_of(text or xml(keys))
        presets = parts.pop("uses", {})
        queues = {
            path: each.model_copy(update={"presets": presets.get(path, ())}) for path, each in spec.queues.items()
        }
        import_cluster(cast.site_admin, "beta", spec.model_copy(update={"queues": queues, **parts}))
        return "/clusters/beta/latest"

    return make
