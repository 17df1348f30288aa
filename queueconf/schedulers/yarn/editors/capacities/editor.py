"""Implements the editor in which an admin divides a parent among its children."""

from collections.abc import Collection, Mapping, Sequence

from queueconf.core.edits import SetValue
from queueconf.core.protocols.editors.shares import Conversion, ConversionSideEffect, ShareBalance, SiblingShares
from queueconf.core.protocols.tree import Queue
from queueconf.core.results.findings import Finding, Severity
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check import startup
from queueconf.schedulers.yarn.check.codes import make_finding
from queueconf.schedulers.yarn.editors.capacities import balancing, conversion, conversion_checks
from queueconf.schedulers.yarn.editors.capacities.configured import (
    CAPACITY,
    MAXIMUM,
    CapacityMode,
    share_field,
    why_shares_unsure,
)
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.warn.unusable_capacity import may_use_label

_STYLES = {"percent": CapacityMode.PERCENT, "weight": CapacityMode.WEIGHT, "absolute": CapacityMode.ABSOLUTE}
# These errors are about capacities even when their key is the list of children.
_ABOUT_SUMS = ("capacity-sum", "absolute-sum", "mixed-capacity")


class YarnShares:
    """YARN's shares editor. The protocol documents each method."""

    styles: Mapping[str, str] = {name: mode.value for name, mode in _STYLES.items()}

    def partitions(self, parent: Queue) -> Sequence[str]:
        queues = [_as_yarn(parent), *_static_children(parent)]
        named = {label for queue in queues for label in (*queue.labels, *queue.get(keys.LABELS))}
        return sorted(label for label in named.union(queues[0].tree.partitions) if label != "*" and "." not in label)

    def siblings(self, parent: Queue, partition: str) -> Sequence[SiblingShares]:
        return [
            SiblingShares(
                child.path,
                share_field(child, keys.with_label(partition, CAPACITY), "0"),
                share_field(child, keys.with_label(partition, MAXIMUM), "100"),
                not partition or may_use_label(child, partition),
            )
            for child in _static_children(parent)
        ]

    def prerequisites(self, parent: Queue, partition: str) -> Sequence[SetValue]:
        if balancing.root_lacks_label_capacity(_as_yarn(parent), partition):
            return [SetValue(at=_as_yarn(parent).address(keys.with_label(partition, CAPACITY)), value="100")]
        return []

    def balance(self, parent: Queue, partition: str) -> ShareBalance:
        return balancing.balance(_as_yarn(parent), partition)

    def fill(self, parent: Queue, partition: str, locked: Collection[str], *, equally: bool) -> dict[str, str]:
        return balancing.fill(_as_yarn(parent), partition, locked, equally=equally)

    def errors(self, parent: Queue, changed: Collection[str]) -> Sequence[Finding]:
        tree = _as_yarn(parent).tree
        # Leave out the dynamic queues, which do not exist when YARN starts.
        top = (YarnTree(tree.spec) if tree.spec.live else tree).find(parent.path)
        if top is None:
            return []
        queues = list(top.lineage())
        for child in top.children:
            queues += child.subtree() if child.path in changed else [child]
        unexpanded = [error for error in tree.composition.errors() if error.queue in changed]
        failed = {error.address for error in unexpanded}
        refusals = (error for queue in queues for error in startup.queue_findings(queue) if error.address not in failed)
        found = unexpanded + [error for error in dict.fromkeys(refusals) if _is_about_capacity(error)]
        if why := why_shares_unsure(top):
            found.insert(0, make_finding(tree, "not-supplied", f"These figures may not hold, since {why}.", top.path))
        return found

    def convert(self, top: Queue, style: str) -> Conversion:
        queue, mode = _as_yarn(top), _STYLES[style]
        return conversion_checks.find_obstacles(queue, mode) or conversion.CapacityConverter(queue, mode).run()

    def side_effects(self, before: Queue, after: Queue) -> Sequence[ConversionSideEffect]:
        return conversion_checks.measure_side_effects(_as_yarn(before), _as_yarn(after))


def _as_yarn(queue: Queue) -> YarnQueue:
    assert isinstance(queue, YarnQueue)
    return queue


def _static_children(parent: Queue) -> list[YarnQueue]:
    return [child for child in _as_yarn(parent).children if not child.dynamic]


def _is_about_capacity(finding: Finding) -> bool:
    is_grave = finding.severity is Severity.ERROR or finding.prevents_verdict
    return is_grave and (finding.code in _ABOUT_SUMS or finding.key.endswith(CAPACITY))
