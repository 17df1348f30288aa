"""Lists the per-queue properties that queueconf models. property_row.py explains the columns.

This table drives resolving, checking, the pages and the reference in docs/.
"""

from functools import lru_cache

from queueconf.schedulers.yarn.java import INT_MAX
from queueconf.schedulers.yarn.keys import LABELS, MAX_QUEUE_DEPTH, USER_WEIGHT, V1, V1_TEMPLATE, V2
from queueconf.schedulers.yarn.releases import EVERY_VERSION, ONLY_3_3, SINCE_3_4
from queueconf.schedulers.yarn.resolve import acls, carryover, derived_values, special_lookups
from queueconf.schedulers.yarn.resolve.property_row import RM_PACKAGE, LookupStep, Property, QueueScope
from queueconf.schedulers.yarn.resolve.templates import DEFAULT_DEPTH
from queueconf.schedulers.yarn.values import acl, capacity, types

INHERITED = (LookupStep.OWN, LookupStep.PARENT)
OR_GLOBAL = (LookupStep.OWN, LookupStep.GLOBAL)
DERIVED = ()

LEAF_ORDERING = types.class_choice(
    "an ordering policy for a leaf",
    {
        RM_PACKAGE + "scheduler.policy.FifoOrderingPolicy": "fifo",
        RM_PACKAGE + "scheduler.policy.FairOrderingPolicy": "fair",
        RM_PACKAGE + "scheduler.policy.FifoOrderingPolicyWithExclusivePartitions": "fifo-with-partitions",
        RM_PACKAGE + "scheduler.policy.FifoOrderingPolicyForPendingApps": "fifo-for-pending-apps",
    },
    trimmed=False,
)
PARENT_ORDERING = types.class_choice(
    "an ordering policy for a parent", {name: name for name in ("utilization", "priority-utilization")}
)
V1_POLICY = RM_PACKAGE + "scheduler.capacity.queuemanagement.GuaranteedOrZeroCapacityOverTimePolicy"

