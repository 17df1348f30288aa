"""What allows either no application at all, or any number."""

from collections.abc import Iterator

from queueconf.core.protocols.lookups import AppDemand, AppLimit, LimitOutcome
from queueconf.core.resources.amounts import MEMORY, Resources
from queueconf.core.spec.model import Address
from queueconf.schedulers.yarn.check.queues import inaccessible_labels
from queueconf.schedulers.yarn.lookups.addresses import address_to_edit
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.special_lookups import ALLOCATION_PARTS
from queueconf.schedulers.yarn.simulate.containers import LABELS_ENABLED, cluster_maximum_address, largest_in_cluster


def limits(leaf: YarnQueue, asked: AppDemand) -> Iterator[AppLimit]:
    tree, label = leaf.tree, asked.label
    if stopped := [each for each in leaf.lineage() if each.stopped]:
        yield AppLimit(
            f"State of {stopped[-1].path}",
            "stopped",
            0,
            0,
            LimitOutcome.REJECTED,
            address_to_edit(stopped[-1], "state"),
        )
    if label and ("&&" in label or inaccessible_labels(leaf, label)):
        address = address_to_edit(leaf, "accessible-node-labels")
        yield AppLimit("Access to the label", f"none to {label}", 0, 0, LimitOutcome.REJECTED, address)
    elif label and tree.spec.nodes and all(group.label != label for group in tree.spec.nodes):
        yield AppLimit("The label", f"no node has {label}", 0, 0, LimitOutcome.REJECTED, None)
    elif (
        label
        and not tree.spec.nodes
        and not ((enabled := tree.settings.value(LABELS_ENABLED)).value or enabled.assumed)
    ):
        yield AppLimit("Node labels", "off", 0, 0, LimitOutcome.REJECTED, tree.settings.address(LABELS_ENABLED))
    yield _size_limit(leaf, asked)


def largest_container(leaf: YarnQueue) -> Resources:
    own = _configured(leaf)
    in_cluster = largest_in_cluster(leaf.tree)
    return Resources({name: min(own[name], in_cluster[name]) for name in leaf.tree.parse_context.resource_names})


def _configured(leaf: YarnQueue) -> Resources:
    return Resources(leaf.get("maximum-allocation"))


def _size_limit(leaf: YarnQueue, asked: AppDemand) -> AppLimit:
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
    in_site = leaf.tree.cluster_maximum(resource, site_only=True)
    address: Address | None = address_to_edit(leaf, name)
    detail, assumed = "", leaf.value(name).assumed
    if largest[resource] < min(own[resource], in_site.value):
        address, detail = None, "no node is larger"
    elif largest[resource] < own[resource]:
        address, assumed = cluster_maximum_address(leaf.tree, resource), assumed | in_site.assumed
    return AppLimit("Largest container", str(shown), allowed, allowed, LimitOutcome.REJECTED, address, detail, assumed)
