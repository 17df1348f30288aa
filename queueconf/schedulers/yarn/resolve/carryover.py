"""Works out what a refresh keeps of the running queues: their objects, their dynamic children and their states."""

from typing import TYPE_CHECKING

from queueconf.core.results.provenance import Resolved, Source
from queueconf.schedulers.yarn import java
from queueconf.schedulers.yarn.resolve import lookup, value_chain
from queueconf.schedulers.yarn.resolve.property_row import Property

if TYPE_CHECKING:
    from queueconf.schedulers.yarn.resolve.queue import YarnQueue

RUNNING, STOPPED = "RUNNING", "STOPPED"


def find_queue_before_refresh(queue: "YarnQueue") -> "YarnQueue | None":
    """Returns the running queue that a refresh updates in place to become this one, or None if YARN makes a new one.

    A queue that turns from leaf to parent, or back, is made anew along with all below it.
    """
    tree = queue.tree
    if tree.parsed is None or tree.running is None or (queue.parent and queue.parent.before_refresh is None):
        return None
    old = tree.running.find(queue.path)
    return old if old and old.is_leaf == queue.is_leaf else None


def merge_children(parent: "YarnQueue", old_parent: "YarnQueue", listed: list["YarnQueue"]) -> list["YarnQueue"]:
    """Returns a parent's children after a refresh: those in the new file, and the dynamic ones that it had."""
    new = {child.path: child for child in listed}
    old = {child.path: child for child in old_parent.child_queues}
    # YARN merges them in a hash map, and its order decides float sums and who is cut short.
    order = [*old | new] if parent.is_v1_parent else java.hash_order(old | dict.fromkeys(java.hash_order(new)))
    return [
        new.get(path) or type(parent)(parent.tree, parent, old[path].name, old[path].creation_method)
        for path in order
        if path in new or (old[path].dynamic and not old[path].is_reservation)
    ]


def resolve_state(queue: "YarnQueue", row: Property, _: str) -> Resolved:
    """Resolves `state`, which a scheduler snapshot or a refresh can make differ from what the keys say."""
    looked_up, tree = lookup.look_up(queue, row), queue.tree
    if queue.live_state:
        return value_chain.overrule(
            looked_up, Resolved(queue.live_state, Source.DERIVED, "as the ResourceManager reported it")
        )
    if queue.before_refresh is None:
        new = tree.parsed and tree.parsed.find(queue.path)
        return new.value(row.name) if new else looked_up
    found = state_before_own_key(queue)
    if queue.has_own(row.name) and looked_up.value == RUNNING:
        return looked_up
    if queue.has_own(row.name) and found == RUNNING:
        found = _state_after_stopping(queue)
    if found == looked_up.value:
        return looked_up
    why = "it still has applications" if found == "DRAINING" else "a refresh changes a state only where a key says so"
    return value_chain.overrule(looked_up, Resolved(found, Source.DERIVED, why))


def state_before_own_key(queue: "YarnQueue") -> str:
    """Returns the state that a surviving queue has just before the refresh reads its own `state` key."""
    assert queue.before_refresh
    if queue.parent and _is_being_stopped(queue.parent):
        return _state_after_stopping(queue)
    return str(queue.before_refresh.get("state"))


def _is_being_stopped(queue: "YarnQueue") -> bool:
    """Whether the refresh stops this queue or an ancestor. A stop reaches all queues below; a start does not."""
    return any(
        holder.before_refresh and not holder.before_refresh.stopped and holder.has_own("state") and holder.stopped
        for holder in reversed([*queue.lineage()])
    )


def _state_after_stopping(queue: "YarnQueue") -> str:
    return "DRAINING" if queue.applications else STOPPED
