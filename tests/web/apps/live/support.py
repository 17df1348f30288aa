from queueconf.core import edits
from queueconf.core.protocols.live import Endpoint
from queueconf.schedulers.registry import DEFAULT_SCHEDULER
from queueconf.web.apps.live import apply_actions, connection_actions
from queueconf.web.apps.live.drift_status import DriftStatus
from tests.web.cast import afresh
from tests.web.samples import setting
from tests.web.tasks import end_pauses, run_tasks

LIVE = "/clusters/alpha/live/"
# Stop, drain and apply.
WITHOUT_STREAMING = [edits.RemoveQueue(queue="root.prod.streaming"), *setting("100", name="capacity")]


def connected(cast, *addresses, cluster=None, **options):
    endpoint = Endpoint(addresses, **{"user": "yarn", "timeout": 120} | options)
    return connection_actions.connect(cast.site_admin, cluster or cast.cluster, endpoint)


def pulled(cast, cluster=None):
    connection = connection_actions.pull_reading(cast.site_admin, afresh(cluster or cast.cluster))
    assert not connection.problem
    return DriftStatus.required(connection)


def started(cast, revision, **options):
    pulled(cast, revision.cluster)
    seen = apply_actions.confirmation_digest(*apply_actions.plan_apply(afresh(revision.cluster), revision))
    return apply_actions.start(cast.cluster_admin, afresh(revision), seen=seen, **options)


def worked_on(apply):
    """As far as it gets without a pause."""
    end_pauses()
    run_tasks()
    return afresh(apply)


def read(*addresses, timeout=60, **options):
    return DEFAULT_SCHEDULER.connector.read(Endpoint(addresses, "yarn", timeout=timeout, **options))
