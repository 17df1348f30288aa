from queueconf.core.text.inputs import InputFile
from queueconf.schedulers.gridengine.resolve.declared import KINDS
from queueconf.schedulers.gridengine.scheduler import GridEngine
from queueconf.schedulers.importing import import_spec
from tests.oracle.gridengine.texts import SUGGESTED

ENGINE = GridEngine()
GROUPS = {"@fast": "n1 n2", "@big": "n2 n3", "@site": "@fast @big n4"}
# Four queues that differ in little, as they do where each was once copied from the last.
_COMMON = {"hostlist": "@site", "shell": "/bin/bash", "pe_list": "smp", "h_vmem": "8G,[@big=64G]", "slots": "50"}
NEAR_IDENTICAL = {
    "task.q": _COMMON | {"seq_no": "1"},
    "web.q": _COMMON | {"seq_no": "2", "slots": "256"},
    "daemon.q": _COMMON | {"seq_no": "3", "rerun": "TRUE"},
    "dedicated.q": _COMMON | {"seq_no": "5", "slots": "50,[n4=10]", "terminate_method": "/opt/stop $job_pid"},
}


def queue(name="q", **values):
    """None leaves a line out."""
    lines = {"qname": name} | SUGGESTED | {"hostlist": "@site"} | values
    return "".join(f"{attribute:21} {text}\n" for attribute, text in lines.items() if text is not None)


def groups(members=GROUPS):
    return "".join(f"group_name {name}\nhostlist {hosts}\n" for name, hosts in members.items())


def pasted(*texts):
    return [InputFile("pasted", "".join(texts).encode())]


def spec_of(*texts, **settings):
    return import_spec(pasted(groups(), *texts)).model_copy(update={"settings": settings})


def tree_of(*texts, **settings):
    return ENGINE.resolve(spec_of(*texts, **settings))


def findings_in(tree):
    """Without the one for each kind of object that is not declared, which these samples all have."""
    return [each for each in tree.findings() if each.key not in KINDS or each.queue or not each.condition]


def exported(spec):
    return [InputFile(name, data) for name, data in ENGINE.write(spec).items()]


def near_identical():
    return spec_of(*(queue(name, **values) for name, values in NEAR_IDENTICAL.items()))
