"""What the monitor that removes idle queues needs in order to start."""

from collections.abc import Iterator

from queueconf.core.results.findings import Finding
from queueconf.schedulers.yarn.check.codes import make_finding
from queueconf.schedulers.yarn.check.parsing import check_parses
from queueconf.schedulers.yarn.resolve.scheduler_wide import MONITOR_POLICIES
from queueconf.schedulers.yarn.resolve.settings import key_for
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate.queue_expiry import AUTO_REMOVAL, DELETION_POLICY, EXPIRATION_TIME
from queueconf.schedulers.yarn.simulate.time_caveats import why_not_running
from queueconf.schedulers.yarn.values import types


def check_deletion_policy(tree: YarnTree) -> Iterator[Finding]:
    if why_not_running(tree, DELETION_POLICY):
        return
    if AUTO_REMOVAL not in tree.rows:
        message = f"Hadoop {tree.spec.version} has no {DELETION_POLICY.rpartition('.')[2]}. Take it off the list."
        yield make_finding(tree, "unknown-policy", message, key=MONITOR_POLICIES, site=True)
        return
    yield from check_parses(tree, "", key_for(EXPIRATION_TIME), types.SECONDS, tree.parse_context)
    if tree.get(EXPIRATION_TIME) <= 0:
        message = "The expiration time is also the period of the monitor that removes queues, so it must be above 0."
        yield make_finding(tree, "bad-value", message, key=key_for(EXPIRATION_TIME))
