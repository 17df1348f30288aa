"""Works out how many equal applications a leaf runs at once, when they arrive one by one on an idle cluster."""

from dataclasses import replace

from queueconf.core.protocols.lookups import AppCapacity, AppDemand
from queueconf.core.resources.amounts import MEMORY, Resources
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.yarn.lookups import admission_limits, resource_limits
from queueconf.schedulers.yarn.lookups.container_sizes import round_up
from queueconf.schedulers.yarn.lookups.user_limit import user_limit
from queueconf.schedulers.yarn.resolve import targets
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.running_trees import running_tree
from queueconf.schedulers.yarn.simulate.queue_creation import try_to_create

ASSUMPTIONS = (
    "The cluster is idle: there are no other applications, not even those of a saved reply.",
    "Applications arrive one after another, and each gets all its containers before the next. "
    "If they arrive together, more may start and fewer get all that they ask for.",
    "No room is lost between nodes: a partition counts as one pool, though each container must fit on some node.",
    "Labels are exclusive, so nothing is borrowed from another partition.",
    "The master has the same label as its containers, and no default label for masters moves it.",
    "The users may submit to the queue, and no placement rule sends them elsewhere.",
    "For all users, each application has a user of its own, with no weight or limit under their name.",
)


def app_capacity_of(tree: YarnTree, path: str, demand: AppDemand) -> AppCapacity:
    existing = tree.named(path)
    leaf = existing or _create_leaf(tree, path)
    if not leaf.is_leaf:
        hint = f" For a queue that it would create, try {leaf.path}.new." if leaf.creates_queues else ""
        raise InputError(f"{leaf.path} is not a leaf, and only leaves run applications.{hint}")
    known = tree.parse_context.resource_names
    if unknown := [name for name in (*demand.master, *demand.container) if name not in known]:
        raise InputError(f"This cluster has no resource {unknown[0]}. It has {', '.join(known)}.")
    requested = replace(demand, label=demand.label or leaf.get("default-node-label-expression") or "")
    largest = admission_limits.largest_container(leaf)
    rounded = replace(
        requested,
        master=_normalize(tree, requested.master, largest),
        container=_normalize(tree, requested.container, largest),
    )
    limits = [
        *admission_limits.rejecting_limits(leaf, requested),
        *admission_limits.count_limits(leaf, rounded.user),
        resource_limits.am_limit(leaf, rounded),
        resource_limits.user_am_limit(leaf, rounded),
        user_limit(leaf, rounded),
        *resource_limits.queue_maxima(leaf, rounded),
    ]
    notes = []
    if not existing:
        notes.append(f"{leaf.path} does not exist yet. These figures hold once it does, until more queues are created.")
    if not tree.calculator.dominant:
        notes.append("The resource calculator counts memory alone. Cores matter only for the largest container.")
    return AppCapacity(leaf.path, rounded, limits, notes)


def _create_leaf(shared: YarnTree, path: str) -> YarnQueue:
    """Creates the leaf in a copy of the tree. Raises InputError if YARN would not create it."""
    if "." not in path or targets.has_empty_part(path):
        raise InputError(f"Give a leaf's path: {targets.why_not_found(shared, path)}.")
    leaf, trace = try_to_create(running_tree(shared.spec), path)
    if leaf is None:
        raise InputError(f"{trace.steps[-1].text}: {trace.steps[-1].detail.removesuffix('.')}.")
    return leaf


def _normalize(tree: YarnTree, size: Resources, largest: Resources) -> Resources:
    """Rounds up to a multiple of the minimum allocation, but not past the largest container unless it asks for more."""
    step = tree.minimum_allocation
    whole = round_up(tree, Resources({name: max(size[name], step[name]) for name in (*size, *step, MEMORY)}))
    return Resources({name: min(amount, max(largest[name], size[name])) or amount for name, amount in whole.items()})
