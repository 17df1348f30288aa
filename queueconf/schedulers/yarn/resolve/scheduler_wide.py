"""Lists the properties that belong to no queue.

Those of capacity-scheduler.xml are named without the prefix, and those of yarn-site.xml by their full key.
"""

from dataclasses import replace

from queueconf.schedulers.yarn.keys import (
    ACL_ENABLE,
    AM_LABEL,
    AM_MAY_BORROW,
    APP_NAME_RULES,
    AUTHORIZER,
    ENFORCED_LABELS,
    INTRA_QUEUE_PREEMPTION,
    MONITOR_ENABLE,
    MONITOR_POLICIES,
    PREPROCESSOR,
    RESERVATIONS,
    RESOURCE_TYPES,
    RULE_CLASSES,
    SCHEDULER_CLASS,
    SITE_FILE,
    TAG_PLACEMENT,
    V2,
)
from queueconf.schedulers.yarn.releases import SINCE_3_4
from queueconf.schedulers.yarn.resolve import calculator
from queueconf.schedulers.yarn.resolve.properties import PROPERTIES
from queueconf.schedulers.yarn.resolve.property_row import RM_PACKAGE, LookupStep, Property, QueueScope
from queueconf.schedulers.yarn.values import acl, types

CALCULATOR = types.class_choice(
    "a resource calculator", {name: name for name in (calculator.DEFAULT, calculator.DOMINANT)}
)
CAPACITY_SCHEDULER = RM_PACKAGE + "scheduler.capacity.CapacityScheduler"