# fmt: off
PROPERTIES = (
    Property("capacity", "Capacity", "The queue's guaranteed part of its parent.",
             capacity.CAPACITY, "0", "100", per_label=True, rule=special_lookups.capacity),
    Property("maximum-capacity", "Capacity", "How far the queue may grow while others leave room.",
             capacity.MAXIMUM, "100", per_label=True, rule=special_lookups.maximum_capacity),
    Property("absolute-capacity", "Capacity", "The guarantee, as a percentage of the whole partition.",
             lookup=DERIVED, per_label=True, rule=derived_values.absolute_capacity),
    Property("absolute-maximum-capacity", "Capacity", "The maximum, as a percentage of the whole partition.",
             lookup=DERIVED, per_label=True, rule=derived_values.absolute_maximum_capacity),
    Property("guaranteed-resources", "Capacity", "The guarantee in memory and cores.",
             lookup=DERIVED, per_label=True, rule=derived_values.guaranteed_resources),
    Property("maximum-resources", "Capacity", "The maximum in memory and cores.",
             lookup=DERIVED, per_label=True, rule=derived_values.maximum_resources),
    Property("allow-zero-capacity-sum", "Capacity", "Lets the children's percentages add up to 0.",
             types.BOOLEAN, "false", on=QueueScope.PARENTS, rule=special_lookups.allows_zero_sum, versions=SINCE_3_4),

    Property("user-limit-factor", "Limits", "How many times the guarantee one user may take; -1 is no limit.",
             types.NUMBER, "1", lookup=OR_GLOBAL, on=QueueScope.LEAVES, parsed_on=QueueScope.LEAVES_AND_PLANS,
             rule=special_lookups.from_plan_queue, versions=SINCE_3_4),
    Property("user-limit-factor", "Limits", "How many times the guarantee one user may take.",
             types.NUMBER, "1", on=QueueScope.LEAVES, parsed_on=QueueScope.LEAVES_AND_PLANS,
             rule=special_lookups.from_plan_queue, versions=ONLY_3_3),
    Property("minimum-user-limit-percent", "Limits", "The least share of the queue that an active user gets.",
             types.NUMBER, "100", lookup=OR_GLOBAL, on=QueueScope.LEAVES, parsed_on=QueueScope.LEAVES_AND_PLANS,
             rule=special_lookups.from_plan_queue, versions=SINCE_3_4),
    Property("minimum-user-limit-percent", "Limits", "The least share of the queue that an active user gets.",
             types.INTEGER, "100", on=QueueScope.LEAVES, parsed_on=QueueScope.LEAVES_AND_PLANS,
             rule=special_lookups.from_plan_queue, versions=ONLY_3_3),
    Property(USER_WEIGHT, "Limits", "Multiplies this user's limit.",
             types.NUMBER, "1", lookup=INHERITED),
    Property("maximum-applications", "Limits", "Running and pending applications; more are rejected.",
             types.COUNT, on=QueueScope.LEAVES, parsed_on=QueueScope.LEAVES_AND_PLANS,
             rule=derived_values.maximum_applications),
    Property("maximum-applications-per-user", "Limits", "Running and pending applications of one user.",
             lookup=DERIVED, on=QueueScope.LEAVES, rule=derived_values.maximum_applications_per_user),
    Property("max-parallel-apps", "Limits", "Applications that run at once; more wait. Ancestors' limits hold too.",
             types.UNTRIMMED_INTEGER, "2147483647", lookup=OR_GLOBAL, global_type=types.INTEGER, unlimited=(INT_MAX,)),
    Property("maximum-am-resource-percent", "Limits", "The part that application masters may use, from 0 to 1.",
             types.NUMBER, "0.1", lookup=(LookupStep.OWN, LookupStep.UNLABELLED, LookupStep.GLOBAL),
             on=QueueScope.LEAVES, parsed_on=QueueScope.ALL, per_label=True, rule=special_lookups.am_fraction),
    Property("am-resource-limit", "Limits", "What all application masters together may use.",
             lookup=DERIVED, on=QueueScope.LEAVES, per_label=True, rule=derived_values.am_resource_limit),
    Property("user-am-resource-limit", "Limits", "What the application masters of a lone user may use.",
             lookup=DERIVED, on=QueueScope.LEAVES, per_label=True, rule=derived_values.user_am_resource_limit),
    Property("maximum-allocation", "Limits", "The largest container. When set, the next two keys are ignored.",
             types.ALLOCATION, rule=special_lookups.allocation),
    Property("maximum-allocation-mb", "Limits", "The memory of the largest container.",
             types.OPTIONAL_MEBIBYTES, lookup=INHERITED, rule=special_lookups.allocation_part),
    Property("maximum-allocation-vcores", "Limits", "The cores of the largest container.",
             types.OPTIONAL_INTEGER, lookup=INHERITED, rule=special_lookups.allocation_part),
    Property("maximum-application-lifetime", "Limits", "Applications are killed after this long; -1 and 0 mean never.",
             types.LIFETIME, "-1", lookup=INHERITED, unlimited=(-1, 0)),
    Property("default-application-lifetime", "Limits", "The lifetime of an application that asks for none.",
             types.LIFETIME, "-1", lookup=INHERITED, rule=special_lookups.default_lifetime, unlimited=(-1, 0)),

    Property("state", "Access", "A stopped queue takes no new applications.",
             types.STATE, "RUNNING", lookup=INHERITED, rule=carryover.resolve_state),
    Property("acl_submit_applications", "Access", "Who may submit. A queue's list adds to its ancestors'.",
             acl.ACL, " ", "*", rule=acls.resolve_acl),
    Property("acl_administer_queue", "Access", "Who may kill and move applications. They may submit too.",
             acl.ACL, " ", "*", rule=acls.resolve_acl),
    Property("acl_application_max_priority", "Access", "Who may use which priority. With no entry, anyone may.",
             acl.PRIORITY_ACL, "*", on=QueueScope.LEAVES, rule=special_lookups.priority_grants),
    Property(LABELS, "Access", "The node labels that the queue may use.",
             types.LABEL_SET, "*", lookup=INHERITED),
    Property("default-node-label-expression", "Access", "The label for containers that ask for none.",
             types.NAME, lookup=INHERITED, rule=special_lookups.default_label),

    Property("ordering-policy", "Scheduling", "The order in which a leaf serves its applications.",
             LEAF_ORDERING, "fifo", on=QueueScope.LEAVES),
    Property("ordering-policy", "Scheduling", "The order in which a parent serves its children.",
             PARENT_ORDERING, "utilization", lookup=INHERITED, on=QueueScope.PARENTS),
    Property("ordering-policy.fair.enable-size-based-weight", "Scheduling", "Gives larger applications more.",
             types.EXACT_BOOLEAN, "false", on=QueueScope.FAIR_LEAVES, rule=special_lookups.without_variables),
    Property("priority", "Scheduling", "Rank among siblings, under a parent with priority-utilization.",
             types.INTEGER, "0"),
    Property("default-application-priority", "Scheduling", "The priority of an application that asks for none.",
             types.INTEGER, "0", on=QueueScope.LEAVES),
    Property("disable_preemption", "Scheduling", "Keeps other queues from taking this one's containers.",
             types.BOOLEAN, "false", lookup=INHERITED, rule=special_lookups.preemption_disabled),
    Property("intra-queue-preemption.disable_preemption", "Scheduling", "The same, between its own applications.",
             types.BOOLEAN, "false", lookup=INHERITED, rule=special_lookups.intra_queue_preemption_disabled),
    Property("multi-node-sorting.policy", "Scheduling", "The named policy that orders nodes for placement.",
             types.NAME, lookup=OR_GLOBAL, rule=special_lookups.sorting_policy),
    Property("reservable", "Scheduling", "Makes a childless queue a plan queue of the reservation system.",
             types.BOOLEAN, "false", on=QueueScope.STATIC),

    Property("average-capacity", "Reservations", "The percentage of the plan that one user may hold on average.",
             types.NUMBER, "100", on=QueueScope.PLANS, parsed_on=QueueScope.NONE),
    Property("instantaneous-max-capacity", "Reservations", "The percentage that one user may hold at any time.",
             types.NUMBER, "100", on=QueueScope.PLANS, parsed_on=QueueScope.NONE),
    Property("reservation-window", "Reservations", "The milliseconds over which that average is taken.",
             types.LONG, "86400000", on=QueueScope.PLANS, parsed_on=QueueScope.NONE),
    Property("reservation-enforcement-window", "Reservations", "How many milliseconds ahead the planner looks.",
             types.LONG, "3600000", on=QueueScope.PLANS, parsed_on=QueueScope.NONE),
    Property("reservation-move-on-expiry", "Reservations", "Moves applications on when a reservation ends.",
             types.BOOLEAN, "true", on=QueueScope.PLANS),
    Property("show-reservations-as-queues", "Reservations", "Lists reservations among the queues.",
             types.BOOLEAN, "false", on=QueueScope.PLANS),
    Property("reservation-policy", "Reservations", "The class that admits reservations.",
             types.TEXT, RM_PACKAGE + "reservation.CapacityOverTimePolicy", on=QueueScope.PLANS),
    Property("reservation-agent", "Reservations", "The class that fits a reservation into the plan.",
             types.TEXT, RM_PACKAGE + "reservation.planning.AlignedPlannerWithGreedy", on=QueueScope.PLANS),
    Property("reservation-planner", "Reservations", "The class that drops reservations when capacity is lost.",
             types.TEXT, RM_PACKAGE + "reservation.planning.SimpleCapacityReplanner", on=QueueScope.PLANS),

    Property(V2 + "enabled", "Dynamic queues", "Creates missing leaves and parents below this queue on submission.",
             types.BOOLEAN, "false", on=QueueScope.MAY_CREATE, rule=special_lookups.v2_enabled, versions=SINCE_3_4),
    Property(V2 + "max-queues", "Dynamic queues", "No queue is created past this many children, static ones included.",
             types.INTEGER, "1000", on=QueueScope.V2_PARENTS, parsed_on=QueueScope.NONE, versions=SINCE_3_4),
    Property(MAX_QUEUE_DEPTH, "Dynamic queues", "How many levels below a static queue a leaf may be created.",
             types.INTEGER, str(DEFAULT_DEPTH), lookup=OR_GLOBAL, on=QueueScope.V2_PARENTS,
             parsed_on=QueueScope.PARENTS, versions=SINCE_3_4),
    Property(V2 + "queue-auto-removal.enable", "Dynamic queues", "Lets the queue be removed when it has been idle.",
             types.BOOLEAN, "true", on=QueueScope.V2_CHILDREN, versions=SINCE_3_4),
    Property(V1 + "enabled", "Dynamic queues", "The older way: creates leaves from leaf-queue-template. Beats v2.",
             types.BOOLEAN, "false", on=QueueScope.STATIC),
    Property(V1 + "max-queues", "Dynamic queues", "No leaf is created past this many.",
             types.INTEGER, "1000", on=QueueScope.V1_PARENTS, parsed_on=QueueScope.NONE),
    Property(V1 + "fail-on-exceeding-parent-capacity", "Dynamic queues",
             "Rejects an application whose new leaf would not fit, instead of guaranteeing it nothing.",
             types.BOOLEAN, "false", on=QueueScope.V1_PARENTS),
    Property(V1 + "management-policy", "Dynamic queues", "The class that hands capacity to the leaves.",
             types.class_choice("a management policy", {V1_POLICY: V1_POLICY}, trimmed=False), V1_POLICY,
             on=QueueScope.V1_PARENTS),
)
# fmt: on


