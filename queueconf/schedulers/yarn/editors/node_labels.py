"""Shows which queues may use which node labels, and works out the edits that grant or withdraw that access.

YARN requires a queue's labels to be among its parent's. A child inherits the default label only if it has all of its
parent's labels, so changing one list can change the default of a queue whose own list stays the same.
"""

import re
from collections.abc import Iterator, Sequence

from queueconf.core.edits import SetValue, UnsetValue, apply_edits
from queueconf.core.protocols.editors.labels import LabelAccess, LabelProblem, LabelSwitch
from queueconf.core.protocols.tree import Queue, Tree
from queueconf.core.text.inputs import InputError
from queueconf.core.text.words import format_list
from queueconf.core.variables.expressions import escape_jinja
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.checked_tree import CheckedYarnTree
from queueconf.schedulers.yarn.editors.capacities.balancing import root_lacks_label_capacity
from queueconf.schedulers.yarn.editors.capacities.configured import why_shares_unsure
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.warn.unusable_capacity import may_use_label

ANY_LABEL = "*"
DEFAULT_LABEL = "default-node-label-expression"
# Hadoop treats an empty value as unset, so "no labels" is written as a space.
_NO_LABELS = " "


class YarnLabels:
    """YARN's labels editor. The protocol documents each method."""

    def labels(self, tree: Tree) -> Sequence[str]:
        assert isinstance(tree, YarnTree)
        named = {label for _, labels in _keys_naming_labels(tree) for label in labels}
        return sorted((named | set(tree.partitions)) - {"", ANY_LABEL})

    def access(self, queue: Queue, label: str) -> LabelAccess:
        assert isinstance(queue, YarnQueue)
        is_below_root = bool(label and queue.parent)
        fault = _fault(queue, label)
        return LabelAccess(
            allowed=not label or may_use_label(queue, label),
            decided_by=queue.value(keys.LABELS) if is_below_root else None,
            is_switchable=is_below_root and not queue.dynamic,
            is_default=label in parse_labels(queue.get(DEFAULT_LABEL)),
            fault=None if fault and why_shares_unsure(queue) else fault,
            access_name=keys.LABELS,
            capacity_name=keys.with_label(label, "capacity"),
            default_name=DEFAULT_LABEL,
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
        _refuse_new_errors(tree, CheckedYarnTree(apply_edits(tree.spec, plan.edits)))
        return LabelSwitch(plan.edits, [*plan.notes(), *_follow_up_notes(queue, label, plan)])


class LabelAccessChange:
    """The edits and notes for allowing or disallowing one label on `target`. `known` is what * stands for."""

    def __init__(self, target: YarnQueue, label: str, known: Sequence[str], *, allowed: bool) -> None:
        self.target, self.label, self.allowed = target, label, allowed
        self.edits: list[SetValue | UnsetValue] = []
        # The queues that gain or lose the label, the target among them.
        self.switched: list[YarnQueue] = []
        self._known = set(known)
        self._lacking = [queue for queue in target.lineage() if allowed and not may_use_label(queue, label)]
        self._paths_by_note: dict[str, list[str]] = {}
        top = self._lacking[-1] if allowed else target
        assert top.parent
        self._visit(top, set(top.parent.get(keys.LABELS)), top.parent.get(DEFAULT_LABEL) or "", is_below=False)

    def notes(self) -> Iterator[str]:
        return (note.replace("…", format_list(paths)) for note, paths in self._paths_by_note.items())

    def _visit(self, queue: YarnQueue, parent_labels: set[str], parent_default: str, *, is_below: bool) -> None:
        labels = self._update_labels(queue, parent_labels, is_below=is_below)
        default = self._update_default(queue, parent_default if parent_labels <= labels else "")
        for child in queue.children:
            if not child.dynamic:
                self._visit(child, labels, default, is_below=is_below or queue is self.target)

    def _update_labels(self, queue: YarnQueue, parent_labels: set[str], *, is_below: bool) -> set[str]:
        """Adds the edit that the queue's list of labels needs, if any, and returns its new labels."""
        label, old, is_own = self.label, set(queue.get(keys.LABELS)), queue.has_own(keys.LABELS)
        if is_below and not is_own:
            new = parent_labels
        elif self.allowed:
            new = old | {label} if queue in self._lacking else old
        else:
            new = (self._known if ANY_LABEL in old else old) - {label}
        if new.isdisjoint({label, ANY_LABEL}) != old.isdisjoint({label, ANY_LABEL}):
            self.switched.append(queue)
            if is_below:
                self._add_note(queue, "The same goes for the queues below it: ….")
            elif queue is not self.target:
                self._add_note(queue, "A queue needs its ancestors to have the label, so it was added to ….")
        if new != (old if is_own else parent_labels):
            self._set(queue, keys.LABELS, ",".join(sorted(new)))
            if new == old:
                self._add_note(queue, "The labels of … stay as they were, and are now set there.")
            elif ANY_LABEL in old:
                self._add_note(queue, "For …, * became a list, so a label that is added later will not be included.")
        return new

    def _update_default(self, queue: YarnQueue, inherited: str) -> str:
        """Adds the edit that the queue's default label needs, if any, and returns its new default."""
        old: str = queue.get(DEFAULT_LABEL) or ""
        new = "" if not self.allowed and self.label in parse_labels(old) else old
        if new != old:
            self._add_note(queue, "It is no longer the default label of ….")
        if new == (old if queue.has_own(DEFAULT_LABEL) else inherited):
            return new
        address = queue.address(DEFAULT_LABEL)
        if new == inherited and [offer.recipe.preset for offer in queue.tree.composition.texts_for(address)] == [""]:
            self.edits.append(UnsetValue(at=address))
        else:
            self._set(queue, DEFAULT_LABEL, new)
            if new == old:
                self._add_note(queue, "The default label of … stays as it was, and is now set there.")
        return new

    def _set(self, queue: YarnQueue, name: str, text: str) -> None:
        self.edits.append(SetValue(at=queue.address(name), value=escape_jinja(text) or _NO_LABELS))
        if "${" in queue.tree.config.raw.get(queue.key(name), ""):
            self._add_note(queue, "Plain text replaced a ${variable} on ….")

    def _add_note(self, queue: YarnQueue, note: str) -> None:
        """In the note, … stands for the paths of all the queues that get it."""
        self._paths_by_note.setdefault(note, []).append(queue.path)


def _keys_naming_labels(tree: YarnTree) -> Iterator[tuple[str, set[str]]]:
    for key in tree.config.raw:
        if key.endswith((f".{keys.LABELS}", f".{DEFAULT_LABEL}")):
            yield key, parse_labels(tree.text(key))


def _has_capacity(queue: YarnQueue, label: str) -> bool:
    if label not in queue.labels:
        return False
    capacity = queue.get(keys.with_label(label, "capacity"))
    return bool(
        capacity.percent or capacity.weight or capacity.amounts or any(amount for _, amount in capacity.vector.values())
    )


def _fault(queue: YarnQueue, label: str) -> LabelProblem | None:
    if not (label and queue.parent):
        return LabelProblem.NO_GUARANTEE if root_lacks_label_capacity(queue, label) else None
    if not may_use_label(queue, label):
        return LabelProblem.NO_ACCESS if _has_capacity(queue, label) else None
    # On a label without nodes no queue is guaranteed anything, so only check that a capacity is set.
    is_served = queue.share(label).guaranteed if queue.tree.total(label) else _has_capacity(queue, label)
    return None if is_served else LabelProblem.NO_GUARANTEE


def _refuse_new_errors(old: CheckedYarnTree, new: CheckedYarnTree) -> None:
    errors = new.errors()
    known = {(error.code, error.queue, error.key) for error in old.errors()} if errors else set()
    for error in errors:
        if (error.code, error.queue, error.key) not in known:
            raise InputError(f"YARN would refuse the result, so nothing was saved. {error.message}")


def _follow_up_notes(queue: YarnQueue, label: str, change: LabelAccessChange) -> Iterator[str]:
    if change.allowed:
        if not _has_capacity(queue, label):
            yield f"It has no capacity on {label} yet."
        return
    if paths := [switched.path for switched in change.switched if _has_capacity(switched, label)]:
        yield f"Capacity on {label} stays with {format_list(paths)}, where it cannot be used. Give it to other queues."
    if any(switched.creates_queues for switched in change.switched):
        naming = _keys_naming_labels(queue.tree)
        if names := [
            key.removeprefix(keys.PREFIX) for key, named in naming if "template." in key and named & {label, ANY_LABEL}
        ]:
            templates = format_list(names)
            yield f"A template still asks for {label}, which YARN refuses under a parent without it: {templates}."


def parse_labels(text: str | None) -> set[str]:
    """Reads a comma-separated list or a label expression."""
    return {java.trim(label) for label in re.split(",|&&", text or "")} - {""}