# fmt: off
_ROWS = (
    Property("legacy-queue-mode.enabled", "Capacity", "Off lets siblings mix percentages, weights and amounts.",
             types.BOOLEAN, "true", versions=SINCE_3_4),
    Property("resource-calculator", "Capacity", "Whether memory alone counts, or every resource.",
             CALCULATOR, calculator.DEFAULT, start_only=True),
    Property("maximum-applications", "Limits", "Applications in the whole cluster. Queues get their share of it.",
             types.INTEGER, "10000", parsed_on=QueueScope.LEAVES),
    Property("global-queue-max-application", "Limits", "Applications in each queue, in place of a share of the total.",
             types.INTEGER, "-1", parsed_on=QueueScope.LEAVES),
    Property("user.max-parallel-apps", "Limits", "Applications that one user runs at once, in all queues.",
             types.INTEGER, "2147483647", parsed_on=QueueScope.NONE),

    *(replace(row, group="Defaults for every queue", parsed_on=row.parsed_on or row.on,
              type=row.global_type or row.type)
      for row in PROPERTIES if LookupStep.GLOBAL in row.lookup),

    Property("mapping-rule-format", "Placement", "Which of the two kinds of placement rule are read.",
             types.one_of("legacy", "json"), "legacy", parsed_on=QueueScope.NONE, versions=SINCE_3_4),
    Property("queue-mappings", "Placement", "Legacy rules: u:name:queue or g:name:queue, with commas between."),
    Property(APP_NAME_RULES, "Placement", "Legacy rules by application name: name:queue, with commas between."),
    Property("mapping-rule-json", "Placement", "JSON rules: an object with a list named rules.", versions=SINCE_3_4),
    Property("mapping-rule-json-file", "Placement", "A file of JSON rules, read if the key above is not set.",
             versions=SINCE_3_4),
    Property("queue-mappings-override.enable", "Placement", "Runs the rules even when a queue was asked for.",
             types.BOOLEAN, "false"),
    Property(V2 + "queue-expiration-time", "Placement", "How long a dynamic v2 queue may be idle before removal.",
             types.SECONDS, "300", parsed_on=QueueScope.NONE, versions=SINCE_3_4),
    Property("workflow-priority-mappings", "Placement", "Priorities by workflow tag: id:queue:priority.",
             types.NAMES),
    Property("workflow-priority-mappings-override.enable", "Placement", "Applies those priorities.",
             types.BOOLEAN, "false"),

    Property("node-locality-delay", "Tuning", "Missed chances before a container may go elsewhere in its rack.",
             types.INTEGER, "40", parsed_on=QueueScope.LEAVES),
    Property("rack-locality-additional-delay", "Tuning", "Further missed chances before it may go to any rack.",
             types.INTEGER, "-1", parsed_on=QueueScope.LEAVES),
    Property("rack-locality-full-reset", "Tuning", "Restarts that count after a rack-local container.",
             types.BOOLEAN, "true"),
    Property("per-node-heartbeat.multiple-assignments-enabled", "Tuning", "Several containers a heartbeat.",
             types.BOOLEAN, "true"),
    Property("per-node-heartbeat.maximum-container-assignments", "Tuning", "At most this many; -1 is no limit.",
             types.INTEGER, "100"),
    Property("per-node-heartbeat.maximum-offswitch-assignments", "Tuning", "At most this many far from their data.",
             types.INTEGER, "1"),
    Property("multi-node-placement-enabled", "Tuning", "Looks at all nodes for each container.",
             types.BOOLEAN, "false", start_only=True),
    Property("multi-node-sorting.policy.names", "Tuning", "The node sorting policies that queues may name.",
             types.NAMES),

    Property(ACL_ENABLE, SITE_FILE, "Whether any ACL is checked.",
             types.BOOLEAN, "false", site_only=True),
    Property("yarn.admin.acl", SITE_FILE, "Who may run admin commands, and kill any application.",
             acl.ACL, "*", site_only=True),
    Property(AUTHORIZER, SITE_FILE, "The class that decides who may use a queue. Ranger has its own.",
             types.NAME, "org.apache.hadoop.yarn.security.ConfiguredYarnAuthorizer", site_only=True),
    Property("yarn.scheduler.minimum-allocation-mb", SITE_FILE, "Containers come in multiples of this much memory.",
             types.MEBIBYTES, "1024", site_only=True),
    Property("yarn.scheduler.minimum-allocation-vcores", SITE_FILE, "Containers come in multiples of this many cores.",
             types.INTEGER, "1", site_only=True),
    Property("yarn.scheduler.maximum-allocation-mb", SITE_FILE, "The memory of the largest container in any queue.",
             types.MEBIBYTES, "8192"),
    Property("yarn.scheduler.maximum-allocation-vcores", SITE_FILE, "The cores of the largest container in any queue.",
             types.INTEGER, "4"),
    Property(RESOURCE_TYPES, SITE_FILE, "Resources besides memory and cores, such as yarn.io/gpu.",
             types.NAMES, site_only=True),
    Property("yarn.node-labels.enabled", SITE_FILE, "Whether nodes can have labels.",
             types.BOOLEAN, "false", site_only=True),
    Property(AM_LABEL, SITE_FILE, "The label for application masters that ask for none.",
             site_only=True, versions=SINCE_3_4),
    Property(AM_MAY_BORROW, SITE_FILE, "Lets an application master borrow the nodes of a label that is not exclusive.",
             types.BOOLEAN, "false", site_only=True, versions=SINCE_3_4),
    Property(ENFORCED_LABELS, SITE_FILE, "The labels that an application keeps to with all its containers.",
             types.NAMES, site_only=True),
    Property(RESERVATIONS, SITE_FILE, "Runs the reservation system, which reads the keys of plan queues.",
             types.BOOLEAN, "false", site_only=True),
    Property(PREPROCESSOR, SITE_FILE, "Changes a job's queue, label and tags by the host that submits it.",
             types.BOOLEAN, "false", site_only=True),
    Property("yarn.cluster.max-application-priority", SITE_FILE, "The highest priority that an application can have.",
             types.INTEGER, "0"),
    Property(MONITOR_ENABLE, SITE_FILE, "Runs the monitors, which preempt containers and remove idle dynamic queues.",
             types.BOOLEAN, "false"),
    Property(MONITOR_POLICIES, SITE_FILE, "The classes of the monitors to run.",
             types.NAMES, RM_PACKAGE + "monitor.capacity.ProportionalCapacityPreemptionPolicy", site_only=True),
    Property(INTRA_QUEUE_PREEMPTION, SITE_FILE, "Preempts between the applications of one queue.",
             types.BOOLEAN, "false"),
    Property(RULE_CLASSES, SITE_FILE, "The kinds of placement rule in use: user-group, app-name or class names.",
             types.EXACT_NAMES, "user-group"),
    Property(TAG_PLACEMENT + "enable", SITE_FILE, "Lets listed users have a job placed as the user in its userid= tag.",
             types.BOOLEAN, "false", site_only=True),
    Property(TAG_PLACEMENT + "username.whitelist", SITE_FILE, "Those users.",
             types.EXACT_NAMES, site_only=True),
    Property(TAG_PLACEMENT + "force-lowercase", SITE_FILE, "Turns tags into lower case.",
             types.BOOLEAN, "true", site_only=True, versions=SINCE_3_4),
    Property("yarn.scheduler.configuration.store.class", SITE_FILE, "Where the queue configuration is kept.",
             types.one_of("file", "memory", "leveldb", "zk", "fs"), "file", site_only=True),
    Property(SCHEDULER_CLASS, SITE_FILE, "The scheduler that the ResourceManager runs.",
             types.NAME, CAPACITY_SCHEDULER, site_only=True),
    Property("yarn.resourcemanager.ha.enabled", SITE_FILE, "Whether a standby ResourceManager can take over.",
             types.BOOLEAN, "false", site_only=True),
    Property("yarn.resourcemanager.ha.rm-ids", SITE_FILE, "The ids of the active and standby ResourceManagers.",
             types.NAMES, site_only=True),
    Property("yarn.resourcemanager.recovery.enabled", SITE_FILE,
             "Whether applications outlive a restart or a failover.", types.BOOLEAN, "false", site_only=True),
    Property("yarn.resourcemanager.work-preserving-recovery.enabled", SITE_FILE,
             "Whether recovered applications keep their containers.", types.BOOLEAN, "true", site_only=True),
)
# fmt: on

SCHEDULER_WIDE = {row.name: row for row in _ROWS}
