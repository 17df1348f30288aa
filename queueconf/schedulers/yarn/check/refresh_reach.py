"""Finds the queues that a refresh has to be checked for: those that the change reaches, and a few others.

Any other queue comes through a refresh just as a start leaves it, and has no finding.
"""

from collections.abc import Iterator

from queueconf.schedulers.yarn import java
from queueconf.schedulers.yarn.check import siblings, startup
from queueconf.schedulers.yarn.resolve import legacy_shares
from queueconf.schedulers.yarn.resolve.config import Config
from queueconf.schedulers.yarn.resolve.configured_shares import CapacityType
from queueconf.schedulers.yarn.resolve.property_row import QueueKind
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.reach import EVERYTHING, Reach
from queueconf.schedulers.yarn.resolve.tree import YarnTree

# The most that one addition of 32-bit floats can be off, relative to its result.
_FLOAT_ERROR = 1.2e-7
# With no more siblings than this, the order in which their weights are added moves no share noticeably.
_FEW_SIBLINGS = 20


def reach_of_refresh(running: YarnTree, new: Config) -> Reach:
    reach = running.reach | new.at_start.reach_from(running.config.at_start)
    if reach.is_everything:
        return reach
    return reach | _changed_since_start(running) | reach_of_any_refresh(YarnTree(new.at_start))


def reach_of_any_refresh(started: YarnTree) -> Reach:
    """Returns the queues that a refresh may refuse or alter, even if it changes no key."""
    # Outside legacy mode, a refresh serves all siblings in another order.
    if not started.is_legacy or started.config.from_core_site():
        return EVERYTHING
    return Reach.of(started.for_each_queue(_if_any_refresh_may_alter), startup.paths_with_findings(started))


def _changed_since_start(running: YarnTree) -> Reach:
    """Returns the queues that have dynamic children, or a state or a label that their keys do not give them."""
    found = running.found_queues
    restated = [queue for queue in found if queue.live_state and queue.live_state != queue.as_written("state").value]
    relabelled = [queue.path for queue in found if len(queue.partitions) > len(queue.labels)]
    return Reach.of([*running.dynamic_parents, *(queue.path for queue in restated)], relabelled)


def _if_any_refresh_may_alter(queue: YarnQueue) -> Iterator[str]:
    is_plain = queue.is_leaf or (queue.kind is QueueKind.PARENT and queue.child_names)
    if not is_plain or _has_amounts_that_do_not_fit(queue) or (not queue.is_leaf and _does_order_matter(queue)):
        yield queue.path


def _has_amounts_that_do_not_fit(queue: YarnQueue) -> bool:
    """A refresh compares amounts as shares of the nodes, so it agrees with a start only if every resource fits."""
    for label in queue.partitions:
        own = queue.configured_share(label)
        if not (own.amounts or own.maximum_amounts):
            continue
        pairs = [(own.amounts, own.maximum_amounts)]
        if queue.parent:
            pairs.append((own.maximum_amounts, queue.parent.configured_share(label).maximum_amounts))
        if own.amounts and not queue.is_leaf:
            pairs.append((legacy_shares.children_amounts(queue, label), own.amounts))
        if any(room and not queue.tree.calculator.fits(part, room) for part, room in pairs):
            return True
    return False


def _does_order_matter(parent: YarnQueue) -> bool:
    """A refresh checks and adds up the children in another order than a start."""
    children = parent.child_queues
    if len(children) > len(parent.children):
        return True  # A name that is listed twice counts once after a refresh.
    has_amounts = CapacityType.ABSOLUTE in legacy_shares.child_capacity_types(parent)
    for label in parent.partitions:
        shares = [child.configured_share(label) for child in children]
        total, error = java.f32_sum(share.fraction for share in shares), 2 * len(shares) * _FLOAT_ERROR
        # Amounts hide from YARN the percentages that come before them.
        if total and (has_amounts or not abs(1 - total) + error < siblings.TOLERANCE):
            return True
        if len(shares) > _FEW_SIBLINGS and any(share.weight and share.weight % 1 for share in shares):
            return True
    return False
