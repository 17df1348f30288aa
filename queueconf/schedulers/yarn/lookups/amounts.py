"""The limits on resources: for application masters, for one user, and for the queue."""

from collections.abc import Iterator

from queueconf.core.protocols.lookups import Demand, Fate, Limit
from queueconf.schedulers.yarn.java import INT_MAX, f32
from queueconf.schedulers.yarn.keys import labelled
from queueconf.schedulers.yarn.lookups import sizes
from queueconf.schedulers.yarn.lookups.addresses import setting_of
from queueconf.schedulers.yarn.lookups.user_limit import FACTOR, is_unlimited, user_limit, weight_of
from queueconf.schedulers.yarn.resolve.queue import YarnQueue

AM_PERCENT = "maximum-am-resource-percent"


def limits(leaf: YarnQueue, demand: Demand) -> Iterator[Limit]:
    yield _masters(leaf, demand)
    yield _masters_of_user(leaf, demand)
    yield user_limit(leaf, demand)
    yield from _maximums(leaf, demand)


def _masters(leaf: YarnQueue, demand: Demand) -> Limit:
    limit = leaf.value(labelled(demand.label, "am-resource-limit"))
    fitting = sizes.fitting(demand.master, limit.value)
    detail = limit.note + "; the first starts regardless" * (not fitting)
    address, count = setting_of(leaf, labelled(demand.label, AM_PERCENT)), max(fitting, 1)
    return Limit(
        "AM limit", sizes.text(leaf.tree, limit.value), count, count, Fate.INACTIVE, address, detail, limit.assumed
    )


def _masters_of_user(leaf: YarnQueue, demand: Demand) -> Limit:
    """Only the queue's first master starts regardless, not each user's."""
    tree, name = leaf.tree, labelled(demand.label, "user-am-resource-limit")
    usual = leaf.value(name)
    limit, detail = usual.value, usual.note
    if (weight := weight_of(leaf, demand.user)) != 1 and not is_unlimited(leaf):
        share = min(f32(max(f32(f32(leaf.get("minimum-user-limit-percent")) / 100), 1) * weight), 1)
        fraction = f32(f32(f32(leaf.get(labelled(demand.label, AM_PERCENT))) * share) * f32(leaf.get(FACTOR)))
        limit = tree.calculator.times_rounded_up(
            leaf.allotment(demand.label).guaranteed, fraction, tree.minimum_allocation
        )
        most = leaf.get(labelled(demand.label, "am-resource-limit"))
        limit = tree.calculator.smaller(limit, most, tree.whole_cluster)
        detail += f", with the weight of {demand.user}" * (share < 1)
    fitting = sizes.fitting(demand.master, limit)
    detail += "; only the queue's first starts regardless" * (not fitting)
    everyone = None if sizes.fitting(demand.master, usual.value) else 1
    address = setting_of(leaf, labelled(demand.label, AM_PERCENT) if leaf.dynamic else name)
    return Limit(
        "AM limit of one user",
        sizes.text(tree, limit),
        max(fitting, 1),
        everyone,
        Fate.INACTIVE,
        address,
        detail,
        usual.assumed,
    )


def _maximums(leaf: YarnQueue, demand: Demand) -> Iterator[Limit]:
    """The leaf's own, and an ancestor's only where that is less."""
    tree, label, size = leaf.tree, demand.label, sizes.used(demand, 1, demand.count)
    least = INT_MAX + 1
    for queue in leaf.lineage():
        maximum = queue.allotment(label).maximum if queue.parent else tree.total(label)
        count = sizes.fitting(size, tree.calculator.round_down(maximum, tree.minimum_allocation))
        if queue is leaf or count < least:
            name = "Maximum resources" + f" of {queue.path}" * (queue is not leaf)
            address = setting_of(queue, labelled(label, "maximum-capacity")) if queue.parent else None
            yield Limit(name, sizes.text(tree, maximum), count, count, Fate.SHORT, address, "", tree.size_assumed)
            least = count
    nodes = [group.each for group in tree.spec.nodes if group.count and group.label == label]
    for each in [demand.master, *[demand.container] * bool(demand.count)]:
        if nodes and not any(sizes.fitting(each, node) for node in nodes):
            yield Limit("Size of the nodes", f"none has room for {each}", 0, 0, Fate.SHORT, None)
            return
