"""Classifies a queue: how it was created, what kind it is, and which labels and properties apply to it."""

from collections.abc import Callable
from enum import Enum, auto
from typing import TYPE_CHECKING

from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve.property_row import QueueKind, QueueScope

if TYPE_CHECKING:
    from queueconf.schedulers.yarn.resolve.queue import YarnQueue


class CreationMethod(Enum):
    STATIC = auto()
    V1_LEAF = auto()
    V2_LEAF = auto()
    V2_PARENT = auto()
    RESERVATION = auto()


def kind_of(queue: "YarnQueue") -> QueueKind:
    tree = queue.tree
    if queue.dynamic:
        return QueueKind.PARENT if queue.creation_method is CreationMethod.V2_PARENT else QueueKind.LEAF
    reservable = tree.is_true(queue.key("reservable")) and not queue.child_names and queue.parent is not None
    if tree.is_true(queue.key(keys.V1 + "enabled")) and not (reservable and tree.release.plan_beats_v1):
        return QueueKind.MANAGED
    # A refresh that lists a dynamic parent keeps it a parent, though the file names no children.
    running = tree.running and tree.running.find(queue.path)
    if (
        queue.child_names
        or queue.has_v2
        or not queue.parent
        or (running and running.creation_method is CreationMethod.V2_PARENT)
    ):
        return QueueKind.PARENT
    return QueueKind.PLAN if reservable else QueueKind.LEAF


def labels_of(queue: "YarnQueue") -> tuple[str, ...]:
    """Returns the labels that the queue, or its template, has keys for. The default partition, "", comes first."""
    by_path, release = queue.tree.config.index.labels_by_path, queue.tree.release
    own = by_path.get(queue.path, {""})
    if queue.parent is None and release.indexes_labels:
        own = own.union(*by_path.values())
    elif queue.parent and queue.dynamic:
        template = keys.V1_TEMPLATE if queue.is_v1_leaf else keys.V2 + "template"
        own = by_path.get(f"{queue.parent.path}.{template}", {""} if queue.sees_template_only else own)
    return tuple(sorted(own))


SCOPE_TESTS: dict[QueueScope, Callable[["YarnQueue"], bool]] = {
    QueueScope.ALL: lambda queue: True,
    QueueScope.NONE: lambda queue: False,
    QueueScope.LEAVES: lambda queue: queue.is_leaf,
    QueueScope.PARENTS: lambda queue: not queue.is_leaf,
    QueueScope.STATIC: lambda queue: not queue.dynamic,
    QueueScope.MAY_CREATE: lambda queue: not (queue.dynamic and queue.is_leaf),
    QueueScope.FAIR_LEAVES: lambda queue: queue.is_leaf and queue.get("ordering-policy") == "fair",
    QueueScope.V1_PARENTS: lambda queue: queue.is_v1_parent,
    QueueScope.V2_PARENTS: lambda queue: queue.kind is QueueKind.PARENT and queue.has_v2,
    QueueScope.V2_CHILDREN: lambda queue: queue.is_v2_child,
    QueueScope.PLANS: lambda queue: queue.is_plan,
    QueueScope.LEAVES_AND_PLANS: lambda queue: queue.is_leaf or queue.is_plan,
}
