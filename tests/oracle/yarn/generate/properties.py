"""Values that usually load, for every key besides the capacities."""

from tests.oracle.yarn.generate.words import ACLS, GPU, GROUPS, RM, TAGS, USERS, V1, V2, labelled

BOOLEANS = ["true", "false", "True", "yes"]
ANY_QUEUE = {
    "maximum-application-lifetime": ["-1", "0", "3600", "86400", "0x1000", "-5"],
    "default-application-lifetime": ["-1", "0", "600", "3600"],
    "maximum-allocation-mb": ["2048", "4096", "8192", "-1"],
    "maximum-allocation-vcores": ["1", "2", "4", "-1"],
    "maximum-allocation": ["memory-mb=4096,vcores=2", "memory=2G, vcores=1", "memory-mb=4096", "memory=4096,vcores=1"],
    "acl_submit_applications": ACLS,
    "acl_administer_queue": ACLS,
    "disable_preemption": BOOLEANS,
    "intra-queue-preemption.disable_preemption": BOOLEANS,
    "priority": ["1", " 5 ", "-2"],
    "max-parallel-apps": ["1", "2", "50", "0"],
    "user-settings.u1.weight": ["0.5", "1", "0"],
    "user-settings.first.last.weight": ["0.25", "1f"],
    "maximum-am-resource-percent": ["0.2", "0.5", ".05", "1", "0.333"],
    "user-limit-factor": ["2", "0.5", "-1", "1.5", "10", "1e1"],
    "minimum-user-limit-percent": ["25", "50", "100", "10"],
    "maximum-applications": ["1", "2", "500", "-1", "0"],
    "default-application-priority": ["1", "3", "20"],
}
LEAF = {
    "ordering-policy": [
        "fair",
        "fair",
        " fifo ",
        "fifo-with-partitions",
        "fifo-for-pending-apps",
        RM + "scheduler.policy.FairOrderingPolicy",
    ],
    "ordering-policy.fair.enable-size-based-weight": ["true", "false", " true"],
    "acl_application_max_priority": [
        "[user=u1 group=g1 max_priority=5 default_priority=2]",
        "[user=* max_priority=3 default_priority=4][user=u2 max_priority=8 default_priority=1]",
        "[group=g1 max_priority=2]",
        "*",
    ],
}
PARENT = {
    "ordering-policy": ["utilization", "priority-utilization", " priority-utilization "],
    "allow-zero-capacity-sum": BOOLEANS,
}
PLAN = {
    "average-capacity": ["50"],
    "instantaneous-max-capacity": ["80.5"],
    "reservation-window": ["3600000"],
    "reservation-enforcement-window": ["60000"],
    "reservation-move-on-expiry": BOOLEANS,
    "show-reservations-as-queues": BOOLEANS,
    "reservation-policy": [RM + "reservation.NoOverCommitPolicy"],
    "reservation-agent": [RM + "reservation.planning.GreedyReservationAgent"],
    "reservation-planner": [RM + "reservation.planning.SimpleCapacityReplanner"],
}
TEMPLATE_ONLY = {
    V2 + "queue-auto-removal.enable": BOOLEANS,
    V2 + "max-queues": ["1", "5"],
    V2 + "maximum-queue-depth": ["1", "3"],
}
GLOBAL = {
    "maximum-applications": ["10000", "5", "100", "33333", "20000000"],
    "global-queue-max-application": ["3", "500", "50000", "0"],
    "maximum-am-resource-percent": ["0.3", "0.15"],
    "user-limit-factor": ["3", "-1"],
    "minimum-user-limit-percent": ["20", "33.3"],
    "max-parallel-apps": ["1", " 3 "],
    "user.max-parallel-apps": ["1", "2"],
    "user.u1.max-parallel-apps": ["1", "3"],
    V2 + "maximum-queue-depth": ["1", "3"],
    V2 + "queue-expiration-time": ["600"],
    "node-locality-delay": ["-1", "10"],
    "rack-locality-additional-delay": ["20"],
    "rack-locality-full-reset": BOOLEANS,
    "per-node-heartbeat.multiple-assignments-enabled": BOOLEANS,
    "per-node-heartbeat.maximum-container-assignments": ["10"],
    "per-node-heartbeat.maximum-offswitch-assignments": ["2"],
    "multi-node-placement-enabled": ["false"],
    "workflow-priority-mappings": ["w1:root.a:2, w2:b:3"],
    "workflow-priority-mappings-override.enable": BOOLEANS,
}
SITE = {
    "yarn.scheduler.minimum-allocation-mb": ["512", "2048", "1000"],
    "yarn.scheduler.minimum-allocation-vcores": ["2"],
    "yarn.scheduler.maximum-allocation-mb": ["16384", "65536"],
    "yarn.scheduler.maximum-allocation-vcores": ["8", "32"],
    "yarn.resource-types.memory-mb.maximum-allocation": ["20000"],
    "yarn.cluster.max-application-priority": ["4", "10"],
    "yarn.resourcemanager.scheduler.monitor.enable": ["true"],
    "yarn.resourcemanager.monitor.capacity.preemption.intra-queue-preemption.enabled": ["true"],
    "yarn.scheduler.configuration.store.class": ["file"],
    "yarn.resourcemanager.scheduler.class": [RM + "scheduler.capacity.CapacityScheduler"],
    "yarn.node-labels.enabled": ["false"],
    "yarn.admin.acl": ["u1", " g1", "*"],
    "yarn.resourcemanager.ha.enabled": ["false"],
    "yarn.resourcemanager.ha.rm-ids": ["rm1,rm2"],
    "yarn.resourcemanager.recovery.enabled": ["false"],
    "yarn.resourcemanager.work-preserving-recovery.enabled": ["true", "false"],
    TAGS + "force-lowercase": ["false"],
}


