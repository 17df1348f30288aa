"""One or two odd or wrong keys, as people write them. Whether YARN still loads the file is for YARN to say."""

import json

from tests.oracle.yarn.generate.words import GPU, RM, V1, V2, labelled

NUMBERS = [
    "abc",
    "10.0",
    "50%",
    "-1",
    "0",
    "1,5",
    " 7 ",
    "0x10",
    "5e1",
    "50f",
    "101",
    "-3",
    "99999999999",
    " ",
    "${nowhere}",
    "1000",
]
CAPACITIES = [
    *NUMBERS,
    "50",
    "100",
    "2w",
    "-1w",
    "20000w",
    "3w ",
    "w",
    "\n  50\n",
    "[memory=4096,vcores=4]",
    "[memory=1.5Gi,vcores=1]",
    "[memory=10GB,vcores=2]",
    "[memory=0,vcores=3]",
    "[memory=50%,vcores=2w]",
    "[memory=2w,vcores=2w]",
    "[vcores=2]",
    "[memory=999999999,vcores=1]",
    "[memory = 10]",
    "[memory=1024,disk=3]",
    "[memory-mb=2048,vcores=2]",
    "[]",
]
ON_QUEUE = {
    "capacity": CAPACITIES,
    "maximum-capacity": CAPACITIES,
    labelled("gpu", "capacity"): CAPACITIES,
    labelled("gpu", "maximum-capacity"): CAPACITIES,
    labelled("ssd", "maximum-am-resource-percent"): ["0.5", "x"],
    "accessible-node-labels.gpu": ["50"],
    "accessible-node-labels": ["ssd", " ", "*"],
    "default-node-label-expression": ["big", "gpu && ssd"],
    "state": ["RUNNING", "STOPPED", "DRAINING", "RUNNING ", "paused"],
    "ordering-policy": ["fair", "utilization", "Fair", "priority-utilization"],
    "maximum-allocation": ["memory-mb=99999,vcores=1", "memory-mb=4GB", "disk=1", "4096", " ", "vcores=2,", f"{GPU}=1"],
    "maximum-allocation-mb": [*NUMBERS, "99999"],
    "maximum-allocation-vcores": NUMBERS,
    "default-application-lifetime": [*NUMBERS, "999999"],
    "maximum-application-lifetime": NUMBERS,
    "user-settings.u2.weight": NUMBERS,
    "user-limit-factor": NUMBERS,
    "minimum-user-limit-percent": NUMBERS,
    "maximum-am-resource-percent": NUMBERS,
    "maximum-applications": NUMBERS,
    "max-parallel-apps": NUMBERS,
    "priority": NUMBERS,
    "default-application-priority": NUMBERS,
    "acl_application_max_priority": [
        "[user=u1]",
        "[max_priority=1]",
        "[user=u1 max_priority=x]",
        "[who=u1 max_priority=1]",
    ],
    "multi-node-sorting.policy": ["nowhere", " "],
    "reservable": ["true"],
    "allow-zero-capacity-sum": ["true"],
    V1 + "enabled": ["true", "false"],
    V1 + "max-queues": ["x"],
    V1 + "management-policy": [RM + "Nothing"],
    V2 + "enabled": ["true", "false"],
    V2 + "max-queues": ["x", "0"],
    V2 + "maximum-queue-depth": ["x", "0"],
}
RULES = [
    {"type": "group", "matches": "*", "policy": "user"},
    {"type": "user", "policy": "user"},
    {"type": "User", "matches": "*", "policy": "user"},
    {"type": "user", "matches": "*", "policy": "custom"},
    {"type": "user", "matches": "*", "policy": "setDefaultQueue"},
    {"type": "user", "matches": 7, "policy": "user", "extra": [1], "create": "maybe"},
    {"type": "user", "matches": 7, "policy": "user", "extra": [1], "parentQueue": None},
    {"type": "user", "matches": "*", "policy": "user", "parentQueue": ""},
    {"type": "user", "matches": "*", "policy": "custom", "customPlacement": "root"},
]
GLOBAL = {
    "maximum-applications": NUMBERS,
    "global-queue-max-application": NUMBERS,
    "maximum-am-resource-percent": NUMBERS,
    "user-limit-factor": NUMBERS,
    "max-parallel-apps": NUMBERS,
    "user.u1.max-parallel-apps": [" 2"],
    "user.max-parallel-apps": ["x"],
    "node-locality-delay": NUMBERS,
    "per-node-heartbeat.maximum-container-assignments": NUMBERS,
    "resource-calculator": ["Dominant", "org.apache.hadoop.yarn.util.resource.DefaultResourceCalculator"],
    "workflow-priority-mappings": ["w1:root.a", "w1:root.a:high"],
    "mapping-rule-format": ["JSON", "json", "legacy"],
    "queue-mappings": [
        "u:u1",
        "x:u1:a",
        "u:u1:nowhere",
        "u:u1:root",
        "u:u1:root..a",
        "u::u1:a",
        "u:%user:nowhere.%user",
        "u:u1:a",
    ],
    "yarn.scheduler.queue-placement-rules.app-name": ["report", "report:nowhere"],
    "multi-node-sorting.policy.names": ["nowhere", "default"],
    "accessible-node-labels.gpu.capacity": ["50"],
    "root.nowhere.accessible-node-labels.big.capacity": ["50"],
    "root.queues": [" ", ",", "a, ,b"],
}
SITE = {
    "yarn.scheduler.minimum-allocation-mb": ["0", "99999", "x"],
    "yarn.scheduler.maximum-allocation-vcores": ["0", "1"],
    "yarn.scheduler.queue-placement-rules": ["user-group,user-group", "user-group, app-name"],
    "yarn.scheduler.configuration.store.class": ["disk"],
    "yarn.cluster.max-application-priority": ["x"],
    "yarn.resource-types": ["vcores", "9lives"],
}


