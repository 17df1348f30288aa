"""Dividing a parent among its children."""

from collections.abc import Collection, Mapping, Sequence

from queueconf.core.edits import SetValue
from queueconf.core.protocols.editors.shares import Conversion, ConversionDrift, ShareBalance, SiblingShares
from queueconf.core.protocols.tree import Queue
from queueconf.core.results.findings import Finding, Severity
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check import startup
from queueconf.schedulers.yarn.check.codes import make_finding
from queueconf.schedulers.yarn.editors.capacities import balancing, conversion, conversion_drift
from queueconf.schedulers.yarn.editors.capacities.configured import (
    CAPACITY,
    MAXIMUM,
    CapacityMode,
    slot_of,
    why_shares_unsure,
)
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree

_STYLES = {"percent": CapacityMode.PERCENT, "weight": CapacityMode.WEIGHT, "absolute": CapacityMode.ABSOLUTE}
# These may point at the list of children, where no capacity is set.
_ABOUT_SUMS = ("capacity-sum", "absolute-sum", "mixed-capacity")


class YarnShares:
    @property
    def styles(self) -> Mapping[str, str]:
        return {name: form.value for name, form in _STYLES.items()}

    def partitions(self, parent: Queue) -> Sequence[str]:
        queues = [_ours(parent), *_static_children(parent)]
        named = {label for queue in queues for label in (*queue.labels, *queue.get(keys.LABELS))}
        return sorted(label for label in named.union(queues[0].tree.partitions) if label != "*" and "." not in label)

    def siblings(self, parent: Queue, partition: str) -> Sequence[SiblingShares]:
        return [
            SiblingShares(
                child.path,
                slot_of(child, keys.with_label(partition, CAPACITY), "0"),
                slot_of(child, keys.with_label(partition, MAXIMUM), "100"),
                not partition or not {"*", partition}.isdisjoint(child.get(keys.LABELS)),
            )
            for child in _static_children(parent)
        ]

    def prerequisites(self, parent: Queue, partition: str) -> Sequence[SetValue]:
        if balancing.root_lacks_label_capacity(_ours(parent), partition):
            return [SetValue(at=_ours(parent).address(keys.with_label(partition, CAPACITY)), value="100")]
        return []

    def balance(self, parent: Queue, partition: str) -> ShareBalance:
        return balancing.balance(_ours(parent), partition)

    def fill(self, parent: Queue, partition: str, locked: Collection[str], *, equally: bool) -> dict[str, str]:
        return balancing.fill(_ours(parent), partition, locked, equally=equally)

    def errors(self, parent: Queue, changed: Collection[str]) -> Sequence[Finding]:
        tree = _ours(parent).tree
        # A start knows no dynamic queue.
        top = (YarnTree(tree.spec) if tree.spec.live else tree).find(parent.path)
        if top is None:
            return []
        queues = list(top.lineage())
        for child in top.children:
            queues += child.subtree() if child.path in changed else [child]
        unexpanded = [each for each in tree.composition.errors() if each.queue in changed]
        failed = {each.address for each in unexpanded}
        refusals = (each for queue in queues for each in startup.queue_findings(queue) if each.address not in failed)
        found = unexpanded + [each for each in dict.fromkeys(refusals) if _is_about_capacity(each)]
        if why := why_shares_unsure(top):
            found.insert(0, make_finding(tree, "not-supplied", f"These figures may not hold, since {why}.", top.path))
        return found

    def convert(self, top: Queue, style: str) -> Conversion:
        return conversion.convert(_ours(top), _STYLES[style])

    def drift(self, before: Queue, after: Queue) -> Sequence[ConversionDrift]:
        return conversion_drift.measure_drift(_ours(before), _ours(after))


def _ours(queue: Queue) -> YarnQueue:
    assert isinstance(queue, YarnQueue)
    return queue


def _static_children(parent: Queue) -> list[YarnQueue]:
    return [child for child in _ours(parent).children if not child.dynamic]


def _is_about_capacity(finding: Finding) -> bool:
    is_grave = finding.severity is Severity.ERROR or finding.prevents_verdict
    return is_grave and (finding.code in _ABOUT_SUMS or finding.key.endswith(CAPACITY))
