"""Warns where a refresh gives another result than a restart with the same file would."""

from collections.abc import Iterator

from queueconf.core.edits import SetValue
from queueconf.core.results.findings import Finding, Fix
from queueconf.core.results.provenance import format_percent, format_value
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check.codes import make_finding
from queueconf.schedulers.yarn.check.uncertainty import unverifiable_site_changes
from queueconf.schedulers.yarn.resolve.live_queues import with_live_queues
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.scheduler_wide import SCHEDULER_WIDE
from queueconf.schedulers.yarn.resolve.tree import YarnTree

# A smaller difference in share comes only from the order in which floats are added.
NOTICEABLE_SHARE = 1e-5


def differences_from_restart(refreshed: YarnTree) -> Iterator[Finding]:
    restarted = with_live_queues(YarnTree(refreshed.config.at_start))
    running = refreshed.running
    unsure = unverifiable_site_changes(running.config.at_start, refreshed.config.at_start) if running else []
    kept = [
        name for name, row in SCHEDULER_WIDE.items() if row.needs_restart and refreshed.get(name) != restarted.get(name)
    ]
    for name in (name for name in kept if name not in unsure):
        now, later = format_value(refreshed.get(name)), format_value(restarted.get(name))
        message = f"{name} stays {now} until a restart makes it {later}."
        yield make_finding(
            refreshed, "refresh-differs", message, key=keys.key_for(name), site=SCHEDULER_WIDE[name].site_only
        )
    waiting = [refreshed.root]
    while waiting:
        if (queue := waiting.pop()).path not in refreshed.reach:
            continue
        other = restarted.find(queue.path)
        # Descendants of a queue that differs would only repeat it.
        if other and not queue.dynamic and (found := _first_difference(queue, other, with_shares=not kept)):
            yield found
        else:
            waiting += reversed(queue.children)


def _first_difference(queue: YarnQueue, restarted: YarnQueue, *, with_shares: bool) -> Finding | None:
    def differs(name: str, after_refresh: str, after_restart: str, fix: Fix | None = None) -> Finding:
        message = f"{queue.path} {after_refresh} after a refresh, but {after_restart} after a restart."
        return make_finding(queue.tree, "refresh-differs", message, queue.path, queue.key(name), fix)

    if queue.kind is not restarted.kind:
        return differs("queues", f"is a {queue.kind}", f"a {restarted.kind}")
    if queue.stopped != restarted.stopped:
        state = restarted.get("state")
        fix = Fix(f"Set it to {state}", (SetValue(at=queue.address("state"), value=state),))
        return differs("state", f"is {queue.get('state')}", state, fix)
    if not with_shares:
        return None
    for label in queue.labels:
        one, other = queue.effective_share(label).fraction, restarted.effective_share(label).fraction
        if abs(one - other) > NOTICEABLE_SHARE:
            where = f" of {label}" if label else ""
            return differs(
                keys.with_label(label, "capacity"), f"is guaranteed {format_percent(one)}{where}", format_percent(other)
            )
    return None