def _sprinkle(draft, into, prefix, table, density):
    for name, values in table.items():
        if draft.chance(density):
            into[prefix + name] = draft.pick(*values)


def for_queue(draft, path, kind):
    conf = draft.conf
    _sprinkle(draft, conf, f"{path}.", ANY_QUEUE | (LEAF if kind == "leaf" else PARENT), draft.density)
    if kind == "plan":
        _sprinkle(draft, conf, f"{path}.", PLAN, 0.3)
    if draft.chance(0.05):
        conf[f"{path}.state"] = draft.pick("STOPPED", "stopped", "RUNNING")
    if draft.chance(draft.density * (2 if draft.labels else 0.3)):
        conf[f"{path}.accessible-node-labels"] = draft.pick("gpu,ssd,big", "big, ssd ,gpu", "*", "gpu", " ", "gpu,*")
    if draft.chance(draft.density * (1 if draft.labels else 0.1)):
        conf[f"{path}.default-node-label-expression"] = draft.pick("gpu", " gpu ", " ", "ssd")
    for label in draft.labels:
        if f"{path}.{labelled(label, 'capacity')}" in conf and draft.chance(0.2):
            conf[f"{path}.{labelled(label, 'maximum-am-resource-percent')}"] = draft.pick("0.4", "0.01")
    if draft.gpus and draft.chance(0.1):
        conf[f"{path}.maximum-allocation"] = f"memory-mb=4096,vcores=2,{draft.pick('gpu', GPU)}=2"
    if kind == "v1" and draft.chance(0.1):
        conf[f"{path}.{V1}management-policy"] = (
            RM + "scheduler.capacity.queuemanagement.GuaranteedOrZeroCapacityOverTimePolicy"
        )
    if draft.chance(0.01):
        _sorting_policy(draft, f"{path}.")


def for_template(draft, template):
    table = ANY_QUEUE | TEMPLATE_ONLY | (LEAF if "leaf" in template else {})
    _sprinkle(draft, draft.conf, f"{template}.", table, 0.12)
    _sprinkle(draft, draft.conf, f"{template}.", {name: ACLS for name in ANY_QUEUE if name.startswith("acl")}, 0.2)
    odd = {
        "state": ["STOPPED", "RUNNING"],
        "accessible-node-labels": ["gpu", " "],
        "default-node-label-expression": ["gpu"],
    }
    _sprinkle(draft, draft.conf, f"{template}.", odd, 0.03)


def for_future_child(draft, path):
    """Keys on the path of a queue that a submission may create."""
    if draft.chance(0.3):
        child = f"{path}.{draft.pick(*USERS[:3], *GROUPS[:2])}."
        table = ANY_QUEUE | {"capacity": ["4w", "0", "20"], "maximum-capacity": ["60"]}
        if child[:-1] not in draft.kinds:
            _sprinkle(draft, draft.conf, child, table, 0.2)


def scheduler_wide(draft):
    conf, site = draft.conf, draft.site
    _sprinkle(draft, conf, "", GLOBAL, draft.density)
    _sprinkle(draft, site, "", SITE, draft.density * 1.5)
    _sprinkle(draft, conf, "", {key: values for key, values in SITE.items() if "class" not in key}, 0.01)
    _sprinkle(draft, site, "", {key: GLOBAL[key] for key in list(GLOBAL)[:4]}, 0.02)
    if draft.chance(0.3):
        site["yarn.resourcemanager.scheduler.monitor.enable"] = "true"
    # No policy, since a real one would work on the queues from a thread of its own.
    site["yarn.resourcemanager.scheduler.monitor.policies"] = ","
    if draft.chance(0.45):
        site["yarn.acl.enable"] = "true"
        if draft.chance(0.7):
            conf["root.acl_submit_applications"] = draft.pick(*ACLS)
            conf["root.acl_administer_queue"] = draft.pick(" ", " ", " g3")
    if draft.chance(0.08):
        site[TAGS + "enable"], site[TAGS + "username.whitelist"] = "true", draft.pick("u1,u2", "u1, u2", "etl")
    if draft.chance(0.02):
        _sorting_policy(draft, "")
    if draft.chance(0.15):
        key = draft.pick(*conf)
        conf["/my.variable"], conf[key] = (
            conf[key],
            draft.pick("${my.variable}", "${env.QUEUECONF_UNSET:-}${my.variable}"),
        )


def _sorting_policy(draft, prefix):
    draft.conf[prefix + "multi-node-sorting.policy"] = "usage"
    draft.conf["multi-node-sorting.policy.names"] = draft.pick("usage", "usage,default")
    draft.conf["multi-node-sorting.policy.usage.class"] = RM + "scheduler.placement.ResourceUsageMultiNodeLookupPolicy"
