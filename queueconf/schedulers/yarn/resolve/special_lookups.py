"""Resolves the properties that YARN looks up in a way of their own, which the table's lookup steps cannot express.

The rows of properties.py name these functions as their `rule`.
"""

from dataclasses import replace
from typing import TYPE_CHECKING

from queueconf.core.resources.amounts import Resources
from queueconf.core.results.provenance import CandidateStatus, Resolved, Source
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.resolve import config, configured_shares, v1_parents
from queueconf.schedulers.yarn.resolve.lookup import look_up, own_chain, parsed_default
from queueconf.schedulers.yarn.resolve.property_row import Property
from queueconf.schedulers.yarn.resolve.value_chain import ValueChain, derived_value, overrule
from queueconf.schedulers.yarn.values.capacity import Capacity, Mode, parse_capacity, uniform_vector

if TYPE_CHECKING:
    from queueconf.schedulers.yarn.resolve.queue import YarnQueue


def _part_of_plan(fraction: float) -> Resolved:
    percent = java.shortest_decimal(java.f32(fraction * 100))
    return Resolved(Capacity(percent), Source.DYNAMIC_DEFAULT, "the default reservation's part of its plan queue")


def capacity(queue: "YarnQueue", row: Property, label: str) -> Resolved:
    chain = own_chain(queue, row, label)
    if queue.is_reservation:
        return _part_of_plan(configured_shares.reservation_share(queue).fraction)
    if queue.parent is None and label not in queue.labels:
        return replace(chain.default(Capacity(0.0)), note="root has nothing of a label until a key names it")
    if queue.is_v2_child:
        return _dynamic_capacity(queue, chain, label)
    resolved = _from_template_only(queue, row, label, chain.default(Capacity(0.0 if queue.parent else 100.0)))
    if queue.is_plan and resolved.value.brackets:
        return replace(resolved, value=replace(resolved.value, weight=None))  # YARN replaces a plan queue's vector.
    if queue.parent is None and resolved.winner and java.parse_float(resolved.winner.text or "") not in (None, 100):
        return replace(resolved, note="root has 100% whatever percentage is written")
    return resolved


def _dynamic_capacity(queue: "YarnQueue", chain: ValueChain, label: str) -> Resolved:
    """Resolves a v2 child's capacity. YARN gives it the weight 1 if it has none, and keeps any percentage beside it."""
    one = parse_capacity("1w", queue.tree.parse_context)
    chain.offer("dynamic queue default", Resolved(one, Source.DYNAMIC_DEFAULT))
    looked_up = chain.result()
    asked: Capacity = looked_up.value
    is_counted = queue.tree.is_legacy and queue.parent is not None and label in queue.parent.partitions
    if asked.vector and (asked.weight is not None or not is_counted):
        return looked_up
    weighted = replace(asked, weight=1.0, vector=asked.vector or one.vector)
    return overrule(looked_up, Resolved(weighted, Source.DYNAMIC_DEFAULT, "a dynamic queue always has a weight"))


def maximum_capacity(queue: "YarnQueue", row: Property, label: str) -> Resolved:
    if queue.is_reservation:
        return _part_of_plan(configured_shares.reservation_share(queue).maximum_fraction)
    looked_up = look_up(queue, row, label)
    if looked_up.source is Source.DEFAULT:
        looked_up = replace(looked_up, value=Capacity(100.0))  # With no vector, which stands for the parent's maximum.
    if (
        queue.is_v2_child
        and not queue.tree.is_legacy
        and queue.value(keys.with_label(label, "capacity")).source is Source.DYNAMIC_DEFAULT
    ):
        whole = replace(
            looked_up.value,
            vector=uniform_vector(Mode.PERCENT, 100, queue.tree.parse_context),
            brackets="[memory=100%,vcores=100%]",
        )
        why = "outside legacy mode, a dynamic queue with no capacity also has its maximum reset to 100%"
        return overrule(looked_up, Resolved(whole, Source.DYNAMIC_DEFAULT, why))
    return _from_template_only(queue, row, label, looked_up)


def _from_template_only(queue: "YarnQueue", row: Property, label: str, looked_up: Resolved) -> Resolved:
    """Overrules a v1 leaf's own capacity key, since only the template counts."""
    if not (queue.is_v1_leaf and queue.parent and looked_up.source.is_own and looked_up.value.weight is None):
        return looked_up
    if label not in v1_parents.template_labels(queue.parent):
        return looked_up
    default = Capacity(float(row.default or 0))
    return overrule(looked_up, Resolved(default, Source.DEFAULT, "a v1 leaf takes this from the template alone"))


def default_label(queue: "YarnQueue", row: Property, _: str) -> Resolved:
    narrowed = queue.parent and not set(queue.parent.get(keys.LABELS)) <= set(queue.get(keys.LABELS))
    why = "not inherited, since this queue's accessible labels do not list all of its parent's"
    return look_up(queue, row, parent_blocked=why if narrowed else "")


def allocation_part(queue: "YarnQueue", row: Property, _: str) -> Resolved:
    """Resolves maximum-allocation-mb or -vcores, which give way to the queue's maximum-allocation."""
    chain = own_chain(queue, row)
    if queue.parent:
        chain.inherit(queue.parent.path, queue.parent.value(row.name))
    else:
        chain.inherit("the cluster", queue.tree.cluster_maximum(keys.ALLOCATION_PARTS[row.name]))
    if not queue.has_own("maximum-allocation"):
        return chain.result()
    source = queue.input("maximum-allocation")
    part = derived_value(
        source.resolved.value[keys.ALLOCATION_PARTS[row.name]], "maximum-allocation is set, and decides", source
    )
    return overrule(chain.result(), part)


