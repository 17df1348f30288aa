"""Valid YARN configurations of any size: plain ones in two shapes, and one like a large company's."""

import json
from collections import defaultdict
from math import isqrt

from queueconf.core.spec.model import Spec
from tests.oracle.yarn.case import Case
from tests.web.samples import setting

NODES = {"": {"memory-mb": 1 << 30, "vcores": 1 << 18}}
# How many children a parent has, for a number of queues.
SHAPES = {"wide": isqrt, "deep": lambda _: 2}


def paths(size, fan_out):
    """Level by level, so the last one is a leaf at the bottom."""
    found = ["root"]
    for number in range(1, size):
        found.append(f"{found[(number - 1) // fan_out]}.q{number}")
    return found


def keys(size, fan_out):
    children = defaultdict(list)
    for path in paths(size, fan_out)[1:]:
        parent, _, name = path.rpartition(".")
        children[parent].append(name)
    conf = {"maximum-applications": 1000 * size, "root.acl_submit_applications": " ", "root.acl_administer_queue": " "}
    for parent, names in children.items():
        conf[f"{parent}.queues"] = ",".join(names)
        for name in names:
            own = {"capacity": round(100 / len(names), 6), "maximum-capacity": 100}
            own["acl_submit_applications"] = f" team-{name}"
            if f"{parent}.{name}" not in children:
                own |= {"user-limit-factor": 2, "ordering-policy": "fair"}
            conf |= {f"{parent}.{name}.{key}": value for key, value in own.items()}
    return conf


def case(shape, size, **more):
    return Case(keys(size, SHAPES[shape](size)) | more, nodes=NODES)


def last_leaf(shape, size):
    return paths(size, SHAPES[shape](size))[-1]


PRESETS = {
    "etl": {"user-limit-factor": "3"},
    "adhoc": {"ordering-policy": "fair", "user-limit-factor": "2"},
    "small": {"maximum-capacity": "40", "user-limit-factor": "4"},
}
LARGE = 6_011
# The server leaves a tree of this size to its worker.
JUST_LARGE = 311
DIVISIONS, RULES, SCENARIOS = 10, 300, 20
# Only these divisions may use the label.
LABELLED = ("root.div0", "root.div1")


def company(size):
    """A tree of divisions, groups and teams, with labels, ACLs, presets, templates, placement rules and scenarios."""
    groups = [
        f"root.div{number % DIVISIONS}.group{number}" for number in range(DIVISIONS * round((size / DIVISIONS) ** 0.5))
    ]
    teams = [f"{groups[number % len(groups)]}.team{number}" for number in range(size - 1 - DIVISIONS - len(groups))]
    queues = {"root": {"set": {"acl_submit_applications": " ", "acl_administer_queue": " operators"}}}
    for number in range(DIVISIONS):
        queues[f"root.div{number}"] = _queue(f"root.div{number}", "50", {"capacity": "10", "maximum-capacity": "70"})
    for number, path in enumerate(groups):
        own = {"capacity": f"{number // DIVISIONS % 4 + 1}w", "acl_submit_applications": f" group{number}"}
        queues[path] = _queue(path, "1w", own | (_TEMPLATES if number // DIVISIONS % 4 == 0 else {}))
    for number, path in enumerate(teams):
        turn = number // len(groups) % 3
        own = {"capacity": f"{turn + 1}w", "acl_submit_applications": f"team{number} team{number}"}
        queues[path] = _queue(path, "1w", own | {"maximum-applications": "150"}) | {"presets": [[*PRESETS][turn]]}
    placed = {path.rpartition(".")[2]: path for path in (teams[step * len(teams) // RULES] for step in range(RULES))}
    rules = [
        {"type": "group" if number % 2 else "user", "matches": name, "customPlacement": path} | _RULE
        for number, (name, path) in enumerate(placed.items())
    ]
    by_user = rules[::2]
    return Spec.from_input(
        {
            "format": 1,
            "scheduler": "yarn",
            "version": "3.4",
            "nodes": [
                {"count": 1800, "resources": "memory-mb=262144,vcores=64"},
                {"count": 160, "label": "gpu", "resources": "memory-mb=524288,vcores=128"},
            ],
            "site": {"set": {"yarn.acl.enable": "true", "yarn.node-labels.enabled": "true"}},
            "presets": PRESETS,
            "settings": {
                "maximum-applications": "100000",
                "mapping-rule-format": "json",
                "mapping-rule-json": json.dumps({"rules": rules}),
            },
            "queues": {path: queues[path] for path in sorted(queues, key=lambda path: path.split("."))},
            "scenarios": [
                {
                    "name": rule["matches"],
                    "submit": {"user": rule["matches"], "groups": ["everybody"]},
                    "expect": {"placed": rule["customPlacement"]},
                }
                for rule in by_user[:: max(1, len(by_user) // SCENARIOS)][:SCENARIOS]
            ],
        }
    )


_RULE = {"policy": "custom", "fallbackResult": "skip"}
_TEMPLATES = {
    "auto-queue-creation-v2.enabled": "true",
    "auto-queue-creation-v2.template.maximum-capacity": "40",
    "auto-queue-creation-v2.leaf-template.capacity": "3w",
}


def _queue(path, labelled_share, own):
    if path.startswith(LABELLED):
        own |= {"accessible-node-labels": "gpu", "accessible-node-labels.gpu.capacity": labelled_share}
    elif path.count(".") == 1:
        own |= {"accessible-node-labels": " "}
    return {"set": own}


def leaf(spec, number=0):
    """Consecutive numbers give leaves under different parents."""
    leaves = [path for path in spec.queues if ".team" in path]
    return leaves[(len(leaves) // 3 + 37 * number) % len(leaves)]


def leaf_edit(spec, number=0):
    """A leaf's capacity, which moves its siblings' shares too."""
    return setting(f"{5 + number}w", leaf(spec, number), "capacity")


TOP_LEVEL_EDIT = setting("13", "root.div4", "capacity") + setting("7", "root.div5", "capacity")
