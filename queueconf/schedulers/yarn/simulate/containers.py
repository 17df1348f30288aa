"""Checks the label and size of an application's first container, which holds its application master.

YARN rejects some containers at once. Others it accepts but can never allocate, so that the application never starts.
"""

from typing import NamedTuple

from queueconf.core.resources.amounts import MEMORY, VCORES, Resources, format_amount, parse_node_resources
from queueconf.core.results.provenance import format_value
from queueconf.core.results.traces import StepResult
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import Address
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.check.queues import inaccessible_labels
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate.container_fit import (
    ContainerObstacle,
    default_minimum_condition,
    find_obstacle,
    fits_a_small_cluster,
    unknown_minimums,
)
from queueconf.schedulers.yarn.simulate.trace import Trace

LABELS_ENABLED = "yarn.node-labels.enabled"
DEFAULT_LABEL = "default-node-label-expression"
SMALLEST = {MEMORY: 1, VCORES: 1}
# Where they were not given, the minimum allocation is taken to be at most this, and the maximum at least this.
ORDINARY_SIZE = {MEMORY: 4096, VCORES: 2}


class Container(NamedTuple):
    """The label and size of an application's first container, and why it can never start, if so."""

    # None if the default label of a queue that is yet to be created will decide.
    label: str | None
    asked: Resources
    # What was asked for, rounded up to the minimum allocation.
    size: Resources
    obstacle: ContainerObstacle | None = None


