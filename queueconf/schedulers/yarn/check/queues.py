"""Checks one queue at a time. These errors stop a start, and also stop the creation of a dynamic queue."""

import re
from collections.abc import Iterator
from contextlib import suppress

from queueconf.core.results.findings import Finding
from queueconf.core.results.provenance import format_percent, format_value
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.check import allocations, cluster, parsing
from queueconf.schedulers.yarn.check.codes import make_finding, queue_finding
from queueconf.schedulers.yarn.check.uncertainty import why_size_decides
from queueconf.schedulers.yarn.java import f32
from queueconf.schedulers.yarn.resolve import v1_parents
from queueconf.schedulers.yarn.resolve.configured_shares import NO_RESOURCES, is_absolute_on
from queueconf.schedulers.yarn.resolve.legacy_shares import fractions_at_parse
from queueconf.schedulers.yarn.resolve.lookup import own_chain
from queueconf.schedulers.yarn.resolve.property_row import QueueKind
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.vector_shares import vectors_of
from queueconf.schedulers.yarn.values.capacity import Mode, Vector
from queueconf.schedulers.yarn.values.types import quoted


def check_labels_within_parent(queue: YarnQueue) -> Iterator[Finding]:
    if not queue.parent or not queue.has_own(keys.LABELS) or "*" in (allowed := queue.parent.get(keys.LABELS)):
        return
    if beyond := [label for label in queue.get(keys.LABELS) if label not in allowed]:
        message = f"{queue.path} may use {', '.join(beyond)}, but its parent's labels are {format_value(allowed)}."
        yield queue_finding(queue, "labels-beyond-parent", keys.LABELS, message)


def check_structure(queue: YarnQueue) -> Iterator[Finding]:
    """Checks that root has children, and that no parent is reservable."""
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
    exceeds, nodes = tree.calculator.exceeds, tree.whole_cluster if queue.dynamic else tree.nodes_while_parsing
    for label in () if queue.sees_template_only else queue.labels:
        configured_share = queue.configured_share(label)
        above = queue.parent.configured_share(label).maximum_amounts if queue.parent else NO_RESOURCES
        unsure = why_size_decides(tree, configured_share.maximum_amounts, above)
        if above and (unsure or exceeds(configured_share.maximum_amounts, above, nodes)):
            message = (
                f"{queue.path} may grow to {configured_share.maximum_amounts}, which is above its parent's {above}."
            )
            yield queue_finding(
                queue, "maximum-above-parent", keys.with_label(label, "maximum-capacity"), message, unsure=unsure
            )
        unsure = why_size_decides(tree, configured_share.amounts, configured_share.maximum_amounts)
        if configured_share.maximum_amounts and (
            unsure or exceeds(configured_share.amounts, configured_share.maximum_amounts, nodes)
        ):
            message = f"{queue.path} is guaranteed {configured_share.amounts}, which is above its maximum, {configured_share.maximum_amounts}."
            yield queue_finding(
                queue, "guarantee-above-maximum", keys.with_label(label, "capacity"), message, unsure=unsure
            )


def check_share_within_maximum(queue: YarnQueue) -> Iterator[Finding]:
    lenient = queue.tree.release.has_lenient_sums
    for label in ([""] if queue.kind is QueueKind.PLAN else []) if lenient else queue.labels:
        fraction, maximum = fractions_at_parse(queue, label)
        if maximum < f32(fraction - v1_parents.tolerance(queue) * lenient):
            message = (
                f"{queue.path} is guaranteed {format_percent(fraction)}, above its maximum, {format_percent(maximum)}."
            )
            yield queue_finding(queue, "guarantee-above-maximum", keys.with_label(label, "maximum-capacity"), message)


def check_vectors(queue: YarnQueue) -> Iterator[Finding]:
    """Checks the capacity vectors for what would make YARN throw as it divides a partition outside legacy mode."""
    if queue.tree.is_legacy or queue.parent is None:
        return
    for label in queue.labels:
        own, most = vectors_of(queue, label)
        name = keys.with_label(label, "maximum-capacity")
        if (
            own
            and label in queue.parent.labels
            and not all(_can_be_maximum(most, each) for each in queue.tree.parse_context.resource_names)
        ):
            message = "A maximum must be a plain percentage or amounts: no weight, and in a v1 template no ${variable}."
            yield queue_finding(queue, "bad-value", name, message)
        unknown = [each for each in own if each not in queue.tree.parse_context.resource_names]
        if unknown and queue.kind is QueueKind.PARENT and queue.child_queues:
            message = f"The cluster has no resource {quoted(unknown[0])}."
            yield queue_finding(queue, "unknown-resource", keys.with_label(label, "capacity"), message)


