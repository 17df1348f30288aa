"""Spreads a case over a whole configuration folder: resource-types.xml and core-site.xml beside the other two."""

import random
import re
from dataclasses import replace

from tests.oracle.yarn.generate.words import DOMINANT, GPU

TYPES, CORE = "resource-types.xml", "core-site.xml"
LISTED = "yarn.resource-types"
CUSTOM = "bandwidth"
# Rare keys. With other values of most, queueconf says that it cannot tell what becomes of a job.
RARE = {
    "yarn.authorization-provider": "org.apache.hadoop.yarn.security.ConfiguredYarnAuthorizer",
    "yarn.resourcemanager.submission-preprocessor.enabled": "false",
    "yarn.resourcemanager.node-labels.am.default-node-label-expression": " ",
    "yarn.resourcemanager.node-labels.am.allow-non-exclusive-allocation": "false",
    "yarn.node-labels.exclusive-enforced-partitions": ",",
}


def spread(case, seed):
    """The start and the refresh get the same draws, so a key stays in its file."""
    name = CUSTOM if random.Random(seed).random() < 0.5 else GPU
    start = _folder(random.Random(f"{seed}/files"), name, case.conf, case.site, case.beside)
    steps = [_folder(random.Random(f"{seed}/files"), name, **step) if "conf" in step else step for step in case.steps]
    nodes = {
        label: {name if resource == GPU else resource: amount for resource, amount in total.items()}
        for label, total in case.nodes.items()
    }
    return replace(case, **start, nodes=nodes, steps=steps)


def _folder(rng, name, conf, site, beside):
    draws = [random.Random(rng.random()) for _ in range(3)]
    conf, site, types, core = dict(conf), dict(site), {}, {}
    _resource_types(draws[0], name, conf, site)
    if rng.random() < 0.05:
        site |= RARE
    _move_site_keys(draws[1], site, types, core)
    _move_variable(draws[2], conf, site, types, core)
    others = {file: keys for file, keys in ((TYPES, types), (CORE, core)) if keys}
    return {"conf": conf, "site": site, "beside": beside | others}


def _resource_types(rng, name, conf, site):
    if LISTED not in site and rng.random() < 0.05:
        site[LISTED] = GPU
        if rng.random() < 0.8:
            conf["resource-calculator"] = DOMINANT
    if site.get(LISTED) != GPU:
        return
    site[LISTED] = rng.choice([name] * 6 + [f" {name} ,", f"{name},yarn.io/fpga", f"{name},licences", f"{name},{name}"])
    options = {
        "units": (0.6 if name == CUSTOM else 0.03, ["G", "Gi", "Mi", "M", "k", "m", "Ki", "GB"]),
        "minimum-allocation": (0.15, ["0", "1", "2"]),
        "maximum-allocation": (0.25, ["1", "2", "8", "4G"]),
        "type": (0.05, ["COUNTABLE", "COUNTABLE", "countable"]),
    }
    for option, (chance, values) in options.items():
        if rng.random() < chance:
            site[f"{LISTED}.{name}.{option}"] = rng.choice(values)
    unit = rng.choice(["", "", "", "Mi", "Gi", "G"]) if name == CUSTOM else ""
    for key, text in conf.items():
        conf[key] = text.replace(GPU, name)
        if text.startswith("["):
            conf[key] = re.sub(rf"({name}=\d+)(?=[],])", rf"\g<1>{unit}", conf[key])


def _move_site_keys(rng, site, types, core):
    has_types_file, misplaced = rng.random() < 0.75, rng.choice([None] * 18 + [types, core])
    movable = ("yarn.acl", "yarn.cluster")
    # With container sizes in core-site.xml queueconf cannot tell, which leaves little to compare.
    if misplaced is types or rng.random() < 0.05:
        movable += ("yarn.scheduler.m",)
    for key in list(site):
        if key.startswith(LISTED) and has_types_file:
            types[key] = site.pop(key)
        elif misplaced is not None and key.startswith(movable):
            misplaced[key] = site.pop(key)


def _move_variable(rng, conf, site, types, core):
    home, is_indirect = rng.choice([conf, site, types, core, core]), rng.random() < 0.3
    if "/my.variable" in conf:
        text = conf.pop("/my.variable")
        if is_indirect:
            conf["/my.variable"], home["/my.other"] = "${my.other}", text
        else:
            home["/my.variable"] = text
