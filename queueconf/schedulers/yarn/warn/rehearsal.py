"""Creates a first queue under each auto-creating parent, on a throw-away tree. YARN checks none of this at start."""

from collections.abc import Iterator

from queueconf.core.findings import Fix
from queueconf.core.simulation import Step, StepResult
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.targets import Target
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate.creation import create
from queueconf.schedulers.yarn.simulate.trace import Rejected, Trace
from queueconf.schedulers.yarn.warn import fixes
from queueconf.schedulers.yarn.warn.anatomy import PARENT_TEMPLATE
from queueconf.schedulers.yarn.warn.concern import Concern
from queueconf.schedulers.yarn.warn.reach import NEW_LEAF, NEW_PARENT, Reach
from queueconf.schedulers.yarn.warn.survey import Survey


def first_creations(survey: Survey) -> Iterator[Concern]:
    planned = _leaves_to_try(survey)
    if not planned:
        return
    scratch = YarnTree(survey.tree.spec)
    for parent, paths in planned.items():
        for attempt, path in enumerate(paths):
            if step := _failure(scratch, path):
                key = keys.key_of(step.address) if step.address else ""
                # The rehearsal's own queues may be what filled the parent.
                filled = attempt and key.endswith("max-queues") and step.verdict is not StepResult.FATAL
                if not filled and not _is_guess(survey, key) and survey.is_sound(parent):
                    yield _concern(survey, parent, path, step, key)
                break


def _leaves_to_try(survey: Survey) -> dict[YarnQueue, dict[str, None]]:
    """A direct child of each parent, and a deeper one wherever a template waits for it."""
    planned = {queue: {f"{queue.path}.{NEW_LEAF}": None} for queue in survey.queues.values() if queue.creates_queues}
    reach = Reach(survey)
    for entry in {(each.path, each.template): each for each in survey.templates}.values():
        for host in reach.hosts(entry.path, entry.template):
            if entry.template != PARENT_TEMPLATE:
                planned[host.listed][f"{host.path}.{NEW_LEAF}"] = None
            if host.has_parents:
                planned[host.listed][f"{host.path}.{NEW_PARENT}.{NEW_LEAF}"] = None
    return planned


def _failure(scratch: YarnTree, path: str) -> Step | None:
    trace = Trace(scratch)
    try:
        create(scratch, Target.of(path), trace)
    except Rejected:
        return trace.steps[-1]
    return None


def _is_guess(survey: Survey, key: str) -> bool:
    """An allocation is judged against yarn-site.xml's maximum and resource types."""
    return survey.is_unknown(key) or (survey.tree.spec.site is None and "maximum-allocation" in key)


def _concern(survey: Survey, parent: YarnQueue, path: str, step: Step, key: str) -> Concern:
    cause = step.detail.rstrip(".")
    if step.verdict is StepResult.FATAL:
        message = (
            f"YARN starts with this, but the first job that needs {path} brings the ResourceManager down, "
            f"for every user. {cause}."
        )
        return Concern("creation-crashes", message, parent.path, key, cause=key.rpartition("template.")[2])
    message = f"YARN starts with this, but cannot create {path}, and rejects every job that needs one: {cause}."
    blames_child = any(key == child.key("capacity") for child in parent.listed[:1])
    fix = _to_weights(survey, parent) if blames_child else None
    return Concern("creation-fails", message, parent.path, key, fix, key.rpartition(".")[2])


def _to_weights(survey: Survey, parent: YarnQueue) -> Fix | None:
    """Percentages that add up to 100 give the same shares as weights."""
    put = {}
    for child in (child for child in parent.listed if not child.dynamic):
        for label in child.labels:
            capacity = child.get(name := keys.labelled(label, "capacity"))
            if capacity.brackets or capacity.weight is not None:
                return None
            put[child.key(name)] = f"{capacity}w"
    return fixes.change(survey.tree, "Turn the percentages into weights", put=put)
