"""Warns of capacity that cannot be used: zero guarantees, guarantees above the maximum, and labels without access."""

import math
from collections.abc import Iterator

from queueconf.core.resources.amounts import MEMORY, VCORES, format_amount
from queueconf.core.results.provenance import format_percent, format_value
from queueconf.core.text.words import did_you_mean, format_count, format_list
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check import fixes
from queueconf.schedulers.yarn.check.codes import on_label
from queueconf.schedulers.yarn.keys import with_label
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.sizing import is_fraction_known
from queueconf.schedulers.yarn.resolve.special_lookups import has_invalid_value
from queueconf.schedulers.yarn.warn.common.base import DraftWarning, TreeFacts, for_each_queue

# Float error and rounded percentages can put a guarantee this far above its maximum by accident.
_SLACK = 1.001


def format_share(queue: YarnQueue, label: str, fraction: float) -> str:
    """Formats a fraction of a partition as a percentage, and also as memory if the nodes are known."""
    share = f"{format_percent(fraction)} of {f'the label {label}' if label else 'the cluster'}"
    total = 0 if queue.tree.size_assumed else queue.tree.total(label)[MEMORY]
    return f"{format_amount(MEMORY, round(total * fraction))} ({share})" if total and 0 < fraction <= 1 else share


def is_maximum_known(queue: YarnQueue, label: str) -> bool:
    """Whether the maximum is known as a fraction. A maximum in amounts is not, unless the nodes are given."""
    has_amounts = any(ancestor.configured_share(label).maximum_amounts for ancestor in queue.lineage())
    return is_fraction_known(queue, label) and not (queue.tree.size_assumed and has_amounts)


def _has_brackets(queue: YarnQueue, label: str) -> bool:
    names = (with_label(label, "capacity"), with_label(label, "maximum-capacity"))
    return any("[" in queue.tree.text(queue.key(name)) for name in names)


def _any_child_has_brackets(parent: YarnQueue, label: str) -> bool:
    return any(_has_brackets(child, label) for child in parent.child_queues)


def has_capacity(queue: YarnQueue, label: str) -> bool:
    """Whether the queue is configured with a capacity above 0 on the label."""
    if label not in queue.labels:
        return False
    capacity = queue.get(with_label(label, "capacity"))
    in_vector = not queue.tree.is_legacy and any(amount for _, amount in capacity.vector.values())
    return bool(capacity.percent > 0 or capacity.weight or capacity.amounts[MEMORY] or in_vector)


def zeroed_by_ancestor(facts: TreeFacts) -> Iterator[DraftWarning]:
    zeroed_paths: dict[tuple[YarnQueue, str], list[str]] = {}
    for ancestor_path, label, path in _zeroed_queues(facts):
        zeroed_paths.setdefault((facts.queues[ancestor_path], label), []).append(path)
    for (ancestor, label), paths in zeroed_paths.items():
        name = with_label(label, "capacity")
        if (
            not facts.is_reliable(ancestor)
            or _has_brackets(ancestor, label)
            or (not label and _has_label_capacity(ancestor))
        ):
            continue
        message = (
            f"{ancestor.path} has no capacity{on_label(label)}, so the shares below it are shares of nothing: "
            f"{format_list(paths)} {'is' if len(paths) == 1 else 'are'} guaranteed 0{on_label(label)}."
        )
        code = "label-share-zeroed" if label else "zero-guarantee"
        yield DraftWarning(code, message, ancestor.path, ancestor.key(name), cause=f"ancestor {label}")


@for_each_queue
def _zeroed_queues(facts: TreeFacts, queue: YarnQueue) -> Iterator[tuple[str, str, str]]:
    """Yields the highest ancestor that lacks a label on which the queue has capacity, that label, and the queue."""
    for label in queue.labels:
        if queue.effective_share(label).fraction == 0 and has_capacity(queue, label) and not facts.is_stopped(queue):
            empty = [above for above in queue.lineage() if above.parent and not has_capacity(above, label)]
            if empty:
                yield empty[-1].path, label, queue.path


def _has_label_capacity(queue: YarnQueue) -> bool:
    return any(has_capacity(queue, label) for label in queue.labels[1:])


@for_each_queue
def zero_guarantees(facts: TreeFacts, queue: YarnQueue) -> Iterator[DraftWarning]:
    if queue.parent is None or facts.is_stopped(queue):
        return
    if queue.key("capacity") not in facts.raw:
        if not _has_label_capacity(queue) and facts.is_reliable(queue):
            message = (
                f"{queue.path} has no capacity key, so it is guaranteed nothing and runs only on what others "
                "leave. If that is meant, set it to 0."
            )
            yield DraftWarning("zero-guarantee", message, queue.path, queue.key("capacity"), cause="unset")
    elif not facts.tree.size_assumed:
        for label in queue.labels:
            yield from _guarantee_rounds_to_zero(facts, queue, queue.parent, label)


