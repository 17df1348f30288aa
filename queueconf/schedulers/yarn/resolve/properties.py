"""Every per-queue property. This table drives resolving, checking, the pages and the reference in docs/."""

from queueconf.schedulers.yarn.java import INT_MAX
from queueconf.schedulers.yarn.keys import LABELS, V1, V1_TEMPLATE, V2
from queueconf.schedulers.yarn.releases import EVERY_VERSION, ONLY_3_3, SINCE_3_4
from queueconf.schedulers.yarn.resolve import access, carryover, derived, special
from queueconf.schedulers.yarn.resolve.lookup import USER_WEIGHT
from queueconf.schedulers.yarn.resolve.table import RM, On, Property, Step
from queueconf.schedulers.yarn.resolve.templates import DEFAULT_DEPTH, DEPTH
from queueconf.schedulers.yarn.values import acl, capacity, types

INHERITED = (Step.OWN, Step.PARENT)
OR_GLOBAL = (Step.OWN, Step.GLOBAL)
DERIVED = ()

LEAF_ORDERING = types.plug_in(
    "an ordering policy for a leaf",
    {
        RM + "scheduler.policy.FifoOrderingPolicy": "fifo",
        RM + "scheduler.policy.FairOrderingPolicy": "fair",
        RM + "scheduler.policy.FifoOrderingPolicyWithExclusivePartitions": "fifo-with-partitions",
        RM + "scheduler.policy.FifoOrderingPolicyForPendingApps": "fifo-for-pending-apps",
    },
    trimmed=False,
)
PARENT_ORDERING = types.plug_in(
    "an ordering policy for a parent", {name: name for name in ("utilization", "priority-utilization")}
)
V1_POLICY = RM + "scheduler.capacity.queuemanagement.GuaranteedOrZeroCapacityOverTimePolicy"