def _by_name(version: str) -> dict[str, list[Property]]:
    rows: dict[str, list[Property]] = {}
    for row in PROPERTIES:
        if version in row.versions:
            rows.setdefault(row.name, []).append(row)
    return rows


# A name has two rows where it means one thing on a leaf and another on a parent.
BY_VERSION = {version: _by_name(version) for version in EVERY_VERSION}
# The first segments of the property names that have dots. Any other dotted name is a key of a child.
KEY_FAMILIES = {row.name.partition(".")[0] for row in PROPERTIES if "." in row.name} | {LABELS, V1_TEMPLATE}

# The checks read these of every queue. None is inherited, and no text with a failed expression is valid for one.
_DECIDED_BY_OWN_TEXT = {
    "capacity",
    "maximum-capacity",
    "user-limit-factor",
    "minimum-user-limit-percent",
    "maximum-am-resource-percent",
    "max-parallel-apps",
    "priority",
    "reservable",
}


@lru_cache(maxsize=4096)
def is_decided_by_own_text(name: str) -> bool:
    """Whether static queues of one kind, other than root, all have the same value if they have the same text for it."""
    if name.startswith(LABELS + "."):
        return name.split(".", 2)[2:] in (["capacity"], ["maximum-capacity"])
    return name in _DECIDED_BY_OWN_TEXT
