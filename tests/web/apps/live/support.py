from queueconf.core import edits
from queueconf.core.protocols.live import Endpoint
from queueconf.web.apps.live import applying, connecting, pulling
from queueconf.web.apps.live.standing import Standing
from tests.web.cast import afresh
from tests.web.samples import setting
from tests.web.tasks import end_pauses, run_tasks

LIVE = "/clusters/alpha/live/"
# Stop, drain and apply.
WITHOUT_STREAMING = [edits.RemoveQueue(queue="root.prod.streaming"), *setting("100", name="capacity")]


def connected(cast, *addresses, cluster=None, **options):
    endpoint = Endpoint(addresses, **{"user": "yarn", "timeout": 120} | options)
    return connecting.connect(cast.site_admin, cluster or cast.cluster, endpoint)


def pulled(cast, cluster=None):
    connection = pulling.pull(cast.site_admin, afresh(cluster or cast.cluster))
    assert not connection.problem
    return Standing.required(connection)


def started(cast, revision, **options):
    pulled(cast, revision.cluster)
    seen = applying.mark_of(*applying.proposed(afresh(revision.cluster), revision))
    return applying.start(cast.cluster_admin, afresh(revision), seen=seen, **options)


def worked_on(apply):
    """As far as it gets without a pause."""
    end_pauses()
    run_tasks()
    return afresh(apply)
