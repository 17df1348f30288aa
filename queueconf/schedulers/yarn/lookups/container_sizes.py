"""Does arithmetic on container sizes, over the resources that the resource calculator counts."""

from queueconf.core.protocols.lookups import AppDemand
from queueconf.core.resources.amounts import MEMORY, Resources
from queueconf.schedulers.yarn.java import INT_MAX
from queueconf.schedulers.yarn.resolve.tree import YarnTree


def _counted_resources(tree: YarnTree) -> tuple[str, ...]:
    return tuple(tree.calculator.names) if tree.calculator.dominant else (MEMORY,)


def format_size(tree: YarnTree, amounts: Resources) -> str:
    """Also names a resource that is at 0, since it may be the one that sets the limit."""
    lacking = [f"0 {name}" for name in _counted_resources(tree) if name != MEMORY and not amounts[name]]
    return ", ".join([*Resources({name: amounts[name] for name in _counted_resources(tree)}).parts(), *lacking])


def round_up(tree: YarnTree, size: Resources) -> Resources:
    step = tree.minimum_allocation
    return Resources({name: size[name] + -size[name] % max(step[name], 1) for name in _counted_resources(tree)})


def count_fitting(size: Resources, room: Resources) -> int:
    return max(0, min((room[name] // size[name] for name in size), default=INT_MAX))


def total_size(demand: AppDemand, masters: int, containers: int) -> Resources:
    names = {*demand.master, *demand.container}
    return Resources({name: masters * demand.master[name] + containers * demand.container[name] for name in names})
