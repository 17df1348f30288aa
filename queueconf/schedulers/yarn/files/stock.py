"""Builds the spec of Hadoop's stock capacity-scheduler.xml: one queue, open to all, with the whole cluster."""

from queueconf.core.spec.model import QueueSpec, Spec

_SETTINGS = {
    "maximum-applications": "10000",
    "maximum-am-resource-percent": "0.1",
    "resource-calculator": "org.apache.hadoop.yarn.util.resource.DefaultResourceCalculator",
    "node-locality-delay": "40",
    "rack-locality-additional-delay": "-1",
    "queue-mappings-override.enable": "false",
    "per-node-heartbeat.maximum-offswitch-assignments": "1",
    "application.fail-fast": "false",
    "workflow-priority-mappings-override.enable": "false",
}
_DEFAULT_QUEUE = {
    "capacity": "100",
    "user-limit-factor": "1",
    "maximum-capacity": "100",
    "state": "RUNNING",
    "acl_submit_applications": "*",
    "acl_administer_queue": "*",
    "acl_application_max_priority": "*",
    "maximum-application-lifetime": "-1",
    "default-application-lifetime": "-1",
}


def stock_spec(version: str) -> Spec:
    queues = {"root": QueueSpec(), "root.default": QueueSpec(set=_DEFAULT_QUEUE)}
    return Spec(format=1, scheduler="yarn", version=version, settings=_SETTINGS, queues=queues)
