"""Builds the example cluster, which belongs to an invented research institute."""

from queueconf.core.spec.model import Layer, QueueSpec, Spec
from queueconf.schedulers.gridengine.files.read import empty

_LAYERS = (
    Layer(name="site", values={"cores": {"standard": "32", "bigmem": "64"}}),
    Layer(name="policy", values={"long_slots": "{{ cores.standard / 4 }}"}),
)
_PRESETS = {
    "site": {
        "shell": "/bin/bash",
        "shell_start_mode": "unix_behavior",
        "tmpdir": "/scratch",
        "prolog": "root@/opt/site/prolog $job_id",
        "xuser_lists": "suspended",
    },
    "batch": {"qtype": "BATCH", "pe_list": "smp mpi", "h_vmem": "8G", "h_vmem[@bigmem]": "64G"},
}
_QUEUES = {
    "short.q": {
        "hostlist": "@compute",
        "seq_no": "10",
        "slots": "{{ cores.standard }}",
        "slots[@bigmem]": "{{ cores.bigmem }}",
        "s_rt": "03:55:00",
        "h_rt": "04:00:00",
        "subordinate_list": "scavenge.q=16",
    },
    "long.q": {
        "hostlist": "@standard",
        "seq_no": "20",
        "slots": "{{ long_slots }}",
        "slots[node04]": "4",
        "h_rt": "168:00:00",
        "user_lists": "staff",
    },
    "gpu.q": {
        "hostlist": "@gpu",
        "seq_no": "30",
        "slots": "8",
        "h_rt": "48:00:00",
        "complex_values": "gpu=4",
        "complex_values[gpu02]": "gpu=8",
        "projects": "imaging",
    },
    "scavenge.q": {
        "hostlist": "@allhosts",
        "seq_no": "90",
        "priority": "19",
        "rerun": "TRUE",
        "slots": "16",
        # mem02 is in both groups, which shows what ambiguity does.
        "slots[@bigmem]": "32",
        "slots[@old]": "4",
    },
}
_GROUPS = {
    "@allhosts": "@compute @gpu",
    "@compute": "@standard @bigmem",
    "@standard": "node01 node02 node03 node04",
    "@bigmem": "mem01 mem02",
    "@gpu": "gpu01 gpu02",
    "@old": "node04 mem02",
}
_SETTINGS = {
    "hosts": "node01 node02 node03 node04 mem01 mem02 gpu01 gpu02",
    "parallel_environments": "smp mpi",
    "user_sets": "staff students suspended",
    "projects": "imaging",
    "complexes": "gpu:INT",
}


def example() -> Spec:
    queues = {name: QueueSpec(presets=tuple(_PRESETS), set=values) for name, values in _QUEUES.items()}
    queues |= {name: QueueSpec(set={"hostlist": hosts}) for name, hosts in _GROUPS.items()}
    content = {"layers": _LAYERS, "presets": _PRESETS, "settings": _SETTINGS, "queues": queues}
    return empty().model_copy(update=content)
