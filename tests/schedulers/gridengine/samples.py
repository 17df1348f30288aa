from queueconf.core.text.inputs import InputFile
from queueconf.schedulers.gridengine.resolve.declared import OBJECT_KINDS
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
    return [each for each in tree.findings() if each.key not in OBJECT_KINDS or each.queue or not each.condition]


def exported(spec):
    return [InputFile(name, data) for name, data in ENGINE.write(spec).items()]


def near_identical():
    return spec_of(*(queue(name, **values) for name, values in NEAR_IDENTICAL.items()))


# Queues that qmaster accepts: the code of each one's warning, its file, and some words of the message.
WARNING_CASES = [
    ("ambiguous", queue(slots="1,[@fast=4],[@big=6]"), "on n2, since @fast and @big"),
    ("ambiguous", queue(complex_values="NONE,[@fast=mf=1G],[@big=mf=2G]"), "qstat does not show it"),
    ("no-hosts", queue(hostlist="NONE"), "no hosts"),
    ("idle-override", queue(slots="1,[n5=2]"), "“n5” is not in the queue"),
    ("idle-override", queue(hostlist="n1", slots="1,[@big=2]"), "no host of @big"),
    ("awkward-name", queue("a*"), "“*”"),
    ("soft-above-hard", queue(s_rt="2:0:0", h_rt="INFINITY,[@big=3600]"), "above h_rt[@big], 3600, on n2, n3"),
    ("soft-above-hard", queue(s_vmem="4G", h_vmem="4g"), "4G, is above"),
    ("allowed-and-barred", queue(user_lists="staff guests", xuser_lists="guests"), "guests in both"),
    ("mutual-suspension", queue("low", subordinate_list="q") + queue(subordinate_list="low"), "low, q are"),
    ("negative-amount", queue(h_rt="-5"), "is -5"),
    ("bad-threshold", queue(load_thresholds="np_load_av=2"), "Did you mean np_load_avg?"),
    ("bad-threshold", queue(suspend_thresholds="mf=abc"), "no MEMORY value"),
    ("unknown-signal", queue(terminate_method="SIGFOO"), "no signal"),
    ("unknown-signal", queue(terminate_method="TERM"), "Did you mean SIGTERM?"),
    ("relative-path", queue(prolog="bin/prolog"), "starts with /"),
    ("relative-path", queue(tmpdir="tmp"), "starts with /"),
    ("unexpanded", queue(epilog="/opt/epilog $jobid"), "Did you mean $job_id?"),
    ("unexpanded", queue(tmpdir="/data/${site}"), "${site}"),
    ("unexpanded", queue(tmpdir="/tmp # local"), "no comment"),
    ("ignored-text", queue(pe_list="NONE smp"), "ignores the rest"),
    ("ignored-text", queue(complex_values="slots=4"), "sets slots"),
    ("ignored-text", queue(slots="4,[n1=]"), "takes as 0"),
    ("ignored-text", queue(priority="1.5"), "leading 1 counts"),
]