class ContainerChecker:
    def __init__(self, tree: YarnTree) -> None:
        self._tree = tree
        self._labels = {group.label for group in tree.spec.nodes} - {""}
        enabled = tree.settings.value(LABELS_ENABLED)
        self._labels_are_on = bool(enabled.value or enabled.assumed or self._labels)
        self._unknown_minimums = unknown_minimums(tree)
        self._largest = largest_in_cluster(tree)
        # By label, the sizes of its nodes.
        self._nodes: dict[str, set[Resources]] = {}
        for group in tree.spec.nodes:
            if group.count:
                self._nodes.setdefault(group.label, set()).add(group.per_node)

    def check(self, queue: YarnQueue | None, job: Submission, trace: Trace) -> Container:
        """Rejects a bad request, in the ResourceManager's order of checks. `queue` is None if it does not exist yet."""
        tree = self._tree
        asked, key = (job.label, "") if job.label else (tree.get(keys.AM_LABEL), keys.AM_LABEL)
        label = java.trim(asked) if asked else None
        if label and not self._labels_are_on:
            trace.reject(f"The label {label} cannot be used", "node labels are off", LABELS_ENABLED)
        size = self._size(job.container, trace)
        for resource, amount in size.items():
            self._check_amount(queue, resource, amount, trace)
        text = f"The label {label} cannot be used"
        if label is None and queue and (label := queue.get(DEFAULT_LABEL) or ""):
            text, key = f"The default label of {queue.path}, {label}, cannot be used", queue.deciding_key(DEFAULT_LABEL)
        if label and "&&" in label:
            trace.reject(text, "a container can ask for only one label", key)
        if label and queue:
            if inaccessible_labels(queue, label):
                detail = f"{queue.path} has no access to it; its labels are {format_value(queue.get(keys.LABELS))}"
                trace.reject(text, detail, queue.deciding_key(keys.LABELS))
            if not self._labels_are_on:
                trace.reject(text, "node labels are off", LABELS_ENABLED)
            if label not in self._labels:
                is_named = label in (*tree.root.labels, *queue.get(keys.LABELS), queue.get(DEFAULT_LABEL))
                if self._labels or (tree.spec.nodes and not is_named):
                    trace.reject(text, "the cluster has no such label, going by its groups of nodes", key)
                detail = "no node that was given has it"
                if tree.settings.value(LABELS_ENABLED).assumed:
                    detail += ", and node labels may be off"
                trace.may_reject(f"It is rejected if the cluster has no label {label}", detail, key)
        elif label and not self._labels:
            trace.may_reject(
                f"It is rejected if the cluster has no label {label}", "no node that was given has it", key
            )
        return Container(label, size, self._rounded(size, queue))

    def fit(self, container: Container, leaf: YarnQueue, trace: Trace) -> Container:
        """Returns the container as the scheduler takes it in a leaf: rounded up once more, and not checked again."""
        label = (leaf.get(DEFAULT_LABEL) or "") if container.label is None else container.label
        for resource, amount in container.size.items():
            if amount > (maximum := leaf.get("maximum-allocation")[resource]):
                text = f"Its container is larger than the {format_amount(resource, maximum)} that {leaf.path} allows"
                detail = "YARN checked it before it knew the queue, and rejects later ones that ask for more"
                trace.add(StepResult.NOTED, text, detail, _limiting_key(leaf, resource))
        size = self._rounded(container.size, None)
        if label and container.label is None and not self._nodes:
            trace.doubt(f"It never starts if no node has the label {label}", "no nodes were given")
        fitted = Container(label, container.asked, size)
        return fitted._replace(obstacle=self._obstacle(fitted, leaf, trace))

    def _rounded(self, size: Resources, queue: YarnQueue | None) -> Resources:
        """Rounds up to a multiple of the minimum allocation, in the resources that the calculator counts."""
        tree, rounded = self._tree, {}
        for resource in tree.parse_context.resource_names if tree.calculator.dominant else [MEMORY]:
            amount, step = size[resource], tree.minimum_allocation[resource]
            amount = (max(amount, step) + step - 1) // step * step if step > 0 else amount
            rounded[resource] = min(amount, self._maximum_for(queue, resource))
        return Resources(rounded)

    def _maximum_for(self, queue: YarnQueue | None, resource: str) -> int:
        maximum = self._largest[resource]
        return min(maximum, queue.get("maximum-allocation")[resource]) if queue and queue.is_leaf else maximum

    def _obstacle(self, container: Container, leaf: YarnQueue, trace: Trace) -> ContainerObstacle | None:
        tree, label, asked, size = self._tree, container.label or "", container.asked, container.size
        nodes, unknown = self._nodes.get(label, set()), self._unknown_minimums
        if obstacle := find_obstacle(leaf, label, size, nodes):
            unrounded = Resources({**size, **{name: max(asked[name], 1) for name in unknown}})
            if unknown and not find_obstacle(leaf, label, unrounded, nodes):
                obstacle = obstacle._replace(condition=default_minimum_condition(tree))
            if not label and tree.get(keys.AM_MAY_BORROW) and leaf.get(keys.LABELS):
                obstacle = obstacle._replace(condition=f"{obstacle.condition}, unless it can borrow a label's nodes")
            if obstacle.condition:
                trace.doubt(f"It never starts{obstacle.condition}", obstacle.cause, obstacle.key)
            return obstacle
        maximum = {name: min(max(asked[name], 1) + ORDINARY_SIZE[name] - 1, self._largest[name]) for name in unknown}
        if tree.size_assumed and not fits_a_small_cluster(leaf, label, size):
            detail = f"its container needs {size}, and no nodes were given to tell how much {leaf.path} may use"
            key = leaf.deciding_key(keys.with_label(label, "maximum-capacity"))
            trace.doubt("It never starts if the cluster is too small", detail, key)
        elif unknown and (possible := find_obstacle(leaf, label, Resources({**size, **maximum}), nodes)):
            text = f"It may never start if {keys.SITE_FILE} raises the minimum allocation"
            trace.doubt(text, f"YARN rounds its container up to that, and {leaf.path} has little room", possible.key)
        return None

    def _size(self, text: str, trace: Trace) -> Resources:
        if not text:
            return Resources(SMALLEST)
        known, given = self._tree.parse_context.resource_names, Resources.parse(text)
        size = SMALLEST | {name: given[name] for name in parse_node_resources(text)}
        if unknown := [name for name in size if name not in known]:
            if not self._tree.config.knows_resource_types:
                detail = "the cluster's resource types were not given, so the request is left out"
                trace.doubt(f"The cluster may count {', '.join(unknown)}", detail, keys.RESOURCE_TYPES)
            else:
                detail = f"the ResourceManager knows only {', '.join(known)}; a client may refuse to send it"
                trace.add(
                    StepResult.NOTED, f"The request for {', '.join(unknown)} is ignored", detail, keys.RESOURCE_TYPES
                )
        return Resources({name: size.get(name, 0) for name in known})

    def _check_amount(self, queue: YarnQueue | None, resource: str, amount: int, trace: Trace) -> None:
        """Rejects too large an amount. It blames the lowest limit, and in a tie the cluster's before the queue's."""
        tree = self._tree
        if amount <= (maximum := self._maximum_for(queue, resource)):
            self._doubt_amount(queue, resource, amount, trace)
            return
        text, limit = f"A container of {format_amount(resource, amount)} is too large", format_amount(resource, maximum)
        for_cluster = tree.cluster_maximum(resource, site_only=True)
        if maximum == for_cluster.value:
            address = cluster_maximum_address(tree, resource)
            if not for_cluster.assumed:
                trace.reject(text, f"the cluster allows {limit}", address)
            self._check_supplied_limits(queue, resource, amount, text, trace)
            doubt = f"{keys.SITE_FILE} may allow containers of {format_amount(resource, amount)}"
            trace.doubt(doubt, f"{address.name} was not given", address)
            trace.reject(text, f"the cluster allows {limit}, assuming Hadoop's default", address)
        if queue and maximum < self._largest[resource]:
            trace.reject(text, f"{queue.path} allows {limit}", _limiting_key(queue, resource))
        trace.reject(text, f"no node has more than {limit}")

    def _doubt_amount(self, queue: YarnQueue | None, resource: str, amount: int, trace: Trace) -> None:
        """Notes that an amount within the known limits may be above one that was not supplied."""
        tree = self._tree
        if amount <= ORDINARY_SIZE.get(resource, 0):
            return
        wanted = format_amount(resource, amount)
        # YARN would not have started with a listed leaf's own maximum above the cluster's.
        if tree.cluster_maximum(resource, site_only=True).assumed and not _is_limit_known(queue, resource):
            address = cluster_maximum_address(tree, resource)
            text = f"It is rejected if {keys.SITE_FILE} allows no container of {wanted}"
            trace.may_reject(text, f"{address.name} was not given", address)
        elif not self._nodes and resource not in ORDINARY_SIZE:
            trace.may_reject(f"It is rejected if no node has {wanted}", "no nodes were given")

    def _check_supplied_limits(
        self, queue: YarnQueue | None, resource: str, amount: int, text: str, trace: Trace
    ) -> None:
        """Applies the queue's and the nodes' limits, which reject a container whatever the cluster's maximum is."""
        if (
            queue
            and _is_limit_known(queue, resource)
            and amount > (maximum := queue.get("maximum-allocation")[resource])
        ):
            trace.reject(
                text, f"{queue.path} allows {format_amount(resource, maximum)}", _limiting_key(queue, resource)
            )
        on_a_node = max((node[resource] for nodes in self._nodes.values() for node in nodes), default=0)
        if 0 < on_a_node < amount:
            trace.reject(text, f"no node has more than {format_amount(resource, on_a_node)}")


