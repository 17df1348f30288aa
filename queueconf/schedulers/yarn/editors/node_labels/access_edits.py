"""The keys that give a label to a subtree or take it away, and that keep all else as it was.

YARN wants a queue's labels to be among its parent's. It hands down the default label only to a child that has all of
its parent's labels, so a change of one list can change the default of a queue whose own list stays.
"""

import re
from collections.abc import Collection, Iterator, Sequence

from queueconf.core.edits import SetValue, UnsetValue
from queueconf.core.text.words import format_list
from queueconf.core.variables.expressions import escape_jinja
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.resolve.queue import YarnQueue

ANY_LABEL = "*"
DEFAULT = "default-node-label-expression"
# Hadoop takes an empty value for no key at all.
_NONE = " "


def includes_label(labels: Collection[str], label: str) -> bool:
    return ANY_LABEL in labels or label in labels


def parse_labels(text: str | None) -> set[str]:
    """Of a list or of a label expression."""
    return {java.trim(label) for label in re.split(",|&&", text or "")} - {""}


class LabelAccessChange:
    def __init__(self, target: YarnQueue, label: str, known: Sequence[str], *, allowed: bool) -> None:
        self.target, self.label, self.allowed = target, label, allowed
        self.edits: list[SetValue | UnsetValue] = []
        # The queues that gain or lose the label, the target among them.
        self.switched: list[YarnQueue] = []
        self._known = set(known)
        self._lacking = [
            each for each in target.lineage() if not includes_label(each.get(keys.LABELS), label)
        ] * allowed
        self._remarks: dict[str, list[str]] = {}
        top = self._lacking[-1] if allowed else target
        assert top.parent
        self._visit(top, set(top.parent.get(keys.LABELS)), top.parent.get(DEFAULT) or "", is_below=False)

    def notes(self) -> Iterator[str]:
        return (remark.replace("…", format_list(paths)) for remark, paths in self._remarks.items())

    def _visit(self, queue: YarnQueue, above: set[str], default_above: str, *, is_below: bool) -> None:
        labels = self._settle_labels(queue, above, is_below=is_below)
        default = self._settle_default(queue, default_above if above <= labels else "")
        for child in queue.children:
            if not child.dynamic:
                self._visit(child, labels, default, is_below=is_below or queue is self.target)

    def _settle_labels(self, queue: YarnQueue, above: set[str], *, is_below: bool) -> set[str]:
        label, old, is_own = self.label, set(queue.get(keys.LABELS)), queue.has_own(keys.LABELS)
        if is_below and not is_own:
            new = above
        elif self.allowed:
            new = old | {label} if queue in self._lacking else old
        else:
            new = (self._known if ANY_LABEL in old else old) - {label}
        if includes_label(new, label) != includes_label(old, label):
            self.switched.append(queue)
            if is_below:
                self._remark(queue, "The same goes for the queues below it: ….")
            elif queue is not self.target:
                self._remark(queue, "A queue needs its ancestors to have the label, so it was added to ….")
        if new != (old if is_own else above):
            self._set(queue, keys.LABELS, ",".join(sorted(new)))
            if new == old:
                self._remark(queue, "The labels of … stay as they were, and are now set there.")
            elif ANY_LABEL in old:
                self._remark(queue, "For …, * became a list, so a label that is added later will not be included.")
        return new

    def _settle_default(self, queue: YarnQueue, inherited: str) -> str:
        old: str = queue.get(DEFAULT) or ""
        new = "" if not self.allowed and self.label in parse_labels(old) else old
        if new != old:
            self._remark(queue, "It is no longer the default label of ….")
        if new == (old if queue.has_own(DEFAULT) else inherited):
            return new
        address = queue.address(DEFAULT)
        if new == inherited and [each.recipe.preset for each in queue.tree.composition.texts_for(address)] == [""]:
            self.edits.append(UnsetValue(at=address))
        else:
            self._set(queue, DEFAULT, new)
            if new == old:
                self._remark(queue, "The default label of … stays as it was, and is now set there.")
        return new

    def _set(self, queue: YarnQueue, name: str, text: str) -> None:
        self.edits.append(SetValue(at=queue.address(name), value=escape_jinja(text) or _NONE))
        if "${" in queue.tree.config.raw.get(queue.key(name), ""):
            self._remark(queue, "Plain text replaced a ${variable} on ….")

    def _remark(self, queue: YarnQueue, remark: str) -> None:
        self._remarks.setdefault(remark, []).append(queue.path)
