"""Finds the running queues that a refresh cannot update in place, and that must be removed or recreated."""

from collections.abc import Callable, Collection, Iterator
from enum import StrEnum

from queueconf.schedulers.yarn.check.allocations import ShrinkDetector
from queueconf.schedulers.yarn.check.refresh_reach import reach_of_refresh
from queueconf.schedulers.yarn.resolve.property_row import QueueKind
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.reach import Reach
from queueconf.schedulers.yarn.resolve.tree import YarnTree

ZERO_SUM = "allow-zero-capacity-sum"


class RecreateReason(StrEnum):
    """Each value completes "YARN has to recreate the queue, since …"."""

    KIND = "a refresh cannot give a queue this new kind"
    ORPHANED_CHILDREN = (
        "a parent that turns straight into a leaf leaves its dynamic queues behind, where jobs still find them"
    )
    ALLOCATION = "a refresh cannot shrink a leaf's maximum allocation"
    READ_ONCE = f"YARN reads {ZERO_SUM} only when it makes a queue"
    LISTED_UNDER_V1 = "no refresh gets past a v1 parent with listed children"
    REFUSED = "a refresh would trip over what the running queue holds"


def _topmost_matching(tree: YarnTree, reach: Reach, is_chosen: Callable[[YarnQueue], bool]) -> Iterator[YarnQueue]:
    """Yields the chosen queues below root, and within the reach, that have no chosen ancestor."""
    waiting = list(reversed(tree.root.children))
    while waiting:
        if (queue := waiting.pop()).path not in reach:
            continue
        if is_chosen(queue):
            yield queue
        else:
            waiting += reversed(queue.children)


def topmost_of(tree: YarnTree, paths: Collection[str]) -> list[YarnQueue]:
    return list(_topmost_matching(tree, Reach.of(queues=paths), lambda queue: queue.path in paths))


def subtrees_to_remove(running: YarnTree, target: YarnTree, also: Collection[str] = ()) -> list[YarnQueue]:
    """Returns the top of each subtree whose applications would lose their queue, or whose path is in `also`."""
    reach = reach_of_refresh(running, target.config) | Reach.of(queues=also)
    return list(
        _topmost_matching(running, reach, lambda queue: queue.path in also or is_gone_or_changes_kind(queue, target))
    )


def is_gone_or_changes_kind(queue: YarnQueue, target: YarnTree) -> bool:
    if queue.is_reservation:
        return False
    if new := target.find(queue.path):
        return new.kind is not queue.kind
    if not (queue.dynamic and queue.parent):
        return True
    # A parent that the target does not list is a dynamic one that stays.
    parent = target.find(queue.parent.path)
    return parent is not None and not (parent.creates_queues and parent.kind is queue.parent.kind)


def queues_to_recreate(running: YarnTree, target: YarnTree) -> dict[str, RecreateReason]:
    """Returns the queues that both trees have, but that must be absent for one refresh, each with the reason."""
    reached = running.walk(reach_of_refresh(running, target.config))
    pairs = ((queue, target.find(queue.path)) for queue in reached if not queue.is_reservation)
    shrinking = ShrinkDetector(running, target)
    return {old.path: why for old, new in pairs if new and (why := _recreate_reason(old, new, shrinking))}


def _recreate_reason(old: YarnQueue, new: YarnQueue, shrinking: ShrinkDetector) -> RecreateReason | None:
    if old.is_leaf:
        return RecreateReason.ALLOCATION if new.is_leaf and shrinking.resource(old, new) else None
    if new.is_leaf and old.kind is not QueueKind.MANAGED:
        return RecreateReason.ORPHANED_CHILDREN if old.creates_queues and not old.dynamic else None
    if old.kind is not new.kind:
        return RecreateReason.KIND
    if has_listed_v1_children(old) or has_listed_v1_children(new):
        return RecreateReason.LISTED_UNDER_V1
    return RecreateReason.READ_ONCE if ZERO_SUM in new.tree.rows and old.get(ZERO_SUM) != new.get(ZERO_SUM) else None


def has_listed_v1_children(queue: YarnQueue) -> bool:
    return queue.kind is QueueKind.MANAGED and bool(queue.child_names)