def _guarantee_rounds_to_zero(
    facts: TreeFacts, queue: YarnQueue, parent: YarnQueue, label: str
) -> Iterator[DraftWarning]:
    own, above = queue.effective_share(label), parent.effective_share(label)
    counted = (MEMORY, VCORES) if facts.tree.calculator.dominant else (MEMORY,)
    lacking = [name for name in counted if above.guaranteed[name] and not own.guaranteed[name]]
    if lacking and has_capacity(queue, label) and facts.is_reliable(queue):
        name = with_label(label, "capacity")
        message = (
            f"{queue.path} has the capacity {queue.value(name).text}{on_label(label)}, which of its parent's "
            f"{above.guaranteed} comes to 0 {'memory' if lacking[0] == MEMORY else lacking[0]}. "
            "Its jobs run only on what others leave."
        )
        yield DraftWarning("zero-guarantee", message, queue.path, queue.key(name), cause=lacking[0])


@for_each_queue
def capacities_above_maximum(facts: TreeFacts, queue: YarnQueue) -> Iterator[DraftWarning]:
    # Without lenient sums, and on a plan queue, this is an error.
    if not facts.tree.release.has_lenient_sums or queue.is_plan:
        return
    for label in queue.labels:
        if queue.parent and queue.key(with_label(label, "maximum-capacity")) in facts.raw:
            yield from _above_maximum(facts, queue, queue.parent, label)


def _above_maximum(facts: TreeFacts, queue: YarnQueue, parent: YarnQueue, label: str) -> Iterator[DraftWarning]:
    own, above, configured = queue.effective_share(label), parent.effective_share(label), queue.configured_share(label)
    name, wanted = with_label(label, "maximum-capacity"), own.fraction
    if not facts.tree.is_legacy and not parent.cached(_any_child_has_brackets, label):
        # Here YARN has already cut the guarantee down to the maximum.
        wanted = max(wanted, configured.fraction * above.fraction)
    if not math.isfinite(wanted) or not wanted > own.maximum_fraction * _SLACK or _has_brackets(queue, label):
        return
    if (
        not configured.maximum_fraction < 1
        or has_invalid_value(queue.value(name))
        or not is_maximum_known(queue, label)
    ):
        return
    if not facts.tree.is_legacy and wanted <= configured.maximum_fraction * above.maximum_fraction * _SLACK:
        return
    message = (
        f"{queue.path} is given {format_share(queue, label, wanted)}, but its maximum is "
        f"{format_share(queue, label, own.maximum_fraction)}. Its users never get the difference."
    )
    fix = None
    written = queue.get(name).percent
    if 0 < written <= 1 and wanted <= written * above.maximum_fraction:
        message += (
            f" The maximum is a percentage, not a fraction, so {format_value(written)} is {format_value(written)}%."
        )
        meant = format_value(round(written * 100, 4))
        fix = fixes.change_keys(facts.tree, f"Raise the maximum to {meant}", put={queue.key(name): meant})
    elif wanted <= above.maximum_fraction:
        enough = max(math.ceil(round(100 * wanted / above.maximum_fraction, 3)), 1)
        fix = fixes.change_keys(facts.tree, f"Raise the maximum to {enough}", put={queue.key(name): str(enough)})
    yield DraftWarning("capacity-above-maximum", message, queue.path, queue.key(name), fix, label)


@for_each_queue
def inaccessible_labels(facts: TreeFacts, queue: YarnQueue) -> Iterator[DraftWarning]:
    for label in queue.labels[1:]:
        parent = queue.parent
        if not parent or not _has_capacity_without_access(queue, label) or _has_capacity_without_access(parent, label):
            continue
        name, allowed = with_label(label, "capacity"), queue.get(keys.LABELS)
        fraction = queue.effective_share(label).fraction if is_fraction_known(queue, label) else 0
        share = format_share(queue, label, fraction) if fraction > 0 else f"{queue.value(name).text}{on_label(label)}"
        message = (
            f"{queue.path} is given {share}, but its jobs cannot ask for it: its labels are {format_value(allowed)}."
        )
        put = {queue.key(keys.LABELS): ",".join([*allowed, label])}
        fix = fixes.change_keys(facts.tree, f"Let it use {label}", put=put)
        yield DraftWarning("label-not-accessible", message, queue.path, queue.key(name), fix, label)


def _has_capacity_without_access(queue: YarnQueue, label: str) -> bool:
    return has_capacity(queue, label) and not may_use_label(queue, label)


def may_use_label(queue: YarnQueue, label: str) -> bool:
    return not {label, "*"}.isdisjoint(queue.get(keys.LABELS))


def labels_without_capacity(facts: TreeFacts) -> Iterator[DraftWarning]:
    """Access to a label is not enough: without a capacity key for the label, a queue's maximum on it is 0."""
    tree = facts.tree
    by_path = tree.config.index.labels_by_path
    configured = {label for path, labels in by_path.items() if path != keys.ROOT for label in labels}
    on_nodes = {group.label for group in tree.spec.nodes if group.count}
    # New queues take their parent's labels, and root may be that parent.
    if tree.root.creates_queues:
        configured.update(tree.root.labels)
    for label in sorted(on_nodes - configured - {""}):
        count = sum(group.count for group in tree.spec.nodes if group.label == label)
        message = (
            f"The label {label} is on {format_count(count, 'node')}, but no queue has capacity on it, "
            f"so no job that asks for it can run.{did_you_mean(label, sorted(configured - on_nodes - {''}))}"
        )
        yield DraftWarning(
            "unused-label", message, keys.ROOT, tree.root.key(keys.with_label(label, "capacity")), cause=""
        )