def _can_be_maximum(vector: Vector, resource: str) -> bool:
    return resource in vector and vector[resource][0] is not Mode.WEIGHT


def check_one_capacity_type(queue: YarnQueue) -> Iterator[Finding]:
    for label in queue.labels[1:] if queue.parent and queue.tree.is_legacy else ():
        name = keys.with_label(label, "capacity")
        if is_absolute_on(queue, label) != queue.is_absolute:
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
        default, most = (
            own_chain(queue, queue.tree.rows[name][0]).result().value,
            queue.get("maximum-application-lifetime"),
        )
        if 0 < most < default:
            message = f"The default lifetime of {queue.path}, {default:,} s, is above its maximum, {most:,} s."
            yield queue_finding(queue, "lifetime-above-maximum", name, message)


def inaccessible_labels(queue: YarnQueue, expression: str) -> list[str]:
    allowed = queue.get(keys.LABELS)
    named = [label for label in map(java.trim, expression.split("&&")) if label]
    return [] if "*" in allowed else [label for label in named if label not in allowed]


def check_default_label(queue: YarnQueue) -> Iterator[Finding]:
    name = "default-node-label-expression"
    if queue.is_leaf and (beyond := inaccessible_labels(queue, queue.get(name) or "")):
        message = f"{queue.path} defaults to the label {beyond[0]}, but its labels are {format_value(queue.get(keys.LABELS))}."
        yield queue_finding(queue, "default-label-inaccessible", name, message)


def check_user_weights(queue: YarnQueue) -> Iterator[Finding]:
    for user in queue.weighted_users if queue.is_leaf else ():
        name, share = f"user-settings.{user}.weight", queue.get("minimum-user-limit-percent")
        most = f32(java.divide(100, min(f32(share), 100)))
        if (weight := queue.get(name)) < 0 or f32(weight) > most:
            message = (
                f"In {queue.path}, {user} has the weight {format_value(weight)}. "
                f"With a user limit of {format_value(share)}% it must be from 0 to {format_value(java.shortest_decimal(most))}."
            )
            yield queue_finding(queue, "user-weight-range", name, message)


def check_v1_template(queue: YarnQueue) -> Iterator[Finding]:
    tree = queue.tree
    for label in v1_parents.template_labels(queue) if queue.kind is QueueKind.MANAGED else ():
        for name in ("capacity", "maximum-capacity", "maximum-am-resource-percent"):
            key = v1_parents.template_key(queue, label, name)
            reads_amounts = tree.release.has_full_v1_leaves and (name == "capacity" or queue.is_absolute)
            parse_context = tree.parse_context._replace(label=label, reads_amounts=reads_amounts, reads_vector=False)
            yield from parsing.check_parses(tree, queue.path, key, queue.tree.rows[name][0].type, parse_context)
        key = v1_parents.template_key(queue, label, "capacity")
        if (
            v1_parents.template_share(queue, label).amounts
            and not queue.is_absolute
            and tree.release.has_full_v1_leaves
        ):
            message = f"The template has absolute amounts, but {queue.path} does not."
            yield make_finding(tree, "bad-v1-template", message, queue.path, key)
        template = v1_parents.template_fractions_at_parse(queue, label)
        if not tree.release.has_lenient_sums and template[0] > template[1]:
            message = f"The template guarantees {format_percent(template[0])}, above its maximum, {format_percent(template[1])}."
            yield make_finding(tree, "bad-v1-template", message, queue.path, key)
        allowed = queue.get(keys.LABELS)
        if label and label not in (queue.labels if "*" in allowed else allowed):
            lacks = "has no key for" if "*" in allowed else "may not use"
            message = f"The template names the label {label}, which {queue.path} {lacks}."
            yield make_finding(tree, "bad-v1-template", message, queue.path, key)


# In the order that YARN makes them: for a dynamic queue, the first one decides what happens.
_CHECKS = (
    check_labels_within_parent,
    check_structure,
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
    """Runs the checks that YARN makes while it constructs the queue, in YARN's order."""
    for check in _CHECKS:
        yield from check(queue)


def check_queue(queue: YarnQueue) -> Iterator[Finding]:
    yield from check_construction(queue)
    yield from check_vectors(queue)
