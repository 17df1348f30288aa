"""Resolves the shares and limits that YARN calculates, and gives each its formula and inputs.

Each public function here is the `rule` of a row in properties.py.
"""

from typing import TYPE_CHECKING

from queueconf.core.resources.amounts import MEMORY, Resources, format_amount
from queueconf.core.results.provenance import FormulaInput, Percentage, Resolved, format_percent, format_value
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.java import INT_MAX, f32, hash_order, shortest_decimal, truncate
from queueconf.schedulers.yarn.resolve import legacy_shares, lookup, v1_parents
from queueconf.schedulers.yarn.resolve.property_row import Property
from queueconf.schedulers.yarn.resolve.value_chain import derived_value

if TYPE_CHECKING:
    from queueconf.schedulers.yarn.resolve.queue import YarnQueue


def _as_percent(fraction: float) -> float:
    return Percentage(shortest_decimal(f32(fraction * 100)))


def _parent_inputs(queue: "YarnQueue", label: str, name: str) -> list[FormulaInput]:
    parent = queue.parent
    return [parent.input(keys.with_label(label, name))] if parent and label in parent.labels else []


def absolute_capacity(queue: "YarnQueue", row: Property, label: str) -> Resolved:
    own, parent = queue.effective_share(label), queue.parent
    if parent is None:
        return derived_value(_as_percent(own.fraction), "root is the whole partition")
    inputs = [queue.input(keys.with_label(label, "guaranteed-resources" if own.from_amounts else "capacity"))]
    share = format_percent(own.relative)
    if not own.from_amounts and (weight := queue.configured_share(label).weight) is not None:
        weights = format_value(shortest_decimal(parent.cached(legacy_shares.weight_sum, label)))
        share = f"{format_value(shortest_decimal(weight))}w of {weights}w ({share})"
    formula = f"{share} × {format_percent(parent.effective_share(label).fraction)} for {parent.path}"
    if own.from_amounts:
        formula += ", by its dominant resource" if queue.tree.calculator.dominant else ", by memory"
    elif own.remark:
        formula += f": {own.remark}"
    return derived_value(_as_percent(own.fraction), formula, *inputs, *_parent_inputs(queue, label, row.name))


def absolute_maximum_capacity(queue: "YarnQueue", row: Property, label: str) -> Resolved:
    own, parent = queue.effective_share(label), queue.parent
    if own.from_amounts:
        formula, source = "its maximum resources, as a share of the partition", "maximum-resources"
    else:
        above = (
            f"{format_percent(parent.effective_share(label).maximum_fraction)} for {parent.path}"
            if parent
            else "the partition"
        )
        formula = f"{format_percent(queue.configured_share(label).maximum_fraction)} × {above}"
        source = "maximum-capacity"
    inputs = queue.input(keys.with_label(label, source)), *_parent_inputs(queue, label, row.name)
    return derived_value(_as_percent(own.maximum_fraction), formula, *inputs)


def guaranteed_resources(queue: "YarnQueue", row: Property, label: str) -> Resolved:
    own = queue.effective_share(label)
    if not own.from_amounts:
        return _part_of_partition(queue, label, own.guaranteed, own.fraction, "absolute-capacity")
    inputs = queue.input(keys.with_label(label, "capacity")), *_parent_inputs(queue, label, row.name)
    return derived_value(
        own.guaranteed, own.remark or legacy_shares.AS_CONFIGURED, *inputs, assumed=queue.tree.size_assumed
    )


def maximum_resources(queue: "YarnQueue", row: Property, label: str) -> Resolved:
    own = queue.effective_share(label)
    if not own.from_amounts:
        return _part_of_partition(queue, label, own.maximum, own.maximum_fraction, "absolute-maximum-capacity")
    inputs = queue.input(keys.with_label(label, "maximum-capacity")), *_parent_inputs(queue, label, row.name)
    return derived_value(own.maximum, "its own maximum, within its parent's", *inputs, assumed=queue.tree.size_assumed)


def _part_of_partition(queue: "YarnQueue", label: str, amounts: Resources, fraction: float, name: str) -> Resolved:
    tree = queue.tree
    if queue.parent is None:
        return derived_value(amounts, "all nodes of the partition", assumed=tree.size_assumed)
    formula = f"{format_percent(fraction)} of {tree.total(label)}, rounded down"
    return derived_value(amounts, formula, queue.input(keys.with_label(label, name)), assumed=tree.size_assumed)


def maximum_applications(queue: "YarnQueue", row: Property, _: str) -> Resolved:
    total, per_queue = queue.tree.input("maximum-applications"), queue.tree.input("global-queue-max-application")
    capped = per_queue.resolved.value > 0
    base = per_queue.resolved.value if capped else total.resolved.value
    if queue.tree.release.caps_limit_for_each_queue:
        base = min(base, total.resolved.value)
    inputs = [total, per_queue] if capped else [total]
    if queue.is_reservation and queue.parent and not queue.tree.release.queues_compute_own_share:
        own = lookup.own_chain(queue.parent, row)
        count = truncate(f32(10_000 * queue.parent.effective_share("").fraction))
        own.offer("derived by YARN", derived_value(count, "10,000 × the plan queue's absolute capacity"))
        return own.result()
    if (capped and not queue.is_absolute) or not (queue.tree.is_legacy or queue.tree.whole_cluster):
        computed = derived_value(base, "the scheduler-wide limit for each queue", *inputs)
    else:
        fractions = _fractions_for_applications(queue)
        counts = {label: truncate(f32(f32(base) * fraction), INT_MAX) for label, fraction in fractions.items()}
        best = max(counts, key=counts.__getitem__)
        on_label = f" on {best}" if best else ""
        formula = f"{base:,} scheduler-wide × {format_percent(fractions[best])} absolute capacity{on_label}"
        inputs.append(queue.input(keys.with_label(best, "absolute-capacity")))
        computed = derived_value(max(counts[best], -1), formula, *inputs)
    chain = lookup.own_chain(queue, row)
    chain.offer("derived by YARN", computed)
    return chain.result()


