from queueconf.core.spec.model import NodeGroup
from queueconf.web.apps.clusters.actions import import_cluster
from tests.web.samples import spec_of, xml

NODES = (NodeGroup(count=10, resources="memory-mb=10240,vcores=10"),)
NOT_LEGACY = {"legacy-queue-mode.enabled": "false"}


def children(parent="root", **capacities):
    return {f"{parent}.queues": ",".join(capacities)} | {
        f"{parent}.{name}.capacity": text for name, text in capacities.items()
    }


def cluster_of(cast, keys, **fields):
    """The address of its latest revision."""
    import_cluster(cast.site_admin, "beta", spec_of(xml(keys=keys)).model_copy(update={"nodes": NODES} | fields))
    return "/clusters/beta/latest/"