# fmt: off
PROPERTIES = (
    Property("capacity", "Capacity", "The queue's guaranteed part of its parent.",
             capacity.CAPACITY, "0", "100", per_label=True, rule=special.capacity),
    Property("maximum-capacity", "Capacity", "How far the queue may grow while others leave room.",
             capacity.MAXIMUM, "100", per_label=True, rule=special.maximum_capacity),
    Property("absolute-capacity", "Capacity", "The guarantee, as a percentage of the whole partition.",
             lookup=DERIVED, per_label=True, rule=derived.absolute_capacity),
    Property("absolute-maximum-capacity", "Capacity", "The maximum, as a percentage of the whole partition.",
             lookup=DERIVED, per_label=True, rule=derived.absolute_maximum_capacity),
    Property("guaranteed-resources", "Capacity", "The guarantee in memory and cores.",
             lookup=DERIVED, per_label=True, rule=derived.guaranteed_resources),
    Property("maximum-resources", "Capacity", "The maximum in memory and cores.",
             lookup=DERIVED, per_label=True, rule=derived.maximum_resources),
    Property("allow-zero-capacity-sum", "Capacity", "Lets the children's percentages add up to 0.",
             types.BOOLEAN, "false", on=On.PARENTS, rule=special.allows_zero_sum, versions=SINCE_3_4),

    Property("user-limit-factor", "Limits", "How many times the guarantee one user may take; -1 is no limit.",
             types.NUMBER, "1", lookup=OR_GLOBAL, on=On.LEAVES, parsed_on=On.LEAVES_AND_PLANS,
             rule=special.from_plan, versions=SINCE_3_4),
    Property("user-limit-factor", "Limits", "How many times the guarantee one user may take.",
             types.NUMBER, "1", on=On.LEAVES, parsed_on=On.LEAVES_AND_PLANS,
             rule=special.from_plan, versions=ONLY_3_3),
    Property("minimum-user-limit-percent", "Limits", "The least share of the queue that an active user gets.",
             types.NUMBER, "100", lookup=OR_GLOBAL, on=On.LEAVES, parsed_on=On.LEAVES_AND_PLANS,
             rule=special.from_plan, versions=SINCE_3_4),
    Property("minimum-user-limit-percent", "Limits", "The least share of the queue that an active user gets.",
             types.WHOLE, "100", on=On.LEAVES, parsed_on=On.LEAVES_AND_PLANS,
             rule=special.from_plan, versions=ONLY_3_3),
    Property(USER_WEIGHT, "Limits", "Multiplies this user's limit.",
             types.NUMBER, "1", lookup=INHERITED),
    Property("maximum-applications", "Limits", "Running and pending applications; more are rejected.",
             types.COUNT, on=On.LEAVES, parsed_on=On.LEAVES_AND_PLANS, rule=derived.maximum_applications),
    Property("maximum-applications-per-user", "Limits", "Running and pending applications of one user.",
             lookup=DERIVED, on=On.LEAVES, rule=derived.maximum_applications_per_user),
    Property("max-parallel-apps", "Limits", "Applications that run at once; more wait. Ancestors' limits hold too.",
             types.BARE_WHOLE, "2147483647", lookup=OR_GLOBAL, global_type=types.WHOLE, unlimited=(INT_MAX,)),
    Property("maximum-am-resource-percent", "Limits", "The part that application masters may use, from 0 to 1.",
             types.NUMBER, "0.1", lookup=(Step.OWN, Step.UNLABELLED, Step.GLOBAL), on=On.LEAVES, parsed_on=On.ALL,
             per_label=True, rule=special.am_fraction),
    Property("am-resource-limit", "Limits", "What all application masters together may use.",
             lookup=DERIVED, on=On.LEAVES, per_label=True, rule=derived.am_resource_limit),
    Property("user-am-resource-limit", "Limits", "What the application masters of a lone user may use.",
             lookup=DERIVED, on=On.LEAVES, per_label=True, rule=derived.user_am_resource_limit),
    Property("maximum-allocation", "Limits", "The largest container. When set, the next two keys are ignored.",
             types.ALLOCATION, rule=special.allocation),
    Property("maximum-allocation-mb", "Limits", "The memory of the largest container.",
             types.OPTIONAL_MEBIBYTES, lookup=INHERITED, rule=special.allocation_part),
    Property("maximum-allocation-vcores", "Limits", "The cores of the largest container.",
             types.OPTIONAL_WHOLE, lookup=INHERITED, rule=special.allocation_part),
    Property("maximum-application-lifetime", "Limits", "Applications are killed after this long; -1 and 0 mean never.",
             types.LIFETIME, "-1", lookup=INHERITED, unlimited=(-1, 0)),
    Property("default-application-lifetime", "Limits", "The lifetime of an application that asks for none.",
             types.LIFETIME, "-1", lookup=INHERITED, rule=special.default_lifetime, unlimited=(-1, 0)),

    Property("state", "Access", "A stopped queue takes no new applications.",
             types.STATE, "RUNNING", lookup=INHERITED, rule=carryover.state),
    Property("acl_submit_applications", "Access", "Who may submit. A queue's list adds to its ancestors'.",
             acl.ACL, " ", "*", rule=access.with_ancestors),
    Property("acl_administer_queue", "Access", "Who may kill and move applications. They may submit too.",
             acl.ACL, " ", "*", rule=access.with_ancestors),
    Property("acl_application_max_priority", "Access", "Who may use which priority. With no entry, anyone may.",
             acl.PRIORITY_ACL, "*", on=On.LEAVES, rule=special.priority_grants),
    Property(LABELS, "Access", "The node labels that the queue may use.",
             types.LABEL_SET, "*", lookup=INHERITED),
    Property("default-node-label-expression", "Access", "The label for containers that ask for none.",
             types.NAME, lookup=INHERITED, rule=special.default_label),

    Property("ordering-policy", "Scheduling", "The order in which a leaf serves its applications.",
             LEAF_ORDERING, "fifo", on=On.LEAVES),
    Property("ordering-policy", "Scheduling", "The order in which a parent serves its children.",
             PARENT_ORDERING, "utilization", lookup=INHERITED, on=On.PARENTS),
    Property("ordering-policy.fair.enable-size-based-weight", "Scheduling", "Gives larger applications more.",
             types.EXACT_BOOLEAN, "false", on=On.FAIR_LEAVES, rule=special.without_variables),
    Property("priority", "Scheduling", "Rank among siblings, under a parent with priority-utilization.",
             types.WHOLE, "0"),
    Property("default-application-priority", "Scheduling", "The priority of an application that asks for none.",
             types.WHOLE, "0", on=On.LEAVES),
    Property("disable_preemption", "Scheduling", "Keeps other queues from taking this one's containers.",
             types.BOOLEAN, "false", lookup=INHERITED, rule=special.preemption_disabled),
    Property("intra-queue-preemption.disable_preemption", "Scheduling", "The same, between its own applications.",
             types.BOOLEAN, "false", lookup=INHERITED, rule=special.intra_queue_preemption_disabled),
    Property("multi-node-sorting.policy", "Scheduling", "The named policy that orders nodes for placement.",
             types.NAME, lookup=OR_GLOBAL, rule=special.sorting_policy),
    Property("reservable", "Scheduling", "Makes a childless queue a plan queue of the reservation system.",
             types.BOOLEAN, "false", on=On.STATIC),

    Property("average-capacity", "Reservations", "The percentage of the plan that one user may hold on average.",
             types.NUMBER, "100", on=On.PLANS, parsed_on=On.NONE),
    Property("instantaneous-max-capacity", "Reservations", "The percentage that one user may hold at any time.",
             types.NUMBER, "100", on=On.PLANS, parsed_on=On.NONE),
    Property("reservation-window", "Reservations", "The milliseconds over which that average is taken.",
             types.LONG, "86400000", on=On.PLANS, parsed_on=On.NONE),
    Property("reservation-enforcement-window", "Reservations", "How many milliseconds ahead the planner looks.",
             types.LONG, "3600000", on=On.PLANS, parsed_on=On.NONE),
    Property("reservation-move-on-expiry", "Reservations", "Moves applications on when a reservation ends.",
             types.BOOLEAN, "true", on=On.PLANS),
    Property("show-reservations-as-queues", "Reservations", "Lists reservations among the queues.",
             types.BOOLEAN, "false", on=On.PLANS),
    Property("reservation-policy", "Reservations", "The class that admits reservations.",
             types.TEXT, RM + "reservation.CapacityOverTimePolicy", on=On.PLANS),
    Property("reservation-agent", "Reservations", "The class that fits a reservation into the plan.",
             types.TEXT, RM + "reservation.planning.AlignedPlannerWithGreedy", on=On.PLANS),
    Property("reservation-planner", "Reservations", "The class that drops reservations when capacity is lost.",
             types.TEXT, RM + "reservation.planning.SimpleCapacityReplanner", on=On.PLANS),

    Property(V2 + "enabled", "Dynamic queues", "Creates missing leaves and parents below this queue on submission.",
             types.BOOLEAN, "false", on=On.MAY_CREATE, rule=special.v2_enabled, versions=SINCE_3_4),
    Property(V2 + "max-queues", "Dynamic queues", "No queue is created past this many children, static ones included.",
             types.WHOLE, "1000", on=On.V2_PARENTS, parsed_on=On.NONE, versions=SINCE_3_4),
    Property(DEPTH, "Dynamic queues", "How many levels below a static queue a leaf may be created.",
             types.WHOLE, str(DEFAULT_DEPTH), lookup=OR_GLOBAL, on=On.V2_PARENTS, parsed_on=On.PARENTS,
             versions=SINCE_3_4),
    Property(V2 + "queue-auto-removal.enable", "Dynamic queues", "Lets the queue be removed when it has been idle.",
             types.BOOLEAN, "true", on=On.V2_CHILDREN, versions=SINCE_3_4),
    Property(V1 + "enabled", "Dynamic queues", "The older way: creates leaves from leaf-queue-template. Beats v2.",
             types.BOOLEAN, "false", on=On.STATIC),
    Property(V1 + "max-queues", "Dynamic queues", "No leaf is created past this many.",
             types.WHOLE, "1000", on=On.V1_PARENTS, parsed_on=On.NONE),
    Property(V1 + "fail-on-exceeding-parent-capacity", "Dynamic queues",
             "Rejects an application whose new leaf would not fit, instead of guaranteeing it nothing.",
             types.BOOLEAN, "false", on=On.V1_PARENTS),
    Property(V1 + "management-policy", "Dynamic queues", "The class that hands capacity to the leaves.",
             types.plug_in("a management policy", {V1_POLICY: V1_POLICY}, trimmed=False), V1_POLICY, on=On.V1_PARENTS),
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
# What a queue's own dotted keys start with.
KEY_FAMILIES = {row.name.partition(".")[0] for row in PROPERTIES if "." in row.name} | {LABELS, V1_TEMPLATE}