def largest_in_cluster(tree: YarnTree) -> Resources:
    """Returns the largest container. From ten seconds after its start, YARN caps the maximum at what some node has."""
    largest = {name: tree.cluster_maximum(name, site_only=True).value for name in tree.parse_context.resource_names}
    nodes = [group.per_node for group in tree.spec.nodes if group.count]
    if not nodes:
        return Resources(largest)
    for resource in largest:
        on_a_node = max(node[resource] for node in nodes)
        # A node cannot be without memory or cores, so those were just not given.
        if on_a_node or resource not in SMALLEST:
            largest[resource] = min(largest[resource], on_a_node)
    return Resources(largest)


def cluster_maximum_address(tree: YarnTree, resource: str) -> Address:
    key = keys.resource_type_key(resource, "maximum-allocation")
    if resource in keys.ALLOCATION_PART_FOR and key not in tree.config.site.set:
        key = f"yarn.scheduler.{keys.ALLOCATION_PART_FOR[resource]}"
    return keys.site_address(key)


def _is_limit_known(queue: YarnQueue | None, resource: str) -> bool:
    """Whether this is a leaf whose maximum allocation was supplied, not inherited from an assumed cluster maximum."""
    if queue is None or not queue.is_leaf:
        return False
    if resource in keys.ALLOCATION_PART_FOR:
        return not queue.value(keys.ALLOCATION_PART_FOR[resource]).assumed
    return _limiting_key(queue, resource) in queue.tree.config.raw or not queue.tree.cluster_maximum(resource).assumed


def _limiting_key(leaf: YarnQueue, resource: str) -> str:
    """Returns the nearest key that sets the leaf's maximum allocation."""
    for queue in leaf.lineage():
        for name in ("maximum-allocation", keys.ALLOCATION_PART_FOR.get(resource)):
            if name and queue.has_own(name):
                return queue.deciding_key(name)
    return leaf.key(keys.ALLOCATION_PART_FOR.get(resource, "maximum-allocation"))
