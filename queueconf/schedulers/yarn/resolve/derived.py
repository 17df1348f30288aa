"""Shares and limits that YARN works out, each with its formula and inputs."""

from typing import TYPE_CHECKING

from queueconf.core.resources.amounts import MEMORY, Resources, format_amount
from queueconf.core.results.provenance import Input, Percentage, Resolved, percent, show
from queueconf.schedulers.yarn import java
from queueconf.schedulers.yarn.java import f32
from queueconf.schedulers.yarn.keys import labelled
from queueconf.schedulers.yarn.resolve import managed
from queueconf.schedulers.yarn.resolve.chain import derived
from queueconf.schedulers.yarn.resolve.claims import NOTHING
from queueconf.schedulers.yarn.resolve.lookup import own_chain
from queueconf.schedulers.yarn.resolve.shares import as_parsed, scaled, weight_sum
from queueconf.schedulers.yarn.resolve.table import Property

if TYPE_CHECKING:
    from queueconf.schedulers.yarn.resolve.queue import YarnQueue


def _as_percent(fraction: float) -> float:
    return Percentage(java.shortest(f32(fraction * 100)))


def _from_parent(queue: "YarnQueue", label: str, name: str) -> list[Input]:
    parent = queue.parent
    return [parent.input(labelled(label, name))] if parent and label in parent.labels else []


def absolute_capacity(queue: "YarnQueue", row: Property, label: str) -> Resolved:
    own, parent = queue.allotment(label), queue.parent
    if parent is None:
        return derived(_as_percent(own.fraction), "root is the whole partition")
    inputs = [queue.input(labelled(label, "guaranteed-resources" if own.from_amounts else "capacity"))]
    share = percent(own.relative)
    if not own.from_amounts and (weight := queue.claim(label).weight) is not None:
        weights = show(java.shortest(parent.changing(weight_sum, label)))
        share = f"{show(java.shortest(weight))}w of {weights}w ({share})"
    formula = f"{share} × {percent(parent.allotment(label).fraction)} for {parent.path}"
    if own.from_amounts:
        formula += ", by its dominant resource" if queue.tree.calculator.dominant else ", by memory"
    elif own.remark:
        formula += f": {own.remark}"
    return derived(_as_percent(own.fraction), formula, *inputs, *_from_parent(queue, label, row.name))


def absolute_maximum_capacity(queue: "YarnQueue", row: Property, label: str) -> Resolved:
    own, parent = queue.allotment(label), queue.parent
    if own.from_amounts:
        formula, source = "its maximum resources, as a share of the partition", "maximum-resources"
    else:
        above = f"{percent(parent.allotment(label).maximum_fraction)} for {parent.path}" if parent else "the partition"
        formula, source = f"{percent(queue.claim(label).maximum_fraction)} × {above}", "maximum-capacity"
    inputs = queue.input(labelled(label, source)), *_from_parent(queue, label, row.name)
    return derived(_as_percent(own.maximum_fraction), formula, *inputs)


def guaranteed_resources(queue: "YarnQueue", row: Property, label: str) -> Resolved:
    own = queue.allotment(label)
    if not own.from_amounts:
        return _part_of_partition(queue, label, own.guaranteed, own.fraction, "absolute-capacity")
    inputs = queue.input(labelled(label, "capacity")), *_from_parent(queue, label, row.name)
    return derived(own.guaranteed, own.remark or "the amounts asked for", *inputs, assumed=queue.tree.size_assumed)


def maximum_resources(queue: "YarnQueue", row: Property, label: str) -> Resolved:
    own = queue.allotment(label)
    if not own.from_amounts:
        return _part_of_partition(queue, label, own.maximum, own.maximum_fraction, "absolute-maximum-capacity")
    inputs = queue.input(labelled(label, "maximum-capacity")), *_from_parent(queue, label, row.name)
    return derived(own.maximum, "its own maximum, within its parent's", *inputs, assumed=queue.tree.size_assumed)


def _part_of_partition(queue: "YarnQueue", label: str, amounts: Resources, fraction: float, name: str) -> Resolved:
    tree = queue.tree
    if queue.parent is None:
        return derived(amounts, "all nodes of the partition", assumed=tree.size_assumed)
    formula = f"{percent(fraction)} of {tree.total(label)}, rounded down"
    return derived(amounts, formula, queue.input(labelled(label, name)), assumed=tree.size_assumed)