def allocation(queue: "YarnQueue", row: Property, _: str) -> Resolved:
    chain = own_chain(queue, row)
    if not chain.decided:
        parts = [queue.input(name) for name in keys.ALLOCATION_PARTS]
        others = queue.parent.get(row.name) if queue.parent else queue.tree.maximum_allocation
        amounts = Resources({**others, **{keys.ALLOCATION_PARTS[part.name]: part.resolved.value for part in parts}})
        chain.offer("derived by YARN", derived_value(amounts, "memory and cores are looked up separately", *parts))
    return chain.result()


def default_lifetime(queue: "YarnQueue", row: Property, _: str) -> Resolved:
    looked_up = look_up(queue, row)
    if queue.parent is None and queue.tree.release.exempts_root_lifetime:
        return looked_up
    maximum = queue.input("maximum-application-lifetime")
    is_inherited = not queue.has_own(row.name)
    if not any(holder.has_own(row.name) and own_chain(holder, row).result().value >= 0 for holder in queue.lineage()):
        why = "no default is set, so it is the maximum lifetime"
    elif looked_up.value <= 0:
        why = "an unlimited default becomes the maximum lifetime"
    elif is_inherited and maximum.resolved.value < looked_up.value:
        why = "an inherited default gives way to a lower maximum lifetime, and YARN counts unlimited as lower"
    else:
        return looked_up
    if looked_up.source is Source.DEFAULT and looked_up.value == maximum.resolved.value:
        return looked_up
    return overrule(looked_up, derived_value(maximum.resolved.value, why, maximum))


def preemption_disabled(queue: "YarnQueue", row: Property, _: str) -> Resolved:
    monitor = queue.tree.input(keys.MONITOR_ENABLE)
    if monitor.resolved.value:
        return look_up(queue, row)
    return overrule(
        look_up(queue, row), derived_value(True, "the scheduler monitor is off, so nothing is preempted", monitor)
    )


def intra_queue_preemption_disabled(queue: "YarnQueue", row: Property, _: str) -> Resolved:
    looked_up = look_up(queue, row)
    enabled, disabled = queue.tree.input(keys.INTRA_QUEUE_PREEMPTION), queue.input("disable_preemption")
    if not enabled.resolved.value:
        return overrule(looked_up, derived_value(True, "preemption within queues is off for the cluster", enabled))
    if disabled.resolved.value:
        return overrule(looked_up, derived_value(True, "all preemption is disabled for this queue", disabled))
    return looked_up


def allows_zero_sum(queue: "YarnQueue", row: Property, _: str) -> Resolved:
    looked_up = look_up(queue, row)
    if queue.before_refresh is None or (old := queue.before_refresh.get(row.name)) == looked_up.value:
        return looked_up
    return overrule(looked_up, Resolved(old, Source.DERIVED, "YARN reads this once, when it makes the queue"))


def priority_grants(queue: "YarnQueue", row: Property, _: str) -> Resolved:
    looked_up, maximum = look_up(queue, row), queue.tree.input("yarn.cluster.max-application-priority")
    if not queue.tree.release.caps_priority_by_own_file:
        maximum = maximum._replace(resolved=(queue.tree.running or queue.tree).settings.in_site(maximum.name))
    capped = tuple(replace(grant, maximum=min(grant.maximum, maximum.resolved.value)) for grant in looked_up.value)
    if capped == looked_up.value:
        return looked_up
    note = "capped at the cluster's highest priority"
    return replace(looked_up, value=capped, note=note, inputs=(maximum,), assumed=maximum.resolved.assumed)


def sorting_policy(queue: "YarnQueue", row: Property, _: str) -> Resolved:
    looked_up = look_up(queue, row)
    return looked_up if looked_up.winner and looked_up.winner.text else replace(looked_up, value=None)


def without_variables(queue: "YarnQueue", row: Property, _: str) -> Resolved:
    """Resolves an ordering policy's option. YARN passes those on as written, without expanding variables."""
    chain = ValueChain(queue.tree.config, row.type, queue.tree.parse_context)
    chain.look_at_first(place._replace(variables=config.VariableScope.NONE) for place in queue.candidate_keys(row.name))
    return chain.default(parsed_default(row, row.default, queue.tree.parse_context))


def v2_enabled(queue: "YarnQueue", row: Property, _: str) -> Resolved:
    looked_up = look_up(queue, row)
    if not queue.is_v2_child:
        return looked_up
    return overrule(looked_up, Resolved(True, Source.DYNAMIC_DEFAULT, "every dynamic parent can create queues"))


def am_fraction(queue: "YarnQueue", row: Property, label: str) -> Resolved:
    looked_up = look_up(queue, row, label)
    if not queue.is_reservation:
        return looked_up
    return overrule(looked_up, Resolved(0.0, Source.DYNAMIC_DEFAULT, "YARN never loads this for a reservation queue"))


def from_plan_queue(queue: "YarnQueue", row: Property, _: str) -> Resolved:
    """Resolves a limit that a reservation queue takes from its plan queue."""
    if not (queue.is_reservation and queue.parent):
        return look_up(queue, row)
    return replace(look_up(queue.parent, row), source=Source.INHERITED, note=queue.parent.path)


def has_invalid_value(resolved: Resolved) -> bool:
    """Whether any key in the value's chain has text that does not parse."""
    return any(candidate.status is CandidateStatus.INVALID for candidate in resolved.candidates)
