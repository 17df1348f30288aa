"""Plans the steps from one configuration to another. qmaster takes each object while it runs, so nothing restarts."""

from collections.abc import Iterator
from shlex import join

from queueconf.core.results.rollout import RolloutPlan, RolloutStep, StepKind
from queueconf.core.spec.model import Spec
from queueconf.core.text.words import format_count, format_list
from queueconf.schedulers.gridengine.all_checks import CHECKS
from queueconf.schedulers.gridengine.files.scripts import LOAD, REMOVE, remove_script
from queueconf.schedulers.gridengine.files.write import write
from queueconf.schedulers.gridengine.resolve.config import CellConfig
from queueconf.schedulers.gridengine.resolve.tree import GridTree

_LIST_JOBS, _ENABLE = "qstat -f -u '*'", "qmod -e"


def plan(old: Spec, new: Spec) -> RolloutPlan:
    tree, before = GridTree(new, CHECKS), CellConfig(old)
    if errors := tree.errors():
        return RolloutPlan(
            impossible=f"qmaster would refuse this, with {format_count(len(errors), 'error')}. {errors[0].message}"
        )
    if write(old) == write(new):
        return RolloutPlan()
    after = tree.config
    gone = [path for path in old.queues if not after.has(path)]
    steps = []
    if leaving := tuple(_to_disable(before, after)):
        command = join(["qmod", "-d", *leaving]) if len(leaving) <= 5 else "qmod -d"
        disable = f"Disable what is about to go, so that no job starts there: {command}"
        wait = f"Wait until {_LIST_JOBS} shows no job there. To abandon the rollout here, enable them again: {_ENABLE}"
        steps += [
            RolloutStep(StepKind.STOP, disable, leaving, commands=(command,)),
            RolloutStep(StepKind.DRAIN, wait, leaving, commands=(_LIST_JOBS, _ENABLE)),
        ]
    text = f"Run sh {LOAD} as a Grid Engine manager. It adds or replaces each host group, then each queue."
    steps.append(RolloutStep(StepKind.APPLY, text, spec=new, commands=(f"sh {LOAD}",)))
    if unsure := tuple(name for name in leaving if _may_stay(before, after, name)):
        text = (
            "Some host groups were not supplied, so a host that was disabled may still be in its queue. "
            f"Enable each of those that {_LIST_JOBS} still lists, unless it was disabled before: {_ENABLE}"
        )
        steps.append(RolloutStep(StepKind.START, text, unsure, commands=(_LIST_JOBS, _ENABLE)))
    if gone:
        script = (REMOVE, remove_script(before, gone).encode())
        text = f"Run sh {REMOVE}. It removes {format_list(gone)}."
        steps.append(RolloutStep(StepKind.APPLY, text, commands=(f"sh {REMOVE}",), scripts=(script,)))
    notes = (
        "qmaster takes one object at a time. If it refuses one, the script stops, and what came before stays loaded.",
        *(finding.message for finding in tree.findings() if finding.condition or finding.prevents_verdict),
        *(assumption.text for assumption in tree.assumptions),
    )
    return RolloutPlan(tuple(steps), notes=notes)


def _to_disable(before: CellConfig, after: CellConfig) -> Iterator[str]:
    """Yields the queues, instances and queue domains that the change takes away, as qmod names them."""
    for queue in before.queues:
        if queue not in after.spec.queues:
            if before.groups.hosts(queue) or before.assumed_groups(queue):
                yield queue
        else:
            staying = set(after.groups.hosts(queue))
            hosts = (host for host in before.groups.hosts(queue) if after.declared.canonical_host(host) not in staying)
            yield from (f"{queue}@{host}" for host in hosts)
            kept = {group.lower() for group in after.groups.all_members(queue)}
            yield from (f"{queue}@{group}" for group in before.assumed_groups(queue) if group not in kept)


def _may_stay(before: CellConfig, after: CellConfig, leaving: str) -> bool:
    """Returns whether a disabled instance may still be in its queue, through a group that was not supplied."""
    queue = leaving.partition("@")[0]
    return queue in after.queues and bool(before.assumed_groups(queue) or after.assumed_groups(queue))
