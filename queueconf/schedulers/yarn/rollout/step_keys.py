"""Builds the keys by which an intermediate step's file differs from the old file or from the target."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count

from queueconf.core.spec.model import Spec
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.files.read import with_values
from queueconf.schedulers.yarn.resolve.carryover import RUNNING, STOPPED
from queueconf.schedulers.yarn.resolve.property_row import QueueKind
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree

# The new text of each key. None removes the key.
KeyChanges = dict[str, str | None]
# Added to the spare leaf's weight, so that float error cannot lift an interim share above the target's percentage.
_MARGIN = 0.01


def apply_changes(tree: YarnTree, changes: KeyChanges) -> Spec:
    return with_values(tree.spec, {key: text for key, text in (tree.config.own | changes).items() if text is not None})


def stop_queues(tops: Iterable[YarnQueue]) -> KeyChanges:
    """Sets every static queue of the subtrees to STOPPED.

    Setting only the top is not enough: stopping a parent that is already stopped reaches no child.
    """
    changes: KeyChanges = {}
    for top in tops:
        for queue in top.subtree():
            if queue is top or not queue.dynamic:
                changes[queue.key("state")] = STOPPED
            elif queue.has_own("state"):
                changes[_state_key(queue)] = STOPPED
    return changes


def set_states(queues: Sequence[YarnQueue], goal: YarnTree) -> KeyChanges:
    """Spells out the state of each queue. Templates get it too, to reach dynamic queues that no snapshot shows."""
    changes: KeyChanges = {_state_key(queue): STOPPED if queue.stopped else RUNNING for queue in queues}
    if not any(key.endswith("template.state") for key in goal.config.raw):
        for parent in (queue for queue in queues if queue.creates_queues and not (queue.dynamic or queue.stopped)):
            changes |= dict.fromkeys(_template_state_keys(parent), RUNNING)
    return changes


def _template_state_keys(parent: YarnQueue) -> Iterator[str]:
    if parent.kind is QueueKind.MANAGED:
        yield parent.key(f"{keys.V1_TEMPLATE}.state")
        return
    yield parent.key(keys.V2 + "template.state")
    if not any(child.stopped and not child.is_leaf for child in parent.children):
        yield parent.key(f"*.{keys.V2}template.state")


def _state_key(queue: YarnQueue) -> str:
    return queue.parent.key(f"{keys.V1_TEMPLATE}.state") if queue.is_v1_leaf and queue.parent else queue.key("state")


class ChildLists:
    """Collects one step's edits to the lists of children, and names the queues that exist only during the rollout."""

    def __init__(self, *trees: YarnTree) -> None:
        self._taken = {name for tree in trees for name in tree.paths_by_name}
        self._names: dict[YarnQueue, dict[str, str]] = {}

    def take_unused_name(self, stem: str) -> str:
        numbered = (f"{stem}-{number}" for number in count(2))
        name = next(name for name in chain([stem], numbered) if name not in self._taken)
        self._taken.add(name)
        return name

    def put(self, parent: YarnQueue, name: str, instead_of: str | None = None) -> str:
        """Adds a child, or puts it in the place of another, and returns its path."""
        if parent not in self._names:
            self._names[parent] = {child: child for child in parent.child_names}
        self._names[parent][name if instead_of is None else instead_of] = name
        return f"{parent.path}.{name}"

    def changes(self) -> KeyChanges:
        return {parent.key("queues"): ",".join(names.values()) for parent, names in self._names.items()}


def replace_with_stand_ins(queues: Iterable[YarnQueue], lists: ChildLists) -> tuple[KeyChanges, dict[str, str]]:
    """Replaces each queue by a stopped leaf with its share, so that its siblings keep theirs.

    Also returns the path of each queue's stand-in.
    """
    changes: KeyChanges = {}
    stand_ins = {}
    for queue in queues:
        assert queue.parent
        name = lists.take_unused_name(queue.name.replace(".", "-") + "-rollout")
        path = stand_ins[queue.path] = lists.put(queue.parent, name, instead_of=queue.name)
        changes[keys.queue_key(path, "state")] = STOPPED
        changes |= {keys.queue_key(path, name): text for name, text in _share_keys(queue)}
        if queue.parent.get("default-node-label-expression"):
            changes[keys.queue_key(path, "default-node-label-expression")] = " "
        # YARN would hold on to the dynamic leaves of a parent that still has this key.
        changes |= {
            below.key(keys.V1 + "enabled"): None for below in queue.subtree() if below.kind is QueueKind.MANAGED
        }
    return changes, stand_ins


def _share_keys(queue: YarnQueue) -> Iterator[tuple[str, str]]:
    for label in queue.labels:
        capacity, maximum = (keys.with_label(label, name) for name in ("capacity", "maximum-capacity"))
        yield capacity, queue.tree.text(queue.key(capacity)) or "0"
        if text := queue.tree.text(queue.key(maximum)):
            yield maximum, text


def make_static(queues: Iterable[YarnQueue], lists: ChildLists) -> KeyChanges:
    """Lists dynamic v2 queues. No refresh removes a dynamic queue, but the next one can remove a listed one."""
    changes: KeyChanges = {}
    for queue in queues:
        assert queue.parent
        lists.put(queue.parent, queue.name)
        changes |= {queue.key("state"): STOPPED, queue.key("capacity"): f"{queue.configured_share('').weight or 0:g}w"}
        if not queue.is_leaf:
            changes[queue.key(keys.V2 + "enabled")] = "true"
        elif (largest := queue.get("maximum-allocation")) != queue.parent.get("maximum-allocation"):
            changes[queue.key("maximum-allocation")] = ",".join(f"{name}={most}" for name, most in largest.items())
    return changes


def set_interim_weights(
    parent: YarnQueue, labels: Iterable[str], target: YarnTree, lists: ChildLists
) -> tuple[KeyChanges, str]:
    """Sets the children's weights a little below the target's shares, and returns the path of a spare leaf too.

    Weights always fill the parent, so the spare leaf takes the rest.
    """
    spare = lists.put(parent, lists.take_unused_name("spare-rollout"))
    changes: KeyChanges = {keys.queue_key(spare, "state"): STOPPED}
    in_target = {child: target.find(child.path) for child in parent.children}
    for label in dict.fromkeys(["", *labels]):
        name = keys.with_label(label, "capacity")
        weights = {
            child: java.shortest_decimal(java.f32(new.effective_share(label).relative * 100)) if new else 0
            for child, new in in_target.items()
        }
        changes |= {child.key(name): f"{weight:g}w" for child, weight in weights.items() if label in child.labels}
        changes[keys.queue_key(spare, name)] = f"{max(100 - sum(weights.values()), 0) + _MARGIN:g}w"
    return changes, spare
