"""Works out whether a standby ResourceManager can still take over during and after a rollout.

A standby builds its queues when it starts or steps down, and hears of no refresh. It becomes active by one refresh from
those queues to the present configuration, before any node has registered. If that is refused, it stays a standby.
"""

from queueconf.schedulers.yarn.checked_tree import failover_errors
from queueconf.schedulers.yarn.resolve.config import Config
from queueconf.schedulers.yarn.resolve.property_row import QueueKind
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree


def failover_refusal(loaded: Config, present: Config) -> str:
    """Returns why a standby that started with `loaded` would not become active, or ""."""
    errors = failover_errors(loaded, present)
    return errors[0].message if errors else ""


def must_be_restarted(before: YarnTree, after: YarnTree) -> bool:
    """Whether the change touches what a refresh carries over from the running queues, or judges by them.

    It is not enough that a failover works right now. A standby that missed the stop of a queue takes over well, until
    a later rollout removes that queue. So a standby may miss only the changes that leave no trace in any later refresh.
    """
    if (before.config.site.set, before.config.site.final) != (after.config.site.set, after.config.site.final):
        return True
    pairs = ((old, after.find(old.path)) for old in before.walk(after.config.reach_from(before.config)))
    return any(new is None or _carried_over(old) != _carried_over(new) for old, new in pairs)


def _carried_over(queue: YarnQueue) -> tuple[object, ...]:
    """What a refresh keeps of a running queue. The maximum allocation is left out: a plan lowers it only by removal."""
    shares = {label: queue.configured_share(label) for label in queue.labels}
    modes = {label: (share.weight is None, share.weight == 0, bool(share.amounts)) for label, share in shares.items()}
    # Outside legacy mode the order of the children decides who is cut short, and a refresh keeps the one it finds.
    children = None if queue.tree.is_legacy else queue.child_names
    return queue.kind, queue.stopped, modes, children, shares if queue.kind is QueueKind.PLAN else None
