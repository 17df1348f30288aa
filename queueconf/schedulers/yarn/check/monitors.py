"""What the monitor that removes idle queues needs in order to start."""

from collections.abc import Iterator

from queueconf.core.results.findings import Finding
from queueconf.schedulers.yarn.check.codes import finding
from queueconf.schedulers.yarn.check.parsing import unparsable
from queueconf.schedulers.yarn.resolve.scheduler_wide import POLICIES
from queueconf.schedulers.yarn.resolve.settings import key_for
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate.expiry import EXPIRATION, POLICY, REMOVAL
from queueconf.schedulers.yarn.simulate.monitors import why_not_running
from queueconf.schedulers.yarn.values import types


def deletion_policy(tree: YarnTree) -> Iterator[Finding]:
    if why_not_running(tree, POLICY):
        return
    if REMOVAL not in tree.rows:
        message = f"Hadoop {tree.spec.version} has no {POLICY.rpartition('.')[2]}. Take it off the list."
        yield finding(tree, "unknown-policy", message, key=POLICIES, site=True)
        return
    yield from unparsable(tree, "", key_for(EXPIRATION), types.SECONDS, tree.reading)
    if tree.get(EXPIRATION) <= 0:
        message = "The expiration time is also the period of the monitor that removes queues, so it must be above 0."
        yield finding(tree, "bad-value", message, key=key_for(EXPIRATION))
