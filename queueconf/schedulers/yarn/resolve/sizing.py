"""Says what is known of a queue's share when no nodes were given, so that pages show no figure from a guessed size.

A percentage is then known only as a fraction, and absolute amounts only as amounts.
"""

from collections.abc import Sequence
from dataclasses import replace

from queueconf.core.protocols.assumed_size import KnownShare
from queueconf.core.protocols.tree import Queue
from queueconf.core.resources.amounts import Resources
from queueconf.core.results.provenance import Resolved, Source
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve.legacy_shares import children_amounts
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.values.capacity import Capacity, Mode


class YarnSizing:
    """Gives shares and values without the parts that follow only from the assumed cluster size."""

    def share(self, queue: Queue, partition: str) -> KnownShare:
        assert isinstance(queue, YarnQueue)
        share = queue.share(partition)
        if not queue.tree.size_assumed:
            return KnownShare(share.fraction, share.guaranteed)
        if not is_fraction_known(queue, partition):
            return KnownShare(None, queue.configured_share(partition).amounts or None)
        # Outside legacy mode the fraction comes from whole MiB of the assumed size, which spoils its last digits.
        fraction = share.fraction if queue.tree.is_legacy else round(share.fraction, 5)
        return KnownShare(fraction, None if share.fraction else Resources())

    def value(self, queue: Queue, name: str, resolved: Resolved) -> Resolved | None:
        assert isinstance(queue, YarnQueue)
        if resolved.source is not Source.DERIVED or not resolved.assumed & queue.tree.size_assumed:
            return resolved
        row, label = queue.row(name)
        if not isinstance(resolved.value, Resources):
            return resolved if is_fraction_known(queue, label) else None
        configured = queue.configured_share(label)
        written = {
            "guaranteed-resources": configured.amounts,
            "maximum-resources": configured.maximum_amounts,
        }.get(row.name)
        if written:
            return replace(resolved, value=written)
        if row.name == "guaranteed-resources" and not is_fraction_known(queue, label):
            return replace(
                resolved, value=_describe_share(queue, label), note="no nodes were given to tell how much that is"
            )
        return None


def is_fraction_known(queue: YarnQueue, label: str) -> bool:
    """Whether the queue's fraction of the cluster is known without nodes.

    It is not if the queue, a sibling, an ancestor or an ancestor's sibling has absolute amounts.
    """
    if not queue.tree.size_assumed:
        return True
    return not any(
        holder.parent.fold_children(_has_amounts, False, label) for holder in queue.lineage() if holder.parent
    )


def _describe_share(queue: YarnQueue, label: str) -> str:
    """Puts a share into words. Outside legacy mode, a percentage or weight applies to what absolute siblings leave."""
    parts = []
    for holder in queue.lineage():
        if holder.parent is None:
            break
        parts.append(holder.share(label).configured)
        if holder.configured_share(label).amounts:
            break
        if asked := holder.parent.cached(children_amounts, label):
            parts[-1] += f" (after {asked})"
    return " of ".join(parts)


def _has_amounts(found: bool, children: Sequence[YarnQueue], label: str) -> bool:
    capacities = (child.get(keys.with_label(label, "capacity")) for child in children if label in child.labels)
    return found or any(_is_amount(capacity) for capacity in capacities)


def _is_amount(capacity: Capacity) -> bool:
    return bool(capacity.amounts) or any(mode is Mode.ABSOLUTE and amount for mode, amount in capacity.vector.values())
