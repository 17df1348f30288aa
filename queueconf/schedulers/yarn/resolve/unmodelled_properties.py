"""Lists the keys that Hadoop reads but that change nothing queueconf works out, so that none is reported as a typo."""

from queueconf.schedulers.yarn.releases import SINCE_3_4
from queueconf.schedulers.yarn.resolve.property_row import Property, QueueScope
from queueconf.schedulers.yarn.values.types import BOOLEAN

_ASYNC = "schedule-asynchronously."
_BY_PRIORITY = "ordering-policy.priority-utilization.underutilized-preemption."
_SORTING = "multi-node-sorting.policy.<name>."

# fmt: off
ON_QUEUES = (
    Property("acl_submit_reservations", "Reservations", "Who may make reservations.", default="*", on=QueueScope.PLANS),
    Property("acl_list_reservations", "Reservations", "Who may list reservations.", default="*", on=QueueScope.PLANS),
    Property("acl_administer_reservations", "Reservations", "Who may change anyone's reservations.",
             default="*", on=QueueScope.PLANS),
    Property("ordering-policy.exclusive-enforced-partitions", "Scheduling",
             "The labels that fifo-with-partitions orders apart.", on=QueueScope.LEAVES),
)

SCHEDULER_WIDE = (
    Property(_ASYNC + "enable", "Tuning", "Schedules on threads of its own, not on node heartbeats.", BOOLEAN),
    Property(_ASYNC + "maximum-threads", "Tuning", "How many such threads there are."),
    Property(_ASYNC + "maximum-pending-backlogs", "Tuning", "How many of their proposals may wait."),
    Property(_ASYNC + "scheduling-interval-ms", "Tuning", "The pause between their rounds."),
    Property("reservations-continue-look-all-nodes", "Tuning", "Looks for a free node while a container is reserved.",
             BOOLEAN),
    Property("skip-allocate-on-nodes-with-reserved-containers", "Tuning",
             "Passes over nodes that hold a reserved container.", BOOLEAN, versions=SINCE_3_4),
    Property(_SORTING + "class", "Tuning", "The class of a node sorting policy."),
    Property(_SORTING + "sorting-interval.ms", "Tuning", "How often that policy sorts the nodes."),
    Property("lazy-preemption-enabled", "Preemption", "Kills a marked container only when its room is needed.",
             BOOLEAN),
    Property(_BY_PRIORITY + "enabled", "Preemption", "Preempts for underused queues of higher priority.", BOOLEAN),
    Property(_BY_PRIORITY + "reserved-container-delay-ms", "Preemption", "How long a reserved container waits first."),
    Property(_BY_PRIORITY + "allow-move-reservation", "Preemption", "Lets a reserved container move to another node.",
             BOOLEAN),
    Property("user.<user>.max-parallel-apps", "Limits", "Applications that this user runs at once."),
    Property("user-metrics.enable", "Operation", "Keeps metrics for each user.", BOOLEAN),
    Property("application.fail-fast", "Operation", "Stops recovery when an application's queue is gone.", BOOLEAN),
    Property("queue.auto.refresh.monitoring-interval", "Operation", "How often the refresh monitor looks at the file.",
             versions=SINCE_3_4),
)
# fmt: on
