"""The limits on resources: for application masters, for one user, and for the queue."""

from collections.abc import Iterator

from queueconf.core.protocols.lookups import AppDemand, AppLimit, LimitOutcome
from queueconf.schedulers.yarn.java import INT_MAX, f32
from queueconf.schedulers.yarn.keys import with_label
from queueconf.schedulers.yarn.lookups import container_sizes
from queueconf.schedulers.yarn.lookups.addresses import address_to_edit
from queueconf.schedulers.yarn.lookups.user_limit import FACTOR, has_unlimited_factor, user_limit, user_weight
from queueconf.schedulers.yarn.resolve.queue import YarnQueue

AM_PERCENT = "maximum-am-resource-percent"


def limits(leaf: YarnQueue, demand: AppDemand) -> Iterator[AppLimit]:
    yield _masters(leaf, demand)
    yield _masters_of_user(leaf, demand)
    yield user_limit(leaf, demand)
    yield from _maximums(leaf, demand)


def _masters(leaf: YarnQueue, demand: AppDemand) -> AppLimit:
    limit = leaf.value(with_label(demand.label, "am-resource-limit"))
    fitting = container_sizes.count_fitting(demand.master, limit.value)
    detail = limit.note + "; the first starts regardless" * (not fitting)
    address, count = address_to_edit(leaf, with_label(demand.label, AM_PERCENT)), max(fitting, 1)
    return AppLimit(
        "AM limit",
        container_sizes.format_size(leaf.tree, limit.value),
        count,
        count,
        LimitOutcome.INACTIVE,
        address,
        detail,
        limit.assumed,
    )


def _masters_of_user(leaf: YarnQueue, demand: AppDemand) -> AppLimit:
    """Only the queue's first master starts regardless, not each user's."""
    tree, name = leaf.tree, with_label(demand.label, "user-am-resource-limit")
    usual = leaf.value(name)
    limit, detail = usual.value, usual.note
    if (weight := user_weight(leaf, demand.user)) != 1 and not has_unlimited_factor(leaf):
        share = min(f32(max(f32(f32(leaf.get("minimum-user-limit-percent")) / 100), 1) * weight), 1)
        fraction = f32(f32(f32(leaf.get(with_label(demand.label, AM_PERCENT))) * share) * f32(leaf.get(FACTOR)))
        limit = tree.calculator.times_rounded_up(
            leaf.effective_share(demand.label).guaranteed, fraction, tree.minimum_allocation
        )
        most = leaf.get(with_label(demand.label, "am-resource-limit"))
        limit = tree.calculator.smaller(limit, most, tree.whole_cluster)
        detail += f", with the weight of {demand.user}" * (share < 1)
    fitting = container_sizes.count_fitting(demand.master, limit)
    detail += "; only the queue's first starts regardless" * (not fitting)
    everyone = None if container_sizes.count_fitting(demand.master, usual.value) else 1
    address = address_to_edit(leaf, with_label(demand.label, AM_PERCENT) if leaf.dynamic else name)
    return AppLimit(
        "AM limit of one user",
        container_sizes.format_size(tree, limit),
        max(fitting, 1),
        everyone,
        LimitOutcome.INACTIVE,
        address,
        detail,
        usual.assumed,
    )


def _maximums(leaf: YarnQueue, demand: AppDemand) -> Iterator[AppLimit]:
    """The leaf's own, and an ancestor's only where that is less."""
    tree, label, size = leaf.tree, demand.label, container_sizes.total_size(demand, 1, demand.count)
    least = INT_MAX + 1
    for queue in leaf.lineage():
        maximum = queue.effective_share(label).maximum if queue.parent else tree.total(label)
        count = container_sizes.count_fitting(size, tree.calculator.round_down(maximum, tree.minimum_allocation))
        if queue is leaf or count < least:
            name = "Maximum resources" + f" of {queue.path}" * (queue is not leaf)
            address = address_to_edit(queue, with_label(label, "maximum-capacity")) if queue.parent else None
            yield AppLimit(
                name,
                container_sizes.format_size(tree, maximum),
                count,
                count,
                LimitOutcome.SHORT,
                address,
                "",
                tree.size_assumed,
            )
            least = count
    nodes = [group.per_node for group in tree.spec.nodes if group.count and group.label == label]
    for each in [demand.master, *[demand.container] * bool(demand.count)]:
        if nodes and not any(container_sizes.count_fitting(each, node) for node in nodes):
            yield AppLimit("Size of the nodes", f"none has room for {each}", 0, 0, LimitOutcome.SHORT, None)
            return
