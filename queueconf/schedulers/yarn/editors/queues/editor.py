"""Adding, moving and removing queues."""

from collections.abc import Iterator, Sequence

from queueconf.core import edits
from queueconf.core.edits import Edit, prepare_all
from queueconf.core.protocols.editors.hierarchy import HierarchyPlan
from queueconf.core.protocols.tree import Queue
from queueconf.core.resources.amounts import Resources
from queueconf.core.spec.model import Address, Section, Spec
from queueconf.core.text.inputs import InputError
from queueconf.core.text.words import format_count
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.editors.capacities.rounding import format_amounts
from queueconf.schedulers.yarn.editors.queues.references import ReferenceUpdater
from queueconf.schedulers.yarn.editors.queues.static_queues import plan_making_static
from queueconf.schedulers.yarn.files.edit_validation import prepare_edit
from queueconf.schedulers.yarn.resolve.configured_shares import CapacityType, main_capacity_type
from queueconf.schedulers.yarn.resolve.legacy_shares import child_capacity_types, children_amounts
from queueconf.schedulers.yarn.resolve.properties import KEY_FAMILIES, PROPERTIES
from queueconf.schedulers.yarn.resolve.property_row import QueueKind, field_for
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.warn.common.tree_facts import static_subtree

# A queue with such a name would share keys with its parent, or mean something else in a rule or a template.
_RESERVED = KEY_FAMILIES | {keys.ROOT, "*"}


class YarnHierarchy:
    naming_help = ""
    moving_help = "Rules that name it follow."
    share = field_for(PROPERTIES[0], "capacity")

    def can_add(self, parent: Queue | None) -> bool:
        return parent is not None and not parent.dynamic

    def can_reshape(self, queue: Queue) -> bool:
        return queue.parent is not None and not queue.dynamic

    def add(self, spec: Spec, parent: str, names: Sequence[str], share: str) -> HierarchyPlan:
        tree, paths = YarnTree(spec), [f"{parent}.{name}" for name in names]
        for name in names:
            above = _vetted_parent(tree, parent, name)
        shares = {"": [share] * len(names) if share else _first_shares(above, len(names), "")}
        # A leaf's share of a label would otherwise go to none of its new children.
        for label in above.labels[1:] if above.is_leaf and not share else ():
            shares[label] = _first_shares(above, len(names), label)
        additions: list[Edit] = [edits.AddQueue(queue=path) for path in paths]
        added = _prepared(spec, additions)
        # A capacity may have been waiting under the path, for a dynamic queue.
        capacities = [
            edits.SetValue(at=at, value=text)
            for label, texts in shares.items()
            for path, text in zip(paths, texts, strict=True)
            if added.text_at(at := _on(path, keys.with_label(label, "capacity"))) is None or share
        ]
        return ReferenceUpdater(tree, _prepared(added, capacities)).plan([*additions, *capacities], arrived=paths)

    def move(self, spec: Spec, path: str, to: str) -> HierarchyPlan:
        if to == path:
            raise InputError("That is where it is already.")
        tree, edit = YarnTree(spec), edits.MoveQueue(queue=path, to=to)
        _vetted_parent(tree, *to.rsplit(".", 1))
        _listed(tree, path.rpartition(".")[0])
        return ReferenceUpdater(tree, _prepared(spec, [edit]), left=path, to=to).plan([edit], arrived=[to])

    def copy(self, spec: Spec, path: str, to: str) -> HierarchyPlan:
        tree, edit = YarnTree(spec), edits.CopyQueue(queue=path, to=to)
        _vetted_parent(tree, *to.rsplit(".", 1))
        return ReferenceUpdater(tree, _prepared(spec, [edit])).plan([edit], arrived=[to])

    def remove(self, spec: Spec, path: str) -> HierarchyPlan:
        tree, edit = YarnTree(spec), edits.RemoveQueue(queue=path)
        removed = _prepared(spec, [edit])
        _listed(tree, path.rpartition(".")[0])
        return ReferenceUpdater(tree, removed, left=path).plan([edit])

    def stop(self, spec: Spec, path: str) -> HierarchyPlan:
        """YARN refuses a queue that is set to run under one that is stopped."""
        top, *below = _stoppable(spec, path)
        return _with_state("STOPPED", top, [each for each in below if each.has_own("state") and not each.stopped])

    def start(self, spec: Spec, path: str) -> HierarchyPlan:
        """A refresh starts only the queues whose own key says so."""
        top, *below = _stoppable(spec, path)
        if top.parent and top.parent.stopped:
            raise InputError(f"{top.parent.path} is stopped, and nothing runs under it. Start that first.")
        return _with_state("RUNNING", top, [each for each in below if each.stopped])

    def can_make_static(self, queue: Queue) -> bool:
        return isinstance(queue, YarnQueue) and queue.is_v2_child

    def make_static(self, spec: Spec, queue: Queue) -> HierarchyPlan:
        assert isinstance(queue, YarnQueue)
        return plan_making_static(spec, queue)