def inject(draft):
    for _ in range(draft.pick(1, 1, 2)):
        draft.pick(
            on_queue, on_queue, on_queue, _capacity, _on_template, _global, _site, _json, _missing, _list, _pair
        )(draft)


def _set(draft, into, prefix, table):
    name = draft.pick(*table)
    into[prefix + name] = draft.pick(*table[name])


def on_queue(draft):
    _set(draft, draft.conf, f"{draft.pick(*draft.paths())}.", ON_QUEUE)


def _capacity(draft):
    _set(draft, draft.conf, f"{draft.pick(*draft.paths())}.", {name: ON_QUEUE[name] for name in list(ON_QUEUE)[:4]})


def _on_template(draft):
    for path in draft.paths("v1", "v2")[:2]:
        template = "leaf-queue-template" if draft.kinds[path] == "v1" else V2 + draft.pick("template", "leaf-template")
        table = {name: ON_QUEUE[name] for name in list(ON_QUEUE)[: draft.pick(4, 25)]}
        _set(draft, draft.conf, f"{path}.{template}.", table)


def _global(draft):
    _set(draft, draft.conf, "", GLOBAL)


def _site(draft):
    if not draft.gpus:
        _set(draft, draft.site, "", SITE)


def _json(draft):
    draft.conf["mapping-rule-format"] = "json"
    texts = ["{", "[]", "{}", '{"rules": null}', '{"rules": []} trailing', "{'rules': []}", " "]
    draft.conf["mapping-rule-json"] = draft.pick(draft.pick(*texts), json.dumps({"rules": [draft.pick(*RULES)]}))


def _missing(draft):
    if draft.conf:
        del draft.conf[draft.pick(*draft.conf)]


def _list(draft):
    for key in [key for key in draft.conf if key.endswith(".queues")][-1:]:
        names = draft.conf[key]
        draft.conf[key] = draft.pick(f"{names},", f"{names},,extra", f"{names},{names.split(',')[0]}", f"{names},x.y")


def _pair(draft):
    """Mistakes that take two keys, and so would hardly ever come about by chance."""
    path = draft.pick(*draft.paths())
    parent, amounts = path.rpartition(".")[0] or path, "[memory=4096,vcores=4]"
    draft.conf |= draft.pick(
        {f"{parent}.maximum-application-lifetime": "60", f"{path}.default-application-lifetime": "61"},
        {f"{parent}.maximum-capacity": "[memory=1024,vcores=1]", f"{path}.maximum-capacity": amounts},
        {f"{parent}.state": "STOPPED", f"{path}.state": "RUNNING"},
        {f"{path}.maximum-allocation": "disk=1"},
        {f"{each}.{labelled('ssd', 'capacity')}": amounts for each in draft.paths("leaf")[-1:] if each.count(".") > 1},
    )
    if draft.chance(0.3):
        nested = [each for each in draft.paths("leaf") if each.count(".") > 1]
        absolute = [each for each in nested if draft.conf.get(f"{each}.capacity", "").startswith("[")]
        draft.conf |= (
            {f"{absolute[0]}.{labelled('big', 'capacity')}": amounts} if absolute else {f"{parent}.reservable": "true"}
        )
