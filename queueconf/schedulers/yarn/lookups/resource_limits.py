"""Works out a leaf's guarantee, and its limits on resources: the AM limits and the queue maxima."""

from collections.abc import Iterator

from queueconf.core.protocols.lookups import AppDemand, AppLimit, LeafGuarantee, LimitOutcome
from queueconf.core.resources.amounts import MEMORY
from queueconf.core.results.traces import StepResult, TraceStep
from queueconf.schedulers.yarn.java import INT_MAX, f32
from queueconf.schedulers.yarn.keys import with_label
from queueconf.schedulers.yarn.lookups.addresses import address_to_edit
from queueconf.schedulers.yarn.lookups.container_sizes import count_fitting, format_size, total_size
from queueconf.schedulers.yarn.lookups.user_limit import FACTOR, has_unlimited_factor, user_weight
from queueconf.schedulers.yarn.resolve.queue import YarnQueue

AM_PERCENT = "maximum-am-resource-percent"


def am_limit(leaf: YarnQueue, demand: AppDemand) -> AppLimit:
    limit = leaf.value(with_label(demand.label, "am-resource-limit"))
    fitting = count_fitting(demand.master, limit.value)
    detail = limit.note + ("" if fitting else "; the first starts regardless")
    address, count = address_to_edit(leaf, with_label(demand.label, AM_PERCENT)), max(fitting, 1)
    return AppLimit(
        "AM limit",
        format_size(leaf.tree, limit.value),
        count,
        count,
        LimitOutcome.INACTIVE,
        address,
        detail,
        limit.assumed,
    )


def user_am_limit(leaf: YarnQueue, demand: AppDemand) -> AppLimit:
    """YARN starts the queue's first master whatever the limit, but not each user's first."""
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
        if share < 1:
            detail += f", with the weight of {demand.user}"
    fitting = count_fitting(demand.master, limit)
    if not fitting:
        detail += "; only the queue's first starts regardless"
    everyone = None if count_fitting(demand.master, usual.value) else 1
    address = address_to_edit(leaf, with_label(demand.label, AM_PERCENT) if leaf.dynamic else name)
    return AppLimit(
        "AM limit of one user",
        format_size(tree, limit),
        max(fitting, 1),
        everyone,
        LimitOutcome.INACTIVE,
        address,
        detail,
        usual.assumed,
    )


def queue_maxima(leaf: YarnQueue, demand: AppDemand) -> Iterator[AppLimit]:
    """Yields the leaf's maximum, each ancestor's that fits fewer applications, and the node size if nothing fits."""
    tree, label, size = leaf.tree, demand.label, total_size(demand, 1, demand.count)
    least = INT_MAX + 1
    for queue in leaf.lineage():
        maximum = queue.effective_share(label).maximum if queue.parent else tree.total(label)
        count = count_fitting(size, tree.calculator.round_down(maximum, tree.minimum_allocation))
        if queue is leaf or count < least:
            name = "Maximum resources" if queue is leaf else f"Maximum resources of {queue.path}"
            address = address_to_edit(queue, with_label(label, "maximum-capacity")) if queue.parent else None
            yield AppLimit(
                name, format_size(tree, maximum), count, count, LimitOutcome.SHORT, address, "", tree.size_assumed
            )
            least = count
    nodes = [group.per_node for group in tree.spec.nodes if group.count and group.label == label]
    for request in [demand.master, demand.container] if demand.count else [demand.master]:
        if nodes and not any(count_fitting(request, node) for node in nodes):
            yield AppLimit("Size of the nodes", f"none has room for {request}", 0, 0, LimitOutcome.SHORT, None)
            return


def guarantee_of(leaf: YarnQueue) -> LeafGuarantee:
    """If the guarantee has no memory, it names the highest ancestor that has none."""
    label = leaf.get("default-node-label-expression") or ""
    amounts = leaf.effective_share(label).guaranteed
    if amounts[MEMORY]:
        return LeafGuarantee(amounts, label, None)
    highest = [queue for queue in leaf.lineage() if not queue.effective_share(label).guaranteed[MEMORY]][-1]
    text, why = f"The capacity of {highest.path} comes to no memory", highest.effective_share(label).remark
    address = address_to_edit(highest, with_label(label, "capacity"))
    return LeafGuarantee(amounts, label, TraceStep(StepResult.NOTED, text, why, address))