def _on(path: str, name: str) -> Address:
    return Address(section=Section.QUEUE, queue=path, name=name)


def _prepared(spec: Spec, planned: Sequence[Edit]) -> Spec:
    return prepare_all(prepare_edit, spec, planned)[0]


def _listed(tree: YarnTree, path: str) -> YarnQueue:
    queue = tree.find(path)
    if queue is None or queue.dynamic:
        raise InputError(f"There is no queue {path}. Give its full path, such as root.analytics.")
    if tree.spec.text_at(queue.address("queues")) is not None or tree.config.from_site(queue.key("queues")):
        raise InputError(
            f"The children of {path} are listed in a key of their own, which has repeats, dots or variables, or is "
            f"in {keys.SITE_FILE}. Clear its key “queues” first."
        )
    return queue


def _vetted_parent(tree: YarnTree, parent: str, name: str) -> YarnQueue:
    if name in _RESERVED or name.startswith("%") or ":" in name or "." in name:
        raise InputError(f"“{name}” cannot name a queue, since it means something else in YARN's keys or rules.")
    if not name.isprintable() or " " in name:
        raise InputError(f"{name!r} holds a space or an invisible character, which few clients could ask for.")
    above = _listed(tree, parent)
    if above.kind in (QueueKind.MANAGED, QueueKind.PLAN):
        raise InputError(f"{parent} is a {above.kind}: YARN creates its children itself, and it takes no others.")
    return above


def _first_shares(parent: YarnQueue, count: int, label: str) -> list[str]:
    """What leaves the siblings' sum as valid as it was."""
    tree = parent.tree
    style = main_capacity_type(child_capacity_types(parent)) if parent.child_queues else None
    if style is CapacityType.ABSOLUTE or (style is None and parent.is_absolute and parent.parent):
        whole, asked = parent.configured_share(label).amounts or tree.total(label), children_amounts(parent, label)
        each = Resources({name: max(whole[name] - asked[name], 0) // count for name in whole})
        return [format_amounts(each)] * count
    if style is CapacityType.PERCENT:
        return ["0"] * count
    if tree.release.has_weights:
        return ["1w"] * count
    return ["100" if parent.configured_share(label).fraction else "0"] + ["0"] * (count - 1)


def _stoppable(spec: Spec, path: str) -> Iterator[YarnQueue]:
    queue = YarnTree(spec).find(path)
    if queue is None or queue.dynamic:
        raise InputError(f"There is no queue {path}.")
    return static_subtree(queue)


def _with_state(state: str, top: YarnQueue, below: Sequence[YarnQueue]) -> HierarchyPlan:
    followed = [f"{state} is also set on {format_count(len(below), 'queue')} below it."] * bool(below)
    return HierarchyPlan([edits.SetValue(at=each.address("state"), value=state) for each in (top, *below)], followed)
