"""What a standby ResourceManager makes of a rollout.

A standby builds its queues when it starts or steps down, and hears of no refresh. It becomes active by one refresh
from those queues to the present configuration, before any node has registered. If that is refused, it stays a standby.
"""

from queueconf.core.spec.model import Spec
from queueconf.schedulers.yarn.checked_tree import failover_errors
from queueconf.schedulers.yarn.resolve.property_row import QueueKind
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree


def failover_refusal(loaded: Spec, present: Spec) -> str:
    """Why a standby that started with `loaded` would not become active, or nothing."""
    errors = failover_errors(loaded, present)
    return errors[0].message if errors else ""


def must_be_restarted(before: YarnTree, after: YarnTree) -> bool:
    """Whether the change touches what a refresh carries over from the running queues, or judges by them.

    It is not enough that a failover works right now. A standby that missed the stop of a queue takes over well, until
    a later rollout removes that queue. So a standby may miss only the changes that leave no trace in any later refresh.
    """
    if (before.config.site.set, before.config.site.final) != (after.config.site.set, after.config.site.final):
        return True
    for old in before.walk():
        new = after.find(old.path)
        if new is None or _carried_over(old) != _carried_over(new):
            return True
    return False


def _carried_over(queue: YarnQueue) -> tuple[object, ...]:
    """A leaf's maximum allocation is not among them, since a plan lowers one only by removing the leaf."""
    claims = {label: queue.configured_share(label) for label in queue.labels}
    styles = {
        label: (configured_share.weight is None, configured_share.weight == 0, bool(configured_share.amounts))
        for label, configured_share in claims.items()
    }
    # Outside legacy mode the order of the children decides who is cut short, and a refresh keeps the one it finds.
    children = None if queue.tree.is_legacy else queue.child_names
    return queue.kind, queue.stopped, styles, children, claims if queue.kind is QueueKind.PLAN else None
