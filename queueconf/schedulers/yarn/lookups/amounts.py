"""The limits on resources: for application masters, for one user, and for the queue."""

import bisect
from collections.abc import Iterator

from queueconf.core.lookups import Demand, Fate, Limit
from queueconf.core.provenance import show
from queueconf.core.resources import MEMORY, Resources
from queueconf.schedulers.yarn.java import INT_MAX, f32
from queueconf.schedulers.yarn.keys import labelled
from queueconf.schedulers.yarn.lookups.addresses import setting_of
from queueconf.schedulers.yarn.lookups.counts import each_alone
from queueconf.schedulers.yarn.resolve.calculator import times
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree

AM_PERCENT = "maximum-am-resource-percent"
FACTOR = "user-limit-factor"


def limits(leaf: YarnQueue, demand: Demand) -> Iterator[Limit]:
    yield _masters(leaf, demand)
    yield _masters_of_user(leaf, demand)
    yield _user_limit(leaf, demand)
    yield from _maximums(leaf, demand)


def rounded_up(tree: YarnTree, size: Resources) -> Resources:
    step = tree.minimum_allocation
    return Resources({name: size[name] + -size[name] % max(step[name], 1) for name in _counted(tree)})


def _counted(tree: YarnTree) -> tuple[str, ...]:
    return tuple(tree.calculator.names) if tree.calculator.dominant else (MEMORY,)


def _text(tree: YarnTree, amounts: Resources) -> str:
    return str(Resources({name: amounts[name] for name in _counted(tree)}))


def _fitting(size: Resources, room: Resources) -> int:
    return max(0, min((room[name] // size[name] for name in size), default=INT_MAX))


def _used(demand: Demand, masters: int, containers: int) -> Resources:
    names = {*demand.master, *demand.container}
    return Resources({name: masters * demand.master[name] + containers * demand.container[name] for name in names})


def _weight(leaf: YarnQueue, user: str) -> float:
    return f32(leaf.get(f"user-settings.{user}.weight")) if user in leaf.weighted_users else 1.0


def _is_unlimited(leaf: YarnQueue) -> bool:
    return bool(leaf.get(FACTOR) == -1 and leaf.tree.release.has_unlimited_factor)


def _masters(leaf: YarnQueue, demand: Demand) -> Limit:
    limit = leaf.value(labelled(demand.label, "am-resource-limit"))
    fitting = _fitting(demand.master, limit.value)
    detail = limit.note + "; the first starts regardless" * (not fitting)
    address, count = setting_of(leaf, labelled(demand.label, AM_PERCENT)), max(fitting, 1)
    return Limit("AM limit", _text(leaf.tree, limit.value), count, count, Fate.INACTIVE, address, detail, limit.assumed)


def _masters_of_user(leaf: YarnQueue, demand: Demand) -> Limit:
    """Only the queue's first master starts regardless, not each user's."""
    tree, name = leaf.tree, labelled(demand.label, "user-am-resource-limit")
    usual = leaf.value(name)
    limit, detail = usual.value, usual.note
    if (weight := _weight(leaf, demand.user)) != 1 and not _is_unlimited(leaf):
        share = min(f32(max(f32(f32(leaf.get("minimum-user-limit-percent")) / 100), 1) * weight), 1)
        fraction = f32(f32(f32(leaf.get(labelled(demand.label, AM_PERCENT))) * share) * f32(leaf.get(FACTOR)))
        limit = tree.calculator.times_rounded_up(
            leaf.allotment(demand.label).guaranteed, fraction, tree.minimum_allocation
        )
        most = leaf.get(labelled(demand.label, "am-resource-limit"))
        limit = tree.calculator.smaller(limit, most, tree.whole_cluster)
        detail += f", with the weight of {demand.user}" * (share < 1)
    fitting = _fitting(demand.master, limit)
    detail += "; only the queue's first starts regardless" * (not fitting)
    everyone = None if _fitting(demand.master, usual.value) else 1
    address = setting_of(leaf, labelled(demand.label, AM_PERCENT) if leaf.dynamic else name)
    return Limit(
        "AM limit of one user",
        _text(tree, limit),
        max(fitting, 1),
        everyone,
        Fate.INACTIVE,
        address,
        detail,
        usual.assumed,
    )


def _user_limit(leaf: YarnQueue, demand: Demand) -> Limit:
    """With one user asking at a time, minimum-user-limit-percent never binds, and only the factor's ceiling is left."""
    tree, own, factor = leaf.tree, leaf.allotment(demand.label), leaf.get(FACTOR)
    calculator, step, total = tree.calculator, tree.minimum_allocation, tree.total(demand.label)
    if _is_unlimited(leaf) or (not own.guaranteed and tree.release.has_unlimited_factor):
        ceiling, detail = calculator.round_down(own.maximum, step), "the queue's maximum"
    else:
        base = step if calculator.exceeds(step, own.guaranteed, total) else own.guaranteed
        ceiling, detail = times(base, f32(factor)), f"factor {show(factor)} × {_text(tree, base)}"
    ceiling, weight = rounded_up(tree, ceiling), _weight(leaf, demand.user)
    limit = calculator.round_down(times(ceiling, weight), step)
    if weight != 1:
        detail += f" × weight {show(leaf.get(f'user-settings.{demand.user}.weight'))}"

    def allowed(most: Resources) -> int:
        """YARN gives a container to a user who is not yet past the limit."""

        def is_past(count: int) -> bool:
            before_last = (count, count * demand.count - 1) if demand.count else (count - 1, 0)
            return calculator.exceeds(_used(demand, *before_last), most, tree.whole_cluster)

        return bisect.bisect_left(range(1, INT_MAX), True, key=is_past)

    detail += "; the last container may go past it"
    one, everyone = allowed(limit), each_alone(allowed(ceiling))
    address = setting_of(leaf, FACTOR)
    return Limit("User limit", _text(tree, limit), one, everyone, Fate.SHORT, address, detail, tree.size_assumed)


def _maximums(leaf: YarnQueue, demand: Demand) -> Iterator[Limit]:
    """The leaf's own, and an ancestor's only where that is less."""
    tree, label, size = leaf.tree, demand.label, _used(demand, 1, demand.count)
    least = INT_MAX + 1
    for queue in leaf.lineage():
        maximum = queue.allotment(label).maximum if queue.parent else tree.total(label)
        count = _fitting(size, tree.calculator.round_down(maximum, tree.minimum_allocation))
        if queue is leaf or count < least:
            name = "Maximum resources" + f" of {queue.path}" * (queue is not leaf)
            address = setting_of(queue, labelled(label, "maximum-capacity")) if queue.parent else None
            yield Limit(name, _text(tree, maximum), count, count, Fate.SHORT, address, "", tree.size_assumed)
            least = count
    nodes = [Resources.parse(group.resources) for group in tree.spec.nodes if group.count and group.label == label]
    for each in [demand.master, *[demand.container] * bool(demand.count)]:
        if nodes and not any(_fitting(each, node) for node in nodes):
            yield Limit("Size of the nodes", f"none has room for {each}", 0, 0, Fate.SHORT, None)
            return
