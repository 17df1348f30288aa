"""Works out the limits that do not depend on free resources: state, labels, container size and application counts."""

from collections.abc import Iterator

from queueconf.core.protocols.lookups import AppDemand, AppLimit, LimitOutcome
from queueconf.core.resources.amounts import MEMORY, Resources
from queueconf.core.spec.model import Address
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.check.queues import inaccessible_labels
from queueconf.schedulers.yarn.lookups.addresses import address_to_edit
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.special_lookups import has_invalid_value
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate.applications import user_parallel_limit
from queueconf.schedulers.yarn.simulate.containers import LABELS_ENABLED, cluster_maximum_address, largest_in_cluster

PARALLEL = "max-parallel-apps"


def rejecting_limits(leaf: YarnQueue, demand: AppDemand) -> Iterator[AppLimit]:
    """Yields the limits that reject every application or none: a stopped queue, the label, and the container size."""
    tree, label = leaf.tree, demand.label
    if stopped := [queue for queue in leaf.lineage() if queue.stopped]:
        address = address_to_edit(stopped[-1], "state")
        yield AppLimit(f"State of {stopped[-1].path}", "stopped", 0, 0, LimitOutcome.REJECTED, address)
    if label and ("&&" in label or inaccessible_labels(leaf, label)):
        address = address_to_edit(leaf, "accessible-node-labels")
        yield AppLimit("Access to the label", f"none to {label}", 0, 0, LimitOutcome.REJECTED, address)
    elif label and tree.spec.nodes and all(group.label != label for group in tree.spec.nodes):
        yield AppLimit("The label", f"no node has {label}", 0, 0, LimitOutcome.REJECTED, None)
    elif label and not tree.spec.nodes:
        enabled = tree.settings.value(LABELS_ENABLED)
        if not (enabled.value or enabled.assumed):
            yield AppLimit("Node labels", "off", 0, 0, LimitOutcome.REJECTED, tree.settings.address(LABELS_ENABLED))
    yield _size_limit(leaf, demand)


def largest_container(leaf: YarnQueue) -> Resources:
    own = Resources(leaf.get("maximum-allocation"))
    in_cluster = largest_in_cluster(leaf.tree)
    return Resources({name: min(own[name], in_cluster[name]) for name in leaf.tree.parse_context.resource_names})


def _size_limit(leaf: YarnQueue, demand: AppDemand) -> AppLimit:
    largest, own = largest_container(leaf), Resources(leaf.get("maximum-allocation"))
    sizes = [demand.master, demand.container] if demand.count else [demand.master]
    over = [name for size in sizes for name in size if size[name] > largest[name]]
    if not largest[MEMORY]:
        over.append(MEMORY)
    resource = over[0] if over else MEMORY
    key = next((key for key, name in keys.ALLOCATION_PARTS.items() if name == resource), None)
    name = key if key and not leaf.has_own("maximum-allocation") else "maximum-allocation"
    allowed = 0 if over else None
    shown = Resources({name: largest[name] for name in {*keys.ALLOCATION_PARTS.values(), *over}})
    in_site = leaf.tree.cluster_maximum(resource, site_only=True)
    address: Address | None = address_to_edit(leaf, name)
    detail, assumed = "", leaf.value(name).assumed
    if largest[resource] < min(own[resource], in_site.value):
        address, detail = None, "no node is larger"
    elif largest[resource] < own[resource]:
        address, assumed = cluster_maximum_address(leaf.tree, resource), assumed | in_site.assumed
    return AppLimit("Largest container", str(shown), allowed, allowed, LimitOutcome.REJECTED, address, detail, assumed)


def count_limits(leaf: YarnQueue, user: str) -> Iterator[AppLimit]:
    """Yields the limits on the number of applications, whatever their size."""
    tree = leaf.tree
    most, address = tree.get("maximum-applications"), tree.settings.address("maximum-applications")
    yield _shared_limit("Applications in the cluster", most, LimitOutcome.REJECTED, address)
    yield _leaf_limit(leaf, "Applications in the queue", "maximum-applications", for_each_user=False)
    yield _leaf_limit(leaf, "Applications of one user", "maximum-applications-per-user", for_each_user=True)
    yield _user_parallel_limit(tree, user)
    for queue in leaf.lineage():
        most = queue.get(PARALLEL)
        if queue is leaf or most != java.INT_MAX:
            name = f"Parallel applications in {'the queue' if queue is leaf else queue.path}"
            yield _shared_limit(name, most, LimitOutcome.HELD, address_to_edit(queue, PARALLEL))


def _shared_limit(title: str, most: int, outcome: LimitOutcome, address: Address) -> AppLimit:
    return AppLimit(title, _format_limit(most), _allowed_count(most), _allowed_count(most), outcome, address)


def _limit_for_all_users(allowed: int | None) -> int | None:
    """With one application for each user, a per-user limit matters only if it is 0."""
    return 0 if allowed == 0 else None


def _allowed_count(most: int) -> int | None:
    return None if most == java.INT_MAX else max(most, 0)


def _format_limit(most: int) -> str:
    return "no limit" if most == java.INT_MAX else f"{most:,}"


def _leaf_limit(leaf: YarnQueue, title: str, name: str, *, for_each_user: bool) -> AppLimit:
    most = leaf.value(name)
    shown, one = _format_limit(most.value), _allowed_count(most.value)
    address = address_to_edit(leaf, "user-limit-factor" if for_each_user and leaf.dynamic else name)
    if leaf.is_v1_leaf and leaf.tree.release.has_full_v1_leaves:
        return AppLimit(title, shown, None, None, LimitOutcome.REJECTED, address, "not enforced on a v1 leaf")
    everyone = _limit_for_all_users(one) if for_each_user else one
    return AppLimit(title, shown, one, everyone, LimitOutcome.REJECTED, address, most.trail, most.assumed)


def _user_parallel_limit(tree: YarnTree, user: str) -> AppLimit:
    usual, (most, key) = tree.settings.value(f"user.{PARALLEL}"), user_parallel_limit(tree, user)
    is_own = key != keys.key_for(f"user.{PARALLEL}")
    if most is None or has_invalid_value(usual):
        raise InputError(f"A user's {PARALLEL} is not a whole number, so a submission would bring YARN down.")
    address = tree.config.origin(key).address
    detail = f"set for {user}, in all queues together" if is_own else "in all queues together"
    everyone = _limit_for_all_users(_allowed_count(usual.value))
    return AppLimit(
        "Parallel applications of one user",
        _format_limit(most),
        _allowed_count(most),
        everyone,
        LimitOutcome.HELD,
        address,
        detail,
    )
