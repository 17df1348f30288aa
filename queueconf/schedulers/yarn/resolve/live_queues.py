"""Adds what a scheduler snapshot shows to a tree: dynamic queues, queue states and counts of applications."""

from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.resolve import v1_parents
from queueconf.schedulers.yarn.resolve.carryover import RUNNING
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.queue_kinds import CreationMethod
from queueconf.schedulers.yarn.resolve.tree import AnyTree


def with_live_queues(tree: AnyTree) -> AnyTree:
    """Adds the snapshot's dynamic queues, except those whose parents no longer create queues."""
    for live in tree.spec.live or ():
        parent_path, _, name = live.path.rpartition(".")
        # Hadoop 3.3 leaves the dots of a user's name in the name of their queue.
        while live.dynamic and not tree.release.has_rule_engine and "." in parent_path and not tree.find(parent_path):
            parent_path = parent_path.rpartition(".")[0]
            name = live.path.removeprefix(parent_path + ".")
        parent = tree.find(parent_path) if live.dynamic else None
        if parent is None or not parent.creates_queues or tree.find(live.path):
            continue
        if not parent.is_v1_parent:
            tree.add(YarnQueue(tree, parent, name, CreationMethod.V2_LEAF if live.leaf else CreationMethod.V2_PARENT))
        elif live.leaf:
            v1_parents.grant_capacity(parent, name)
            tree.add(YarnQueue(tree, parent, name, CreationMethod.V1_LEAF))
    return tree


def with_live_states(tree: AnyTree, *, as_edited: bool = False) -> AnyTree:
    """Adds the snapshot's states and counts, for a refresh or a simulation. Elsewhere they would hide edits of `state`.

    With `as_edited` the file may be newer than the snapshot, so its keys stop and start queues as a refresh would.
    """
    for live in tree.spec.live or ():
        if queue := tree.find(live.path):
            queue.held_back = live.held_back
            if not (as_edited and (live.state == RUNNING or _is_started_by_key(queue))):
                queue.live_state = live.state
            if not queue.is_leaf:
                continue
            for holder in queue.lineage():
                holder.applications += live.applications
                # Asking for a container on a label makes YARN keep figures for that label.
                if live.applications > live.held_back and (label := _am_label(queue)):
                    holder.partitions |= {label}
    tree.invalidate_shares()
    return tree


def _am_label(queue: YarnQueue) -> str:
    of_site = queue.tree.get(keys.AM_LABEL)
    return java.trim(of_site) if of_site else queue.get("default-node-label-expression") or ""


def _is_started_by_key(queue: YarnQueue) -> bool:
    return queue.has_own("state") and queue.as_written("state").value == RUNNING
