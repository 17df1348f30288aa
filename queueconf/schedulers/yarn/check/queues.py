"""Refusals that concern one queue. They stop a start, and they stop the creation of a dynamic queue."""

import re
from collections.abc import Iterator
from contextlib import suppress

from queueconf.core.results.findings import Finding
from queueconf.core.results.provenance import percent, show
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.check import allocations, cluster, parsing
from queueconf.schedulers.yarn.check.codes import about, finding
from queueconf.schedulers.yarn.check.gaps import size_decides
from queueconf.schedulers.yarn.java import f32
from queueconf.schedulers.yarn.resolve import managed
from queueconf.schedulers.yarn.resolve.claims import NOTHING, is_absolute_on
from queueconf.schedulers.yarn.resolve.lookup import own_chain
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.shares import as_parsed
from queueconf.schedulers.yarn.resolve.table import Kind
from queueconf.schedulers.yarn.resolve.vectors import vectors_of
from queueconf.schedulers.yarn.values.capacity import Mode, Vector
from queueconf.schedulers.yarn.values.types import quoted


def labels_within_parent(queue: YarnQueue) -> Iterator[Finding]:
    if not queue.parent or not queue.has_own(keys.LABELS) or "*" in (allowed := queue.parent.get(keys.LABELS)):
        return
    if beyond := [label for label in queue.get(keys.LABELS) if label not in allowed]:
        message = f"{queue.path} may use {', '.join(beyond)}, but its parent's labels are {show(allowed)}."
        yield about(queue, "labels-beyond-parent", keys.LABELS, message)


def shape(queue: YarnQueue) -> Iterator[Finding]:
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
        yield about(queue, "no-queues", "queues", message)
    elif queue.kind in (Kind.PARENT, Kind.MANAGED) and not queue.dynamic and queue.get("reservable"):
        yield about(queue, "reservable-parent", "reservable", f"{queue.path} is a parent, so it cannot be reservable.")


def name_as_pattern(queue: YarnQueue) -> Iterator[Finding]:
    """Before 3.4, YARN looks for user weights with a regular expression that has the queue's path in it."""
    if queue.tree.release.weighs_any_user or not queue.parent or not re.search(r"[][(){*+?\\]", queue.name):
        return
    with suppress(re.error):
        # Java, unlike Python, refuses a brace that starts no count.
        if re.compile(rf"\.{queue.name}\.") and not re.search(r"\{(?!\d+(,\d*)?\})", queue.name):
            return
    message = f"This Hadoop version uses {quoted(queue.name)} in a regular expression, where it is not valid."
    yield finding(queue.tree, "bad-value", message, queue.path, queue.parent.key("queues"))


def state(queue: YarnQueue) -> Iterator[Finding]:
    if queue.parent and queue.has_own("state") and not queue.stopped and queue.parent.stopped:
        message = f"{queue.path} is set to RUNNING, but its parent is stopped."
        yield about(queue, "running-under-stopped", "state", message)


def absolute_amounts(queue: YarnQueue) -> Iterator[Finding]:
    tree = queue.tree
    exceeds, nodes = tree.calculator.exceeds, tree.whole_cluster if queue.dynamic else tree.nodes_while_parsing
    for label in () if queue.sees_template_only else queue.labels:
        claim = queue.claim(label)
        above = queue.parent.claim(label).maximum_amounts if queue.parent else NOTHING
        unsure = size_decides(tree, claim.maximum_amounts, above)
        if above and (unsure or exceeds(claim.maximum_amounts, above, nodes)):
            message = f"{queue.path} may grow to {claim.maximum_amounts}, which is above its parent's {above}."
            yield about(queue, "maximum-above-parent", keys.labelled(label, "maximum-capacity"), message, unsure=unsure)
        unsure = size_decides(tree, claim.amounts, claim.maximum_amounts)
        if claim.maximum_amounts and (unsure or exceeds(claim.amounts, claim.maximum_amounts, nodes)):
            message = (
                f"{queue.path} is guaranteed {claim.amounts}, which is above its maximum, {claim.maximum_amounts}."
            )
            yield about(queue, "guarantee-above-maximum", keys.labelled(label, "capacity"), message, unsure=unsure)


def share_within_maximum(queue: YarnQueue) -> Iterator[Finding]:
    lenient = queue.tree.release.has_lenient_sums
    for label in ([""] if queue.kind is Kind.PLAN else []) if lenient else queue.labels:
        fraction, maximum = as_parsed(queue, label)
        if maximum < f32(fraction - managed.tolerance(queue) * lenient):
            message = f"{queue.path} is guaranteed {percent(fraction)}, above its maximum, {percent(maximum)}."
            yield about(queue, "guarantee-above-maximum", keys.labelled(label, "maximum-capacity"), message)


def vectors(queue: YarnQueue) -> Iterator[Finding]:
    """Dividing a partition outside legacy mode trips over these."""
    if queue.tree.is_legacy or queue.parent is None:
        return
    for label in queue.labels:
        own, most = vectors_of(queue, label)
        name = keys.labelled(label, "maximum-capacity")
        if (
            own
            and label in queue.parent.labels
            and not all(_can_be_maximum(most, each) for each in queue.tree.reading.resource_names)
        ):
            message = "A maximum must be a plain percentage or amounts: no weight, and in a v1 template no ${variable}."
            yield about(queue, "bad-value", name, message)
        unknown = [each for each in own if each not in queue.tree.reading.resource_names]
        if unknown and queue.kind is Kind.PARENT and queue.listed:
            message = f"The cluster has no resource {quoted(unknown[0])}."
            yield about(queue, "unknown-resource", keys.labelled(label, "capacity"), message)


