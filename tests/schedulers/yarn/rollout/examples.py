"""Changes with the steps that they need. tests/oracle/yarn/test_rollouts.py follows each on Hadoop itself."""

from dataclasses import dataclass, field

from queueconf.core.spec.model import LiveQueue
from queueconf.schedulers.registry import scheduler_for
from tests.oracle.yarn.case import NODES, Case
from tests.oracle.yarn.generate.words import DOMINANT, V1, V2


@dataclass
class Example:
    old: dict
    new: dict
    # The kinds of the steps.
    there: str
    back: str
    # Leaves that the old file lacks, and that a job has created.
    dynamic: tuple = ()
    new_site: dict = field(default_factory=dict)
    nodes: dict = field(default_factory=lambda: NODES)
    version: str = "3.4"

    def cases(self):
        """With a job in every leaf."""
        old = Case(self.old, nodes=self.nodes, version=self.version)
        new = Case(self.new, self.new_site, self.nodes, version=self.version)
        for case, more in (old, self.dynamic), (new, ()):
            spec = case.spec()
            leaves = [queue.path for queue in scheduler_for(spec).resolve(spec).walk() if queue.is_leaf]
            case.steps = [{"user": "u1", "queue": path} for path in [*leaves, *more]]
        return old, new

    def plans(self):
        old, new = (case.spec() for case in self.cases())
        live = tuple(LiveQueue(path=path, dynamic=True, leaf=True, applications=1) for path in self.dynamic)
        old, new = (spec.model_copy(update={"live": live or None}) for spec in (old, new))
        return scheduler_for(new).plan(old, new), scheduler_for(old).plan(new, old)


def children(parent, **capacities):
    return {f"{parent}.queues": ",".join(capacities)} | {f"{parent}.{x}.capacity": y for x, y in capacities.items()}


TWO = children("root", a=50, b=50)
NESTED = TWO | children("root.a", x=100)
MANAGED = TWO | {f"root.a.{V1}enabled": "true", "root.a.leaf-queue-template.capacity": 10}
FLEXIBLE = TWO | {f"root.a.{V2}enabled": "true"}
PLAN = {"legacy-queue-mode.enabled": "false", "root.a.reservable": "true"}
AMOUNTS = children("root", a="[memory=4096,vcores=2]") | {"resource-calculator": DOMINANT}
LOOKALIKES = children("root", a=50, a_b=50) | {"root.a_b.user-limit-factor": 3}
GPU_NODES = NODES | {"gpu": {"memory-mb": 20480, "vcores": 20}}
ON_GPU = "accessible-node-labels.gpu.capacity"
DRAINED = "stop drain apply"
ANEW = "stop drain apply apply"

EXAMPLES = {
    "other shares": Example(TWO, children("root", a=30, b=70), "apply", "apply"),
    "a removal": Example(TWO, children("root", a=100), DRAINED, "apply"),
    "a removal on 3.3": Example(TWO, children("root", a=100), DRAINED, "apply", version="3.3"),
    "a rename": Example(TWO, children("root", a=50, c=50), DRAINED, DRAINED),
    "a leaf becomes a parent": Example(TWO, NESTED, DRAINED, DRAINED),
    "a parent becomes a v1 parent": Example(NESTED, MANAGED, ANEW, ANEW),
    "a busy v1 parent becomes a leaf": Example(MANAGED, TWO, ANEW, DRAINED, dynamic=("root.a.u1",)),
    "a busy v2 parent becomes a leaf": Example(FLEXIBLE, TWO, ANEW, DRAINED, dynamic=("root.a.u1",)),
    "percentages beside a dynamic queue": Example(
        FLEXIBLE | children("root.a", x="1w"),
        FLEXIBLE | children("root.a", x=100),
        "stop drain apply apply",
        "apply",
        dynamic=("root.a.u1",),
    ),
    "percentages and a new queue beside a dynamic one": Example(
        FLEXIBLE | children("root.a", x="1w"),
        FLEXIBLE | children("root.a", x=100, y=0),
        "stop drain apply apply",
        DRAINED,
        dynamic=("root.a.u1",),
    ),
    "a busy v2 parent becomes a plain one": Example(
        FLEXIBLE | children("root.a", x="1w"), NESTED, "stop drain apply apply", "apply", dynamic=("root.a.u1",)
    ),
    "root.a.b goes and root.a_b stays": Example(
        LOOKALIKES | children("root.a", b=50, c=50), LOOKALIKES | children("root.a", c=100), DRAINED, "apply"
    ),
    "STOPPED is deleted": Example(TWO | {"root.a.state": "STOPPED"}, TWO, "start apply", "apply"),
    "a larger allocation": Example(TWO | {"root.a.maximum-allocation-mb": 2048}, TWO, "apply", ANEW),
    "a smaller allocation where a rule points": Example(
        TWO | {"queue-mappings": "u:u2:a"},
        TWO | {"queue-mappings": "u:u2:a", "root.a.maximum-allocation-mb": 2048},
        ANEW,
        "apply",
    ),
    "a smaller allocation in the site": Example(
        TWO, TWO, ANEW, "apply", new_site={"yarn.scheduler.maximum-allocation-mb": 4096}
    ),
    "weights become percentages": Example(children("root", a="9w", b="1w"), TWO, "apply apply", "apply"),
    "percentages become amounts": Example(
        TWO, children("root", a="[memory=4096,vcores=2]", b="[memory=8192,vcores=4]"), "apply", "apply"
    ),
    "a weight becomes 0": Example(
        children("root", a="1w", b="1w"), children("root", a="0w", b="1w"), "apply apply", "apply"
    ),
    "a plan queue that had nothing gets a share": Example(
        PLAN | children("root", a=0, b=100), PLAN | TWO, ANEW, "apply"
    ),
    "allow-zero-capacity-sum is set": Example(NESTED, NESTED | {"root.a.allow-zero-capacity-sum": "true"}, ANEW, ANEW),
    "a v1 parent with listed children": Example(MANAGED | NESTED, NESTED, "drain apply apply", ANEW),
    "a label's only queue goes": Example(
        TWO | {f"root.{ON_GPU}": 100, f"root.b.{ON_GPU}": 100},
        children("root", a=100) | {f"root.{ON_GPU}": 100, f"root.a.{ON_GPU}": 100},
        DRAINED,
        "apply",
        nodes=GPU_NODES,
    ),
    "another calculator": Example(TWO, TWO | {"resource-calculator": DOMINANT}, "restart", "restart"),
    "another calculator and a removal": Example(
        TWO, children("root", a=100) | {"resource-calculator": DOMINANT}, "stop drain restart", "restart"
    ),
    "legacy mode is switched off": Example(TWO, TWO | {"legacy-queue-mode.enabled": "false"}, "restart", "restart"),
    "amounts that only a start lets through": Example(
        AMOUNTS | children("root.a", x="[memory=2048,vcores=1]"),
        AMOUNTS | children("root.a", x="[memory=2048,vcores=50]"),
        "restart",
        "apply",
    ),
    "root becomes a v1 parent": Example(TWO, {f"root.{V1}enabled": "true"}, "stop drain restart", "restart"),
}