def maximum_applications(queue: "YarnQueue", row: Property, _: str) -> Resolved:
    total, each = queue.tree.input("maximum-applications"), queue.tree.input("global-queue-max-application")
    capped = each.resolved.value > 0
    base = total.resolved.value
    if capped:
        base = min(each.resolved.value, base) if queue.tree.release.caps_limit_for_each_queue else each.resolved.value
    inputs = [total, each] if capped else [total]
    if queue.is_reservation and queue.parent and not queue.tree.release.queues_share_themselves:
        own = own_chain(queue.parent, row)
        count = java.truncate(f32(10_000 * queue.parent.allotment("").fraction))
        own.offer("derived by YARN", derived(count, "10,000 × the plan queue's absolute capacity"))
        return own.result()
    if (capped and not queue.is_absolute) or not (queue.tree.is_legacy or queue.tree.whole_cluster):
        computed = derived(base, "the scheduler-wide limit for each queue", *inputs)
    else:
        fractions = _fractions_for_applications(queue)
        counts = {label: java.truncate(f32(f32(base) * x), java.INT_MAX) for label, x in fractions.items()}
        best = max(counts, key=counts.__getitem__)
        formula = f"{base:,} scheduler-wide × {percent(fractions[best])} absolute capacity" + f" on {best}" * bool(best)
        inputs.append(queue.input(labelled(best, "absolute-capacity")))
        computed = derived(max(counts[best], -1), formula, *inputs)
    chain = own_chain(queue, row)
    chain.offer("derived by YARN", computed)
    return chain.result()


def _fractions_for_applications(queue: "YarnQueue") -> dict[str, float]:
    """The largest of these decides."""
    if queue.tree.release.queues_share_themselves or queue.parent is None:
        return {label: queue.allotment(label).fraction for label in queue.labels}
    if queue.is_v1_leaf:
        above = as_parsed(queue.parent, "")[0] if queue.before else queue.parent.allotment("").fraction
        return {"": scaled(managed.template_claim(queue.parent, "").fraction, above)}
    # An absolute parent overwrites the limit for each of its labels in turn.
    label = java.hash_order(queue.parent.labels)[-1] if queue.is_absolute else ""
    return {label: queue.allotment(label).fraction}


def maximum_applications_per_user(queue: "YarnQueue", row: Property, _: str) -> Resolved:
    inputs = [queue.input(name) for name in ("maximum-applications", "minimum-user-limit-percent", "user-limit-factor")]
    most, share, factor = (each.resolved.value for each in inputs)
    if factor == -1 and queue.tree.release.has_unlimited_factor:
        return derived(most, "the queue's own limit, as the user limit factor is -1", inputs[0], inputs[2])
    count = java.truncate(f32(f32(f32(most) * f32(f32(share) / 100)) * f32(factor)), java.INT_MAX)
    formula = f"{most:,} × {show(share)}% user limit × factor {show(factor)}"
    if count > most and (queue.tree.release.queues_share_themselves or not queue.is_reservation):
        count, formula = most, f"{formula}, within the queue's own limit"
    return derived(count, formula, *inputs)


def _room_when_idle(queue: "YarnQueue", _: str = "") -> Resources:
    """The maximum on the default partition, cut to each ancestor's and to whole containers."""
    tree = queue.tree
    above = queue.parent.changing(_room_when_idle, "") if queue.parent else tree.whole_cluster
    maximum = queue.allotment("").maximum
    if queue.parent is None and not tree.release.queues_share_themselves:
        return above
    if queue.is_leaf or not tree.release.queues_share_themselves:
        maximum = tree.calculator.round_down(maximum, tree.minimum_allocation)
        return tree.calculator.smaller(maximum, above, tree.whole_cluster)
    return tree.calculator.round_down(
        tree.calculator.smaller(above, maximum, tree.whole_cluster), tree.minimum_allocation
    )


def am_resource_limit(queue: "YarnQueue", row: Property, label: str) -> Resolved:
    tree = queue.tree
    fraction = queue.input(labelled(label, "maximum-am-resource-percent"))
    base, name = queue.allotment(label).guaranteed, "guaranteed-resources"
    room = NOTHING if label else _room_when_idle(queue)
    if tree.calculator.fits(base, room):
        base, name = room, "maximum-resources"
    limit = tree.calculator.times_rounded_up(base, f32(fraction.resolved.value), tree.minimum_allocation)
    formula = (
        f"{show(fraction.resolved.value)} × {format_amount(MEMORY, base[MEMORY])} "
        f"{'guaranteed' if name == 'guaranteed-resources' else 'maximum, on an idle cluster'}, in whole containers"
    )
    step = tree.input("yarn.scheduler.minimum-allocation-mb")
    return derived(limit, formula, fraction, queue.input(labelled(label, name)), step)


def user_am_resource_limit(queue: "YarnQueue", row: Property, label: str) -> Resolved:
    tree = queue.tree
    names = ("guaranteed-resources", "maximum-am-resource-percent", "am-resource-limit")
    inputs = [*(queue.input(labelled(label, name)) for name in names), queue.input("user-limit-factor")]
    guaranteed, fraction, most, factor = (each.resolved.value for each in inputs)
    formula = f"{show(fraction)} × {format_amount(MEMORY, guaranteed[MEMORY])} guaranteed"
    fraction = f32(fraction)
    if factor != -1 or not tree.release.has_unlimited_factor:
        fraction, formula = f32(fraction * f32(factor)), f"{formula} × factor {show(factor)}"
    limit = tree.calculator.times_rounded_up(guaranteed, fraction, tree.minimum_allocation)
    limit = tree.calculator.smaller(limit, most, tree.whole_cluster)
    return derived(limit, f"{formula}, within the queue's AM limit", *inputs)
