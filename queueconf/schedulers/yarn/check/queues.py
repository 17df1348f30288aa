"""Checks one queue at a time. These errors stop a start, and most also stop the creation of a dynamic queue."""

import re
from collections.abc import Iterator
from contextlib import suppress

from queueconf.core.results.findings import Finding
from queueconf.core.results.provenance import format_percent, format_value
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.check import allocations, cluster, parsing, uncertainty
from queueconf.schedulers.yarn.check.codes import make_finding, queue_finding
from queueconf.schedulers.yarn.resolve import (
    configured_shares,
    legacy_shares,
    lookup,
    special_lookups,
    v1_parents,
    vector_shares,
)
from queueconf.schedulers.yarn.resolve.property_row import RM_PACKAGE, QueueKind
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.values.capacity import Mode
from queueconf.schedulers.yarn.values.types import quoted

# For each key that chooses a reservation class: Hadoop's own classes, and the numeric keys that each reads.
_RESERVATION_CLASSES: dict[str, dict[str, tuple[str, ...]]] = {
    "reservation-policy": {
        "CapacityOverTimePolicy": ("average-capacity", "instantaneous-max-capacity", "reservation-window"),
        "NoOverCommitPolicy": (),
    },
    "reservation-planner": {"planning.SimpleCapacityReplanner": ("reservation-enforcement-window",)},
    "reservation-agent": {"planning.AlignedPlannerWithGreedy": (), "planning.GreedyReservationAgent": ()},
}


def check_labels_within_parent(queue: YarnQueue) -> Iterator[Finding]:
    if not queue.parent or not queue.has_own(keys.LABELS) or "*" in (allowed := queue.parent.get(keys.LABELS)):
        return
    if beyond := [label for label in queue.get(keys.LABELS) if label not in allowed]:
        message = f"{queue.path} may use {', '.join(beyond)}, but its parent's labels are {format_value(allowed)}."
        yield queue_finding(queue, "labels-beyond-parent", keys.LABELS, message)


def check_childless_root_and_reservable_parent(queue: YarnQueue) -> Iterator[Finding]:
    if (
        queue.parent is None
        and not queue.child_names
        and not (queue.creates_queues and queue.tree.release.allows_childless_root)
    ):
        message = "Root has no children, and does not create any."
        if any(key.startswith(keys.HADOOP_1_PREFIX) for key in queue.tree.config.raw):
            message += " The mapred.capacity-scheduler keys are Hadoop 1's, and YARN reads none of them."
        elif queue.key("queues") not in queue.tree.config.raw and queue.tree.config.own:
            message += " If this is only a fragment, lay it over a base: --over stock, or in Settings."
        yield queue_finding(queue, "no-queues", "queues", message)
    elif queue.kind in (QueueKind.PARENT, QueueKind.MANAGED) and not queue.dynamic and queue.get("reservable"):
        yield queue_finding(
            queue, "reservable-parent", "reservable", f"{queue.path} is a parent, so it cannot be reservable."
        )


def check_name_as_regex(queue: YarnQueue) -> Iterator[Finding]:
    """Checks that the name is a valid regular expression. Before 3.4, YARN puts it in one to find user weights."""
    if queue.tree.release.weighs_any_user or not queue.parent or not re.search(r"[][(){*+?\\]", queue.name):
        return
    with suppress(re.error):
        # Java, unlike Python, refuses a brace that starts no count.
        if re.compile(rf"\.{queue.name}\.") and not re.search(r"\{(?!\d+(,\d*)?\})", queue.name):
            return
    message = f"This Hadoop version uses {quoted(queue.name)} in a regular expression, where it is not valid."
    yield make_finding(queue.tree, "bad-value", message, queue.path, queue.parent.key("queues"))


def check_state(queue: YarnQueue) -> Iterator[Finding]:
    if queue.parent and queue.has_own("state") and not queue.stopped and queue.parent.stopped:
        message = f"{queue.path} is set to RUNNING, but its parent is stopped."
        yield queue_finding(queue, "running-under-stopped", "state", message)