def _can_be_maximum(vector: Vector, resource: str) -> bool:
    return resource in vector and vector[resource][0] is not Mode.WEIGHT


def one_style(queue: YarnQueue) -> Iterator[Finding]:
    for label in queue.labels[1:] if queue.parent and queue.tree.is_legacy else ():
        name = keys.labelled(label, "capacity")
        if is_absolute_on(queue, label) != queue.is_absolute:
            message = f"{queue.path} must have absolute amounts on all its labels or on none; {label} differs."
            yield about(queue, "mixed-capacity", name, message)
        elif queue.is_absolute and queue.tree.release.queues_share_themselves and _is_new_to_parent(queue, label):
            message = f"{queue.path} has amounts on {label}, but its parent has no key for that label."
            yield about(queue, "label-not-on-parent", name, message)


def _is_new_to_parent(queue: YarnQueue, label: str) -> bool:
    """Only dividing the partition trips over this, and a refresh divides only the merged tree."""
    is_divided = queue.tree.running is None or queue.tree.parsed is not None
    return is_divided and queue.parent is not None and label not in queue.parent.partitions


def lifetime(queue: YarnQueue) -> Iterator[Finding]:
    name = "default-application-lifetime"
    if (queue.parent or not queue.tree.release.exempts_root_lifetime) and queue.has_own(name):
        default, most = (
            own_chain(queue, queue.tree.rows[name][0]).result().value,
            queue.get("maximum-application-lifetime"),
        )
        if 0 < most < default:
            message = f"The default lifetime of {queue.path}, {default:,} s, is above its maximum, {most:,} s."
            yield about(queue, "lifetime-above-maximum", name, message)


def inaccessible_labels(queue: YarnQueue, expression: str) -> list[str]:
    allowed = queue.get(keys.LABELS)
    named = [label for label in map(java.trim, expression.split("&&")) if label]
    return [] if "*" in allowed else [label for label in named if label not in allowed]


def default_label(queue: YarnQueue) -> Iterator[Finding]:
    name = "default-node-label-expression"
    if queue.is_leaf and (beyond := inaccessible_labels(queue, queue.get(name) or "")):
        message = f"{queue.path} defaults to the label {beyond[0]}, but its labels are {show(queue.get(keys.LABELS))}."
        yield about(queue, "default-label-inaccessible", name, message)


def user_weights(queue: YarnQueue) -> Iterator[Finding]:
    for user in queue.weighted_users if queue.is_leaf else ():
        name, share = f"user-settings.{user}.weight", queue.get("minimum-user-limit-percent")
        most = f32(java.divide(100, min(f32(share), 100)))
        if (weight := queue.get(name)) < 0 or f32(weight) > most:
            message = (
                f"In {queue.path}, {user} has the weight {show(weight)}. "
                f"With a user limit of {show(share)}% it must be from 0 to {show(java.shortest(most))}."
            )
            yield about(queue, "user-weight-range", name, message)


def v1_template(queue: YarnQueue) -> Iterator[Finding]:
    tree = queue.tree
    for label in managed.template_labels(queue) if queue.kind is Kind.MANAGED else ():
        for name in ("capacity", "maximum-capacity", "maximum-am-resource-percent"):
            key = managed.template_key(queue, label, name)
            reads_amounts = tree.release.has_full_v1_leaves and (name == "capacity" or queue.is_absolute)
            reading = tree.reading._replace(label=label, reads_amounts=reads_amounts, reads_vector=False)
            yield from parsing.unparsable(tree, queue.path, key, queue.tree.rows[name][0].type, reading)
        key = managed.template_key(queue, label, "capacity")
        if managed.template_claim(queue, label).amounts and not queue.is_absolute and tree.release.has_full_v1_leaves:
            message = f"The template has absolute amounts, but {queue.path} does not."
            yield finding(tree, "bad-v1-template", message, queue.path, key)
        template = managed.template_as_parsed(queue, label)
        if not tree.release.has_lenient_sums and template[0] > template[1]:
            message = f"The template guarantees {percent(template[0])}, above its maximum, {percent(template[1])}."
            yield finding(tree, "bad-v1-template", message, queue.path, key)
        allowed = queue.get(keys.LABELS)
        if label and label not in (queue.labels if "*" in allowed else allowed):
            lacks = "has no key for" if "*" in allowed else "may not use"
            message = f"The template names the label {label}, which {queue.path} {lacks}."
            yield finding(tree, "bad-v1-template", message, queue.path, key)


# In the order that YARN makes them: for a dynamic queue, the first one decides what happens.
_CHECKS = (
    labels_within_parent,
    shape,
    parsing.own_values,
    absolute_amounts,
    allocations.within_cluster,
    state,
    one_style,
    name_as_pattern,
    cluster.queue_sorting_policy,
    lifetime,
    default_label,
    user_weights,
    v1_template,
    share_within_maximum,
)


def while_building(queue: YarnQueue) -> Iterator[Finding]:
    for check in _CHECKS:
        yield from check(queue)


def refusals(queue: YarnQueue) -> Iterator[Finding]:
    yield from while_building(queue)
    yield from vectors(queue)
