"""What allows either no application at all, or any number."""

from collections.abc import Iterator

from queueconf.core.lookups import Demand, Fate, Limit
from queueconf.core.resources import MEMORY, Resources
from queueconf.schedulers.yarn.check.queues import inaccessible_labels
from queueconf.schedulers.yarn.lookups.addresses import setting_of
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.special import ALLOCATION_PARTS
from queueconf.schedulers.yarn.simulate.containers import LABELS_ON


def limits(leaf: YarnQueue, asked: Demand, given: Demand) -> Iterator[Limit]:
    tree, label = leaf.tree, asked.label
    if stopped := [each for each in leaf.lineage() if each.stopped]:
        yield Limit(f"State of {stopped[-1].path}", "stopped", 0, 0, Fate.REJECTED, setting_of(stopped[-1], "state"))
    if label and ("&&" in label or inaccessible_labels(leaf, label)):
        address = setting_of(leaf, "accessible-node-labels")
        yield Limit("Access to the label", f"none to {label}", 0, 0, Fate.REJECTED, address)
    elif label and tree.spec.nodes and all(group.label != label for group in tree.spec.nodes):
        yield Limit("The label", f"no node has {label}", 0, 0, Fate.REJECTED, None)
    elif label and not tree.spec.nodes and not ((enabled := tree.settings.value(LABELS_ON)).value or enabled.assumed):
        yield Limit("Node labels", "off", 0, 0, Fate.REJECTED, tree.settings.address(LABELS_ON))
    yield _size_limit(leaf, asked)


def largest_container(leaf: YarnQueue) -> Resources:
    """Soon after it starts, YARN also holds each resource to the most that any node has."""
    tree, own, largest = leaf.tree, _configured(leaf), {}
    for name in tree.reading.resource_names:
        on_nodes = [group.each[name] for group in tree.spec.nodes if group.count]
        # A node cannot be without memory or cores, so those were just not given.
        is_known = any(on_nodes) or (on_nodes and name not in ALLOCATION_PARTS.values())
        largest[name] = min(own[name], tree.maximum_allocation[name], max(on_nodes) if is_known else own[name])
    return Resources(largest)


def _configured(leaf: YarnQueue) -> Resources:
    return Resources(leaf.get("maximum-allocation"))


def _size_limit(leaf: YarnQueue, asked: Demand) -> Limit:
    largest, own = largest_container(leaf), _configured(leaf)
    sizes = [asked.master, *[asked.container] * bool(asked.count)]
    over = [name for size in sizes for name in size if size[name] > largest[name]]
    if not largest[MEMORY]:
        over.append(MEMORY)
    resource = over[0] if over else MEMORY
    key = next((key for key, name in ALLOCATION_PARTS.items() if name == resource), None)
    name = key if key and not leaf.has_own("maximum-allocation") else "maximum-allocation"
    allowed = 0 if over else None
    shown = Resources({name: largest[name] for name in {*ALLOCATION_PARTS.values(), *over}})
    by_nodes = largest[resource] < min(own[resource], leaf.tree.maximum_allocation[resource])
    address, detail = (None, "no node is larger") if by_nodes else (setting_of(leaf, name), "")
    return Limit(
        "Largest container", str(shown), allowed, allowed, Fate.REJECTED, address, detail, leaf.value(name).assumed
    )
