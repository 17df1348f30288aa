from queueconf.core.protocols.live import Endpoint, ProcedureStep
from queueconf.core.results.rollout import StepKind
from queueconf.core.text.inputs import InputFile
from queueconf.schedulers.importing import import_spec
from queueconf.schedulers.registry import DEFAULT_SCHEDULER
from queueconf.schedulers.yarn.keys import PREFIX
from queueconf.schedulers.yarn.rollout import payloads
from queueconf.web.apps.clusters.actions import import_cluster
from queueconf.web.apps.rollout.actions import mark_deployed
from tests.web.apps.live.support import connected
from tests.web.samples import KEYS, xml

CONNECTOR = DEFAULT_SCHEDULER.connector
_OLD_KEYS = {key: text for key, text in KEYS.items() if "auto-queue-creation-v2" not in key} | {
    "root.users.auto-create-child-queue.enabled": "true",
    "root.users.leaf-queue-template.capacity": "10",
}


def conf(version, changes=None):
    """Each user gets a dynamic queue under root.users."""
    return xml(changes, keys=_OLD_KEYS if version == "3.3" else KEYS)


def spec_of(version, changes=None):
    return import_spec([InputFile("capacity-scheduler.xml", conf(version, changes).encode())], version=version)


def adopt_cluster(cast, version, *addresses, **options):
    """The cast moves to a cluster of that version, whose revision 1 is deployed."""
    cluster = import_cluster(cast.site_admin, "real", spec_of(version))
    cast.cluster.grants.update(cluster=cluster)
    cast.cluster = cluster
    connected(cast, *addresses, **options)
    mark_deployed(cast.cluster_admin, cast.latest)


def endpoint_of(served, **options):
    return Endpoint((served.address,), **{"user": "yarn", "timeout": 120} | options)


def payload(changes):
    return payloads.body({PREFIX + key: text for key, text in changes.items()}, set())


def change_by_hand(endpoint, changes):
    CONNECTOR.send(
        endpoint, endpoint.addresses[0], ProcedureStep(kind=StepKind.APPLY, text="", payload=payload(changes).decode())
    )
