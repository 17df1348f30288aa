"""A leaf of a random configuration, and an application that is large enough to fill it soon."""

import random
from dataclasses import dataclass

from queueconf.core.protocols.lookups import AppDemand
from queueconf.core.resources.amounts import Resources
from queueconf.core.spec.events import Submission
from queueconf.schedulers.registry import scheduler_for
from tests.oracle.yarn.case import Case
from tests.oracle.yarn.generate.draft import Draft
from tests.oracle.yarn.generate.words import GPU, V2

USER = "u1"
SITE = {
    "yarn.acl.enable": "false",
    "yarn.resourcemanager.scheduler.monitor.enable": "false",
    # For this long after starting, YARN does not hold containers to the size of the largest node.
    "yarn.resourcemanager.work-preserving-recovery.scheduling-wait-ms": "-1",
}


@dataclass
class Question:
    case: Case
    queue: str
    is_new: bool
    demand: AppDemand

    def room(self):
        spec = self.case.spec()
        scheduler = scheduler_for(spec)
        return scheduler.lookups.app_capacity(scheduler.resolve(spec), self.queue, self.demand)


def question(seed, version):
    """Draws again until the configuration loads and has a leaf."""
    rng = random.Random(f"room/{version}/{seed}")
    while True:
        draft = Draft(rng, version)
        path = draft.pick(*draft.paths("leaf", "v1", "v2") or ["root"])
        is_new = draft.kinds[path] != "leaf"
        queue = f"{path}.fresh" if is_new else path
        _tighten(draft, path)
        if is_new:
            draft.conf["queue-mappings"] = f"u:%user:{queue}"
        case = Case(draft.conf, draft.site | SITE, draft.nodes, beside=draft.beside, version=version)
        spec = case.spec()
        simulation = scheduler_for(spec).simulate(spec)
        if simulation.tree.errors() or (is_new and _lands_in(simulation) != queue):
            continue
        leaf = simulation.tree.find(queue)
        if leaf and leaf.is_leaf and (leaf.share("").guaranteed["memory-mb"] > 8192 or draft.chance(0.15)):
            return Question(case, queue, is_new, _demand(draft, leaf))


def _lands_in(simulation):
    return simulation.submit(Submission(user="creator")).placed


def _tighten(draft, path):
    own = {"leaf": path, "v1": f"{path}.leaf-queue-template"}.get(draft.kinds[path], f"{path}.{V2}leaf-template")
    above = path.rpartition(".")[0] or path
    if draft.chance(0.85):
        # Most of these would let nothing run, and leave the other limits untried.
        stoppers = ("allocation", ".state", "max-parallel-apps", "max-application", "maximum-applications")
        for values in draft.conf, draft.site:
            for key in [key for key in values if any(word in key for word in stoppers)]:
                del values[key]
    choices = {
        f"{own}.maximum-am-resource-percent": (0.7, "0.05", "0.25", "0.5", "1", "1"),
        f"{own}.user-limit-factor": (0.7, "0.3", "1", "1.5", "2", "10", "-1" if draft.modern else "4"),
        f"{own}.minimum-user-limit-percent": (0.3, "10", "25", "50"),
        f"{own}.maximum-applications": (0.2, "3", "8", "20"),
        f"{own}.max-parallel-apps": (0.1, "2", "7"),
        f"{own}.user-settings.{USER}.weight": (0.15, "0.5", "0.25", "1.5"),
        f"{above}.max-parallel-apps": (0.1, "3", "9"),
        f"user.{USER}.max-parallel-apps": (0.1, "1", "4"),
        "user.max-parallel-apps": (0.1, "2", "6"),
        "maximum-applications": (0.05, "5", "12"),
    }
    for key, (probability, *values) in choices.items():
        if draft.chance(probability):
            draft.conf[key] = draft.pick(*values)
    if draft.chance(0.9):
        draft.site["yarn.scheduler.maximum-allocation-mb"] = "50000000"
        draft.site["yarn.scheduler.maximum-allocation-vcores"] = "10000"


def _demand(draft, leaf):
    label = draft.pick(*leaf.labels * 3, *draft.labels[:1])
    share = leaf.share(label)
    scale, count = draft.pick(share.guaranteed, share.guaranteed, share.maximum), draft.pick(0, 1, 2, 3, 5)

    def size(part):
        amounts = {
            name: max(1, int(scale[name] * part * draft.rng.uniform(0.3, 1))) for name in ("memory-mb", "vcores")
        }
        return Resources(amounts | ({GPU: 1} if draft.gpus and draft.chance(0.3) else {}))

    master, container = size(draft.pick(0.01, 0.02, 0.05, 0.2)), size(draft.pick(0.1, 0.2, 0.5) / max(count, 1))
    return AppDemand(master, container, count, label, USER)