def check_absolute_amounts(queue: YarnQueue) -> Iterator[Finding]:
    tree = queue.tree
    # At a start, no node has registered yet when YARN reads the file.
    nodes = tree.whole_cluster if queue.dynamic or tree.running else configured_shares.NO_RESOURCES
    if queue.sees_template_only:
        return
    for label in queue.labels:
        own = queue.configured_share(label)
        parent_maximum = (
            queue.parent.configured_share(label).maximum_amounts if queue.parent else configured_shares.NO_RESOURCES
        )
        unsure = uncertainty.why_size_decides(tree, own.maximum_amounts, parent_maximum)
        if parent_maximum and (unsure or tree.calculator.exceeds(own.maximum_amounts, parent_maximum, nodes)):
            message = f"{queue.path} may grow to {own.maximum_amounts}, which is above its parent's {parent_maximum}."
            yield queue_finding(
                queue, "maximum-above-parent", keys.with_label(label, "maximum-capacity"), message, unsure=unsure
            )
        unsure = uncertainty.why_size_decides(tree, own.amounts, own.maximum_amounts)
        if own.maximum_amounts and (unsure or tree.calculator.exceeds(own.amounts, own.maximum_amounts, nodes)):
            message = f"{queue.path} is guaranteed {own.amounts}, which is above its maximum, {own.maximum_amounts}."
            yield queue_finding(
                queue, "guarantee-above-maximum", keys.with_label(label, "capacity"), message, unsure=unsure
            )


def check_share_within_maximum(queue: YarnQueue) -> Iterator[Finding]:
    labels, tolerance = queue.labels, 0.0
    if queue.tree.release.has_lenient_sums:
        if not queue.is_plan:
            return
        labels, tolerance = ("",), v1_parents.tolerance(queue)
    for label in labels:
        fraction, maximum = legacy_shares.fractions_at_parse(queue, label)
        if maximum < java.f32(fraction - tolerance):
            message = (
                f"{queue.path} is guaranteed {format_percent(fraction)}, above its maximum, {format_percent(maximum)}."
            )
            yield queue_finding(queue, "guarantee-above-maximum", keys.with_label(label, "maximum-capacity"), message)


def check_vectors(queue: YarnQueue) -> Iterator[Finding]:
    """Checks the capacity vectors for what would make YARN throw as it divides a partition outside legacy mode."""
    if queue.tree.is_legacy or queue.parent is None:
        return
    for label in queue.labels:
        own, maximum = vector_shares.vectors_of(queue, label)
        name = keys.with_label(label, "maximum-capacity")
        resources = queue.tree.parse_context.resource_names
        is_unusable = any(resource not in maximum or maximum[resource][0] is Mode.WEIGHT for resource in resources)
        if own and label in queue.parent.labels and is_unusable:
            message = "A maximum must be a plain percentage or amounts: no weight, and in a v1 template no ${variable}."
            yield queue_finding(queue, "bad-value", name, message)
        unknown = [resource for resource in own if resource not in resources]
        if unknown and queue.kind is QueueKind.PARENT and queue.child_queues:
            message = f"The cluster has no resource {quoted(unknown[0])}."
            yield queue_finding(queue, "unknown-resource", keys.with_label(label, "capacity"), message)


def check_one_capacity_type(queue: YarnQueue) -> Iterator[Finding]:
    if queue.parent is None or not queue.tree.is_legacy:
        return
    for label in queue.labels[1:]:
        name = keys.with_label(label, "capacity")
        if configured_shares.is_absolute_on(queue, label) != queue.is_absolute:
            message = f"{queue.path} must have absolute amounts on all its labels or on none; {label} differs."
            yield queue_finding(queue, "mixed-capacity", name, message)
        elif queue.is_absolute and queue.tree.release.queues_compute_own_share and _is_new_to_parent(queue, label):
            message = f"{queue.path} has amounts on {label}, but its parent has no key for that label."
            yield queue_finding(queue, "label-not-on-parent", name, message)


def _is_new_to_parent(queue: YarnQueue, label: str) -> bool:
    """Whether YARN divides a label that the parent lacks. In a refresh it divides only the merged tree."""
    is_divided = queue.tree.running is None or queue.tree.parsed is not None
    return is_divided and queue.parent is not None and label not in queue.parent.partitions


def check_lifetime(queue: YarnQueue) -> Iterator[Finding]:
    name = "default-application-lifetime"
    if (queue.parent or not queue.tree.release.exempts_root_lifetime) and queue.has_own(name):
        default = lookup.own_chain(queue, queue.tree.rows[name][0]).result().value
        maximum = queue.get("maximum-application-lifetime")
        if 0 < maximum < default:
            message = f"The default lifetime of {queue.path}, {default:,} s, is above its maximum, {maximum:,} s."
            yield queue_finding(queue, "lifetime-above-maximum", name, message)


def inaccessible_labels(queue: YarnQueue, expression: str) -> list[str]:
    allowed = queue.get(keys.LABELS)
    named = [label for label in map(java.trim, expression.split("&&")) if label]
    return [] if "*" in allowed else [label for label in named if label not in allowed]


