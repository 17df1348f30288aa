"""Works out which of the ResourceManager's monitors run, and checks the one that removes idle dynamic queues."""

from collections.abc import Iterator

from queueconf.core.results.findings import Finding
from queueconf.core.spec.model import Address
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check.codes import make_finding
from queueconf.schedulers.yarn.check.parsing import check_parses
from queueconf.schedulers.yarn.resolve.property_row import RM_PACKAGE
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.values import types

DELETION_POLICY = RM_PACKAGE + "scheduler.capacity.AutoCreatedQueueDeletionPolicy"
EXPIRATION_TIME = keys.V2 + "queue-expiration-time"
AUTO_REMOVAL = keys.V2 + "queue-auto-removal.enable"


def why_not_running(tree: YarnTree, policy: str) -> tuple[str, Address] | None:
    """Returns why a monitor policy does not run, and the key to change, or None if it runs."""
    switch, policies = tree.settings.in_site(keys.MONITOR_ENABLE), tree.settings.value(keys.MONITOR_POLICIES)
    if not (switch.value or switch.assumed):
        return f"{keys.MONITOR_ENABLE} is not on in {keys.SITE_FILE}", keys.site_address(keys.MONITOR_ENABLE)
    if not (policy in policies.value or policies.assumed):
        return f"{keys.MONITOR_POLICIES} does not list {policy}", keys.site_address(keys.MONITOR_POLICIES)
    if not switch.value:
        return tree.config.why_assumed_off(keys.MONITOR_ENABLE), keys.site_address(keys.MONITOR_ENABLE)
    if policy not in policies.value:
        return (
            f"{keys.MONITOR_POLICIES} is not known, and is assumed not to list {policy}",
            keys.site_address(keys.MONITOR_POLICIES),
        )
    return None


def may_run(tree: YarnTree, policy: str) -> bool:
    """Whether the policy runs, or might if the site keys that were not supplied turn it on."""
    switch, policies = tree.settings.in_site(keys.MONITOR_ENABLE), tree.settings.value(keys.MONITOR_POLICIES)
    return bool((switch.value or switch.assumed) and (policy in policies.value or policies.assumed))


def check_deletion_policy(tree: YarnTree) -> Iterator[Finding]:
    if why_not_running(tree, DELETION_POLICY):
        return
    if AUTO_REMOVAL not in tree.rows:
        message = f"Hadoop {tree.spec.version} has no {DELETION_POLICY.rpartition('.')[2]}. Take it off the list."
        yield make_finding(tree, "unknown-policy", message, key=keys.MONITOR_POLICIES, site=True)
        return
    yield from check_parses(tree, keys.key_for(EXPIRATION_TIME), types.SECONDS)
    if tree.get(EXPIRATION_TIME) <= 0:
        message = "The expiration time is also the period of the monitor that removes queues, so it must be above 0."
        yield make_finding(tree, "bad-value", message, key=keys.key_for(EXPIRATION_TIME))
