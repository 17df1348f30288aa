"""Builds the JSON that a master serves or is sent."""

import json

from queueconf.core import edits
from queueconf.core.results.provenance import to_json_value
from queueconf.core.text.inputs import InputFile
from queueconf.schedulers.importing import import_spec
from queueconf.schedulers.mesos import keys
from queueconf.schedulers.mesos.scheduler import Mesos

MESOS = Mesos()
ODD = "a.b\"<i>&'{{x}}"


def files(*documents):
    return [InputFile(f"{number}.json", json.dumps(each).encode()) for number, each in enumerate(documents)]


def imported(*documents):
    return import_spec(files(*documents))


def weights(by_role):
    return [{"role": role, "weight": weight} for role, weight in by_role.items()]


def config(role, **parts):
    return {"role": role} | {part: {x: {"value": n} for x, n in amounts.items()} for part, amounts in parts.items()}


def quota(*configs, force=False):
    return {"type": "UPDATE_QUOTA", "update_quota": {"force": force, "quota_configs": list(configs)}}


def resources(to=None, reserved=(), **amounts):
    """`reserved` is the stack of reservations. Ports are a range of that size."""
    found = []
    for name, amount in amounts.items():
        if name == "ports":
            each = {"name": name, "type": "RANGES", "ranges": {"range": [{"begin": 100, "end": 99 + amount}]}}
        else:
            each = {"name": name, "type": "SCALAR", "scalar": {"value": amount}}
        each |= {"allocation_info": {"role": to}} if to else {}
        each |= {"reservations": [{"type": "DYNAMIC", "role": x} for x in reserved]} if reserved else {"role": "*"}
        found.append(each)
    return found


def agent(reserved=(), used=(), offered=(), hostname="agent1", **total):
    by_role = {}
    for each in reserved:
        by_role.setdefault(each["reservations"][-1]["role"], []).append(each)
    return {
        "hostname": hostname,
        "resources": total or {"cpus": 100, "mem": 100_000},
        "reserved_resources_full": by_role,
        "used_resources_full": list(used),
        "offered_resources_full": list(offered),
    }


def slaves(*agents):
    return {"slaves": list(agents), "recovered_slaves": []}


def put(role, name, value):
    at = keys.role_address(role, name) if role else keys.setting_address(name)
    return edits.UnsetValue(at=at) if value is None else edits.SetValue(at=at, value=value)


def edited(spec, *changes):
    return edits.prepare_all(MESOS.prepare, spec, changes)[0]


def value(spec, role, name):
    return to_json_value(MESOS.resolve(spec).find(role).value(name).value)


def exported(spec):
    """The quota configs and the weights."""
    calls = {name: json.loads(data) for name, data in MESOS.write(spec).items()}
    infos = calls["update-weights.json"]["update_weights"]["weight_infos"]
    return calls["update-quota.json"]["update_quota"]["quota_configs"], {x["role"]: x["weight"] for x in infos}


def codes(spec):
    return [(each.code, each.queue) for each in MESOS.resolve(spec).findings()]
