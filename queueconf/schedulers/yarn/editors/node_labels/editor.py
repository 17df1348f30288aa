"""Which queues may use which partitions."""

from collections.abc import Iterator, Sequence

from queueconf.core.edits import apply_edits
from queueconf.core.protocols.editors.labels import LabelAccess, LabelProblem, LabelSwitch
from queueconf.core.protocols.tree import Queue, Tree
from queueconf.core.text.inputs import InputError
from queueconf.core.text.words import format_list
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.checked_tree import CheckedYarnTree
from queueconf.schedulers.yarn.editors.capacities.balancing import root_lacks_label_capacity
from queueconf.schedulers.yarn.editors.capacities.configured import why_shares_unsure
from queueconf.schedulers.yarn.editors.node_labels.access_edits import (
    ANY_LABEL,
    DEFAULT,
    LabelAccessChange,
    includes_label,
    parse_labels,
)
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree


class YarnLabels:
    def labels(self, tree: Tree) -> Sequence[str]:
        assert isinstance(tree, YarnTree)
        named = {label for _, labels in _keys_naming_labels(tree) for label in labels}
        return sorted((named | set(tree.partitions)) - {"", ANY_LABEL})

    def access(self, queue: Queue, label: str) -> LabelAccess:
        assert isinstance(queue, YarnQueue)
        is_below_root = bool(label and queue.parent)
        fault = _fault(queue, label) if is_below_root else _fault_of_root(queue, label)
        return LabelAccess(
            allowed=not label or includes_label(queue.get(keys.LABELS), label),
            decided_by=queue.value(keys.LABELS) if is_below_root else None,
            is_switchable=is_below_root and not queue.dynamic,
            is_default=label in parse_labels(queue.get(DEFAULT)),
            fault=None if fault and why_shares_unsure(queue) else fault,
            access_name=keys.LABELS,
            capacity_name=keys.with_label(label, "capacity"),
            default_name=DEFAULT,
        )

    def switch(self, queue: Queue, label: str, *, allowed: bool) -> LabelSwitch:
        assert isinstance(queue, YarnQueue)
        tree, access = queue.tree, self.access(queue, label)
        assert isinstance(tree, CheckedYarnTree)
        if label not in (known := self.labels(tree)):
            raise InputError(f"No node or queue has the label “{label}”.")
        if not access.is_switchable:
            why = "YARN creates it, so its labels come from a template" if queue.dynamic else "it can use every label"
            raise InputError(f"The labels of {queue.path} cannot be set: {why}.")
        if access.allowed == allowed:
            return LabelSwitch((), ())
        plan = LabelAccessChange(queue, label, known, allowed=allowed)
        _vet(tree, CheckedYarnTree(apply_edits(tree.spec, plan.edits)))
        return LabelSwitch(plan.edits, [*plan.notes(), *_left_to_do(queue, label, plan)])


def _keys_naming_labels(tree: YarnTree) -> Iterator[tuple[str, set[str]]]:
    for key in tree.config.raw:
        if key.endswith((f".{keys.LABELS}", f".{DEFAULT}")):
            yield key, parse_labels(tree.text(key))


def _has_capacity(queue: YarnQueue, label: str) -> bool:
    if label not in queue.labels:
        return False
    asked = queue.get(keys.with_label(label, "capacity"))
    return bool(asked.percent or asked.weight or asked.amounts or any(amount for _, amount in asked.vector.values()))


def _fault(queue: YarnQueue, label: str) -> LabelProblem | None:
    if not includes_label(queue.get(keys.LABELS), label):
        return LabelProblem.NO_ACCESS if _has_capacity(queue, label) else None
    # Without nodes nobody is guaranteed anything, so there only the keys can be wrong.
    is_served = queue.share(label).guaranteed if queue.tree.total(label) else _has_capacity(queue, label)
    return None if is_served else LabelProblem.NO_GUARANTEE


def _fault_of_root(queue: YarnQueue, label: str) -> LabelProblem | None:
    return LabelProblem.NO_GUARANTEE if root_lacks_label_capacity(queue, label) else None


def _vet(old: CheckedYarnTree, new: CheckedYarnTree) -> None:
    errors = new.errors()
    known = {(each.code, each.queue, each.key) for each in old.errors()} if errors else set()
    for error in errors:
        if (error.code, error.queue, error.key) not in known:
            raise InputError(f"YARN would refuse the result, so nothing was saved. {error.message}")


def _left_to_do(queue: YarnQueue, label: str, plan: LabelAccessChange) -> Iterator[str]:
    if plan.allowed:
        if not _has_capacity(queue, label):
            yield f"It has no capacity on {label} yet."
        return
    if paths := [each.path for each in plan.switched if _has_capacity(each, label)]:
        yield f"Capacity on {label} stays with {format_list(paths)}, where it cannot be used. Give it to other queues."
    if any(each.creates_queues for each in plan.switched):
        naming = _keys_naming_labels(queue.tree)
        if names := [
            key.removeprefix(keys.PREFIX)
            for key, named in naming
            if "template." in key and includes_label(named, label)
        ]:
            yield f"A template still asks for {label}, which YARN refuses under a parent without it: {format_list(names)}."
