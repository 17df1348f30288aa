"""Gives every leaf a first job, and creates a first queue under each parent that can. YARN tries neither at start."""

from collections.abc import Hashable, Iterator, Mapping

from queueconf.core.results.findings import Fix
from queueconf.core.results.traces import StepResult, TraceStep
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check import fixes
from queueconf.schedulers.yarn.resolve.key_parser import PARENT_TEMPLATE
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.templates import ACL_NAMES
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate.queue_creation import temporary_queue
from queueconf.schedulers.yarn.simulate.trace import Trace
from queueconf.schedulers.yarn.warn import unusable_leaves
from queueconf.schedulers.yarn.warn.common.draft_warning import DraftWarning
from queueconf.schedulers.yarn.warn.common.job_probe import JobProbe
from queueconf.schedulers.yarn.warn.common.template_parents import NEW_LEAF, NEW_PARENT, TemplateParents
from queueconf.schedulers.yarn.warn.common.tree_facts import TreeFacts
from queueconf.schedulers.yarn.warn.unusable_leaves import UnusableLeaf


def first_job_failures(survey: TreeFacts) -> Iterator[DraftWarning]:
    failures, ends = try_first_jobs(survey)
    yield from failures
    yield from unusable_leaves.merge_by_key(ends)


def try_first_jobs(survey: TreeFacts) -> tuple[list[DraftWarning], list[UnusableLeaf]]:
    """The queues that cannot be created, and the leaves that run nothing."""
    failures: list[DraftWarning] = []
    likeness = _likeness(survey)
    ends = list(_in_listed_leaves(survey, likeness))
    scratch = YarnTree(survey.tree.config)
    probe = JobProbe(scratch)
    for parent, paths in _leaves_to_try(survey, likeness).items():
        for path in paths:
            with temporary_queue(scratch, path) as (leaf, trace):
                failures += _conditions(survey, parent, trace)
                if leaf is None:
                    failures += _failed_creation(survey, parent, path, trace.steps[-1])
                    break
                found = [] if leaf.stopped else list(unusable_leaves.check_leaf(survey, probe, leaf))
            ends += found
            # The other paths would only repeat it.
            if found:
                break
    return failures, ends


def _likeness(survey: TreeFacts) -> dict[str, frozenset[tuple[str, object]]]:
    """By path, what a queue's own keys say. Large trees are made of like siblings, and one speaks for the rest."""
    own_keys: dict[str, list[tuple[str, object]]] = {}
    for entry in survey.in_use:
        text = survey.raw[entry.key]
        # Whom an ACL names makes no difference, as long as it plainly names someone.
        is_open = entry.name in ACL_NAMES and text.lstrip()[:1].isalnum()
        own_keys.setdefault(entry.path, []).append((entry.name, is_open or text))
    return {path: frozenset(own) for path, own in own_keys.items()}


def _in_listed_leaves(survey: TreeFacts, likeness: Mapping[str, Hashable]) -> Iterator[UnusableLeaf]:
    running = set()
    for leaf in survey.running_leaves:
        kind = leaf.parent, likeness.get(leaf.path), leaf.labels
        if kind not in running:
            ends = list(unusable_leaves.check_leaf(survey, survey.probe, leaf))
            if not ends:
                running.add(kind)
            yield from ends


def _leaves_to_try(survey: TreeFacts, likeness: Mapping[str, Hashable]) -> dict[YarnQueue, dict[str, None]]:
    """A direct child of each parent, a deeper one wherever a template waits for it, and each that keys name."""
    planned = {queue: {f"{queue.path}.{NEW_LEAF}": None} for queue in survey.queues.values() if queue.creates_queues}
    reach = TemplateParents(survey)
    for entry in {(each.path, each.template): each for each in survey.templates}.values():
        for host in reach.hosts(entry.path, entry.template):
            if entry.template != PARENT_TEMPLATE:
                planned[host.child_queues][f"{host.path}.{NEW_LEAF}"] = None
            if host.has_parents:
                planned[host.child_queues][f"{host.path}.{NEW_PARENT}.{NEW_LEAF}"] = None
    unlisted = [each for each in survey.in_use if each.path and each.path not in survey.queues]
    parents = {each.path if each.template else each.path.rpartition(".")[0] for each in unlisted}
    named = (each.path for each in reversed(unlisted) if each.path not in parents)
    for path in {(path.rpartition(".")[0], likeness[path]): path for path in named}.values():
        if above := survey.nearest(path):
            planned[above][path] = None
    return planned


def _conditions(survey: TreeFacts, parent: YarnQueue, trace: Trace) -> Iterator[DraftWarning]:
    for each in trace.possible_refusals:
        # An unknown variable has a finding already.
        if each.condition and not survey.is_unknown(each.key):
            yield DraftWarning(
                each.code, each.message, parent.path, each.key, cause=each.condition, condition=each.condition
            )


def _failed_creation(survey: TreeFacts, parent: YarnQueue, path: str, step: TraceStep) -> Iterator[DraftWarning]:
    key = keys.key_of(step.address) if step.address else ""
    if not survey.is_unknown(key) and survey.is_sound(parent):
        yield _concern(survey, parent, path, step, key)


def _concern(survey: TreeFacts, parent: YarnQueue, path: str, step: TraceStep, key: str) -> DraftWarning:
    cause = step.detail.rstrip(".")
    if step.result is StepResult.FATAL:
        message = (
            f"YARN starts with this, but the first job that needs {path} brings the ResourceManager down, "
            f"for every user. {cause}."
        )
        return DraftWarning("creation-crashes", message, parent.path, key, cause=key.rpartition("template.")[2])
    message = f"YARN starts with this, but cannot create {path}, and rejects every job that needs one: {cause}."
    blames_child = any(key == child.key("capacity") for child in parent.child_queues[:1])
    fix = _to_weights(survey, parent) if blames_child else None
    return DraftWarning("creation-fails", message, parent.path, key, fix, key.rpartition(".")[2])


def _to_weights(survey: TreeFacts, parent: YarnQueue) -> Fix | None:
    """Percentages that add up to 100 give the same shares as weights."""
    put = {}
    for child in (child for child in parent.child_queues if not child.dynamic):
        for label in child.labels:
            capacity = child.get(name := keys.with_label(label, "capacity"))
            if capacity.brackets or capacity.weight is not None:
                return None
            put[child.key(name)] = f"{capacity}w"
    return fixes.change_keys(survey.tree, "Turn the percentages into weights", put=put)