def check_default_label(queue: YarnQueue) -> Iterator[Finding]:
    name = "default-node-label-expression"
    if queue.is_leaf and (beyond := inaccessible_labels(queue, queue.get(name) or "")):
        message = (
            f"{queue.path} defaults to the label {beyond[0]}, "
            f"but its labels are {format_value(queue.get(keys.LABELS))}."
        )
        yield queue_finding(queue, "default-label-inaccessible", name, message)


def check_user_weights(queue: YarnQueue) -> Iterator[Finding]:
    if not queue.is_leaf:
        return
    for user in queue.weighted_users:
        name, share = f"user-settings.{user}.weight", queue.get("minimum-user-limit-percent")
        maximum = java.f32(java.divide(100, min(java.f32(share), 100)))
        if (weight := queue.get(name)) < 0 or java.f32(weight) > maximum:
            message = (
                f"In {queue.path}, {user} has the weight {format_value(weight)}. "
                f"With a user limit of {format_value(share)}% "
                f"it must be from 0 to {format_value(java.shortest_decimal(maximum))}."
            )
            yield queue_finding(queue, "user-weight-range", name, message)


def check_v1_template(queue: YarnQueue) -> Iterator[Finding]:
    tree = queue.tree
    if not queue.is_v1_parent:
        return
    for label in v1_parents.template_labels(queue):
        for name in ("capacity", "maximum-capacity", "maximum-am-resource-percent"):
            key = v1_parents.template_key(queue, label, name)
            reads_amounts = tree.release.has_full_v1_leaves and (name == "capacity" or queue.is_absolute)
            context = tree.parse_context._replace(label=label, reads_amounts=reads_amounts, reads_vector=False)
            yield from parsing.check_parses(tree, key, queue.tree.rows[name][0].type, queue=queue.path, context=context)
        key = v1_parents.template_key(queue, label, "capacity")
        if (
            v1_parents.template_share(queue, label).amounts
            and not queue.is_absolute
            and tree.release.has_full_v1_leaves
        ):
            message = f"The template has absolute amounts, but {queue.path} does not."
            yield make_finding(tree, "bad-v1-template", message, queue.path, key)
        guarantee, maximum = v1_parents.template_fractions_at_parse(queue, label)
        if not tree.release.has_lenient_sums and guarantee > maximum:
            message = (
                f"The template guarantees {format_percent(guarantee)}, above its maximum, {format_percent(maximum)}."
            )
            yield make_finding(tree, "bad-v1-template", message, queue.path, key)
        allowed = queue.get(keys.LABELS)
        if label and label not in (queue.labels if "*" in allowed else allowed):
            lacks = "has no key for" if "*" in allowed else "may not use"
            message = f"The template names the label {label}, which {queue.path} {lacks}."
            yield make_finding(tree, "bad-v1-template", message, queue.path, key)


def check_plan_queue(queue: YarnQueue) -> Iterator[Finding]:
    """Checks the keys that the reservation system reads of a plan queue at a start. While it is off, nothing does."""
    tree = queue.tree
    is_known = tree.config.knows(keys.RESERVATIONS)
    if not queue.is_plan or tree.running or (is_known and not tree.get(keys.RESERVATIONS)):
        return
    condition = "" if is_known else f"{keys.RESERVATIONS} is off"
    for choice, classes in _RESERVATION_CLASSES.items():
        names = classes.get(queue.get(choice).removeprefix(RM_PACKAGE + "reservation."))
        if names is None:
            message = f"queueconf cannot tell whether the reservation system can load {queue.get(choice)}."
            yield queue_finding(queue, "not-modelled", choice, message, condition=condition)
        for name in names or ():
            if is_known:
                yield from parsing.check_parses(
                    tree, queue.key(name), queue.row(name)[0].type, queue=queue.path, context=queue.parse_context("")
                )
            elif special_lookups.has_invalid_value(queue.value(name)):
                message = f"{name} of {queue.path} is no number, so YARN would not start with the reservation system."
                yield queue_finding(queue, "bad-value", name, message, condition=condition)


# The checks of a queue's constructor, in YARN's order. For a dynamic queue, the first that fails decides what happens.
_CHECKS = (
    check_labels_within_parent,
    check_childless_root_and_reservable_parent,
    parsing.check_own_values,
    check_absolute_amounts,
    allocations.check_within_cluster,
    check_state,
    check_one_capacity_type,
    check_name_as_regex,
    cluster.check_queue_sorting_policy,
    check_lifetime,
    check_default_label,
    check_user_weights,
    check_v1_template,
    check_share_within_maximum,
)


def check_construction(queue: YarnQueue) -> Iterator[Finding]:
    for check in _CHECKS:
        yield from check(queue)


def check_queue(queue: YarnQueue) -> Iterator[Finding]:
    yield from check_construction(queue)
    yield from check_vectors(queue)