def _fractions_for_applications(queue: "YarnQueue") -> dict[str, float]:
    """Returns, by label, the absolute capacities whose largest scales maximum-applications."""
    if queue.tree.release.queues_compute_own_share or queue.parent is None:
        return {label: queue.effective_share(label).fraction for label in queue.labels}
    if queue.is_v1_leaf:
        above = (
            legacy_shares.fractions_at_parse(queue.parent, "")[0]
            if queue.before_refresh
            else queue.parent.effective_share("").fraction
        )
        return {"": legacy_shares.scale_fraction(v1_parents.template_share(queue.parent, "").fraction, above)}
    # An absolute parent overwrites the limit for each of its labels in turn.
    label = hash_order(queue.parent.labels)[-1] if queue.is_absolute else ""
    return {label: queue.effective_share(label).fraction}


def maximum_applications_per_user(queue: "YarnQueue", row: Property, _: str) -> Resolved:
    inputs = [queue.input(name) for name in ("maximum-applications", "minimum-user-limit-percent", "user-limit-factor")]
    limit, share, factor = (source.resolved.value for source in inputs)
    if factor == -1 and queue.tree.release.has_unlimited_factor:
        return derived_value(limit, "the queue's own limit, as the user limit factor is -1", inputs[0], inputs[2])
    count = truncate(f32(f32(f32(limit) * f32(f32(share) / 100)) * f32(factor)), INT_MAX)
    formula = f"{limit:,} × {format_value(share)}% user limit × factor {format_value(factor)}"
    if count > limit and (queue.tree.release.queues_compute_own_share or not queue.is_reservation):
        count, formula = limit, f"{formula}, within the queue's own limit"
    return derived_value(count, formula, *inputs)


def _maximum_on_idle_cluster(queue: "YarnQueue", _: str = "") -> Resources:
    """Returns the maximum on the default partition, cut to each ancestor's maximum and to whole containers."""
    tree = queue.tree
    above = queue.parent.cached(_maximum_on_idle_cluster, "") if queue.parent else tree.whole_cluster
    maximum = queue.effective_share("").maximum
    if queue.parent is None and not tree.release.queues_compute_own_share:
        return above
    if queue.is_leaf or not tree.release.queues_compute_own_share:
        maximum = tree.calculator.round_down(maximum, tree.minimum_allocation)
        return tree.calculator.smaller(maximum, above, tree.whole_cluster)
    return tree.calculator.round_down(
        tree.calculator.smaller(above, maximum, tree.whole_cluster), tree.minimum_allocation
    )


def am_resource_limit(queue: "YarnQueue", row: Property, label: str) -> Resolved:
    tree = queue.tree
    fraction = queue.input(keys.with_label(label, "maximum-am-resource-percent"))
    base, name = queue.effective_share(label).guaranteed, "guaranteed-resources"
    room = Resources() if label else _maximum_on_idle_cluster(queue)
    if tree.calculator.fits(base, room):
        base, name = room, "maximum-resources"
    limit = tree.calculator.times_rounded_up(base, f32(fraction.resolved.value), tree.minimum_allocation)
    formula = (
        f"{format_value(fraction.resolved.value)} × {format_amount(MEMORY, base[MEMORY])} "
        f"{'guaranteed' if name == 'guaranteed-resources' else 'maximum, on an idle cluster'}, in whole containers"
    )
    step = tree.input("yarn.scheduler.minimum-allocation-mb")
    return derived_value(limit, formula, fraction, queue.input(keys.with_label(label, name)), step)


def user_am_resource_limit(queue: "YarnQueue", row: Property, label: str) -> Resolved:
    tree = queue.tree
    names = ("guaranteed-resources", "maximum-am-resource-percent", "am-resource-limit")
    inputs = [*(queue.input(keys.with_label(label, name)) for name in names), queue.input("user-limit-factor")]
    guaranteed, fraction, maximum, factor = (source.resolved.value for source in inputs)
    formula = f"{format_value(fraction)} × {format_amount(MEMORY, guaranteed[MEMORY])} guaranteed"
    fraction = f32(fraction)
    if factor != -1 or not tree.release.has_unlimited_factor:
        fraction, formula = f32(fraction * f32(factor)), f"{formula} × factor {format_value(factor)}"
    limit = tree.calculator.times_rounded_up(guaranteed, fraction, tree.minimum_allocation)
    limit = tree.calculator.smaller(limit, maximum, tree.whole_cluster)
    return derived_value(limit, f"{formula}, within the queue's AM limit", *inputs)
