"""Warns of leaves in which no job can run, and of dynamic queues that cannot be created.

YARN checks neither at start. So this tries a job in every leaf, and creates a first queue under each parent that can.
"""

from collections.abc import Hashable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from queueconf.core.results.findings import Fix
from queueconf.core.results.traces import StepResult, TraceStep
from queueconf.core.text.words import format_list
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check import fixes
from queueconf.schedulers.yarn.resolve.key_parser import LEAF_TEMPLATE, PARENT_TEMPLATE, ParsedKey
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate.containers import DEFAULT_LABEL
from queueconf.schedulers.yarn.simulate.queue_creation import temporary_queue
from queueconf.schedulers.yarn.simulate.trace import Trace
from queueconf.schedulers.yarn.warn.common.base import DraftWarning, TreeFacts
from queueconf.schedulers.yarn.warn.common.job_probe import (
    APPLICATIONS,
    PARALLEL,
    JobObstacle,
    JobProbe,
    JobStage,
    one_users_fraction,
)
from queueconf.schedulers.yarn.warn.common.template_parents import NEW_LEAF, NEW_PARENT, TemplateParents
from queueconf.schedulers.yarn.warn.unusable_capacity import has_capacity, may_use_label

SUGGESTED_APPLICATIONS = 100


class UnusableLeaf(NamedTuple):
    """A leaf that cannot run the jobs of one label, with the warning about it."""

    leaf: str
    # The label whose jobs cannot run, or "" for the jobs that name no label.
    label: str
    warning: DraftWarning


def first_job_failures(facts: TreeFacts) -> Iterator[DraftWarning]:
    """Yields one warning for each key, since a key on an ancestor can stop many leaves."""
    failures, leaves = try_first_jobs(facts)
    yield from failures
    by_subject: dict[tuple[str, str, str], list[UnusableLeaf]] = {}
    for unusable in leaves:
        by_subject.setdefault(unusable.warning.subject, []).append(unusable)
    for first, *others in by_subject.values():
        # zero-allocation reports this, and knows why the value is 0.
        if "maximum-allocation" in first.warning.key:
            continue
        paths = list(dict.fromkeys(other.leaf for other in others if other.leaf != first.leaf))
        likewise = f" Likewise for {format_list(paths)}." if paths else ""
        yield first.warning._replace(message=first.warning.message + likewise)


def try_first_jobs(facts: TreeFacts) -> tuple[list[DraftWarning], list[UnusableLeaf]]:
    """Returns the warnings about queues that cannot be created, and the leaves that run nothing."""
    running: set[Hashable] = set()
    listed = facts.tree.for_each_queue(partial(_try_static_leaf, facts, running), _try_static_leaf)
    scratch = YarnTree(facts.tree.config)
    try_children = partial(_try_new_children, facts, scratch, JobProbe(scratch), TemplateParents(facts))
    created = facts.tree.for_each_queue(try_children, _try_new_children)
    failures = [found for found in created if isinstance(found, DraftWarning)]
    return failures, [*listed, *(found for found in created if isinstance(found, UnusableLeaf))]


def _try_static_leaf(facts: TreeFacts, running: set[Hashable], leaf: YarnQueue) -> list[UnusableLeaf]:
    """`running` has the kinds of leaf in which a job ran. Siblings with equal keys and shares behave alike."""
    if leaf.dynamic or not facts.is_running_leaf(leaf):
        return []
    shares = tuple(leaf.effective_share(label) for label in leaf.labels)
    kind = leaf.parent, _summarize_keys(facts, facts.keys_of(leaf.path).in_use), leaf.labels, shares
    unusable = [] if kind in running else list(_check_leaf(facts, facts.probe, leaf))
    if not unusable:
        running.add(kind)
    return unusable


def _try_new_children(
    facts: TreeFacts, scratch: YarnTree, probe: JobProbe, template_parents: TemplateParents, parent: YarnQueue
) -> list[DraftWarning | UnusableLeaf]:
    found: list[DraftWarning | UnusableLeaf] = []
    if parent.dynamic or not parent.creates_queues:
        return found
    for path in dict.fromkeys(_leaves_to_try(facts, template_parents, parent)):
        with temporary_queue(scratch, path) as (leaf, trace):
            found += _conditional_refusals(facts, parent, trace)
            if leaf is None:
                found += _creation_failure(facts, parent, path, trace.steps[-1])
            unusable = list(_check_leaf(facts, probe, leaf)) if leaf and not leaf.stopped else []
        # The other paths would only repeat it.
        if unusable or leaf is None:
            return [*found, *unusable]
    return found


def _summarize_keys(facts: TreeFacts, entries: Iterable[ParsedKey]) -> frozenset[tuple[str, object]]:
    summary = set()
    for entry in entries:
        text = facts.raw[entry.key]
        # Whom an ACL names makes no difference, as long as it plainly names someone.
        is_open = entry.name in keys.ACL_NAMES and text.lstrip()[:1].isalnum()
        summary.add((entry.name, is_open or text))
    return frozenset(summary)


def _leaves_to_try(facts: TreeFacts, template_parents: TemplateParents, static: YarnQueue) -> Iterator[str]:
    """Yields a direct child, a deeper leaf wherever a template applies there, and each that a key names."""
    yield f"{static.path}.{NEW_LEAF}"
    for template, parent in template_parents.parents_below(static):
        if template != PARENT_TEMPLATE:
            yield f"{parent.path}.{NEW_LEAF}"
        if parent.may_have_subparents:
            yield f"{parent.path}.{NEW_PARENT}.{NEW_LEAF}"
    unlisted: dict[str, list[ParsedKey]] = {}
    parents = set()
    for entry in (entry for entry in facts.keys_of(static.path).in_use if entry.path != static.path):
        unlisted.setdefault(entry.path, []).append(entry)
        parents.add(entry.path if entry.template else entry.path.rpartition(".")[0])
    # Of siblings with equal keys, the first will do.
    named = (path for path in reversed(unlisted) if path not in parents)
    yield from {(path.rpartition(".")[0], _summarize_keys(facts, unlisted[path])): path for path in named}.values()


def _conditional_refusals(facts: TreeFacts, parent: YarnQueue, trace: Trace) -> Iterator[DraftWarning]:
    for refusal in trace.possible_refusals:
        # An unknown variable has a finding already.
        if refusal.condition and not facts.needs_environment(refusal.key):
            yield DraftWarning(
                refusal.code,
                refusal.message,
                parent.path,
                refusal.key,
                cause=refusal.condition,
                condition=refusal.condition,
            )


def _creation_failure(facts: TreeFacts, parent: YarnQueue, path: str, step: TraceStep) -> list[DraftWarning]:
    key = keys.key_of(step.address) if step.address else ""
    if facts.needs_environment(key) or not facts.is_reliable(parent):
        return []
    cause = step.detail.rstrip(".")
    if step.result is StepResult.FATAL:
        message = (
            f"YARN starts with this, but the first job that needs {path} brings the ResourceManager down, "
            f"for every user. {cause}."
        )
        return [DraftWarning("creation-crashes", message, parent.path, key, cause=key.rpartition("template.")[2])]
    message = f"YARN starts with this, but cannot create {path}, and rejects every job that needs one: {cause}."
    blames_child = any(key == child.key("capacity") for child in parent.child_queues[:1])
    fix = _weights_fix(facts, parent) if blames_child else None
    return [DraftWarning("creation-fails", message, parent.path, key, fix, key.rpartition(".")[2])]


def _weights_fix(facts: TreeFacts, parent: YarnQueue) -> Fix | None:
    """Writes the children's percentages as weights, which gives the same shares since they add up to 100."""
    put = {}
    for child in (child for child in parent.child_queues if not child.dynamic):
        for label in child.labels:
            capacity = child.get(name := keys.with_label(label, "capacity"))
            if capacity.brackets or capacity.weight is not None:
                return None
            put[child.key(name)] = f"{capacity}w"
    return fixes.change_keys(facts.tree, "Turn the percentages into weights", put=put)


def labels_to_try(leaf: YarnQueue) -> list[str]:
    """Returns "" for no label, and each label that the leaf may use and has capacity on."""
    return ["", *(label for label in leaf.labels[1:] if has_capacity(leaf, label) and may_use_label(leaf, label))]


def _check_leaf(facts: TreeFacts, probe: JobProbe, leaf: YarnQueue) -> Iterator[UnusableLeaf]:
    obstacles = {label: probe.obstacle(leaf, label) for label in labels_to_try(leaf)}
    usable = [label for label, obstacle in obstacles.items() if obstacle is None]
    for label, obstacle in obstacles.items():
        if obstacle is None or (label and obstacle == obstacles[""]) or _is_doubtful(facts, leaf, obstacle):
            continue
        if obstacle.stage is JobStage.APPLICATION_LIMIT:
            yield UnusableLeaf(leaf.path, label, _zero_applications_warning(facts, leaf, obstacle))
        else:
            yield UnusableLeaf(leaf.path, label, _runs_nothing_warning(facts, leaf, label, obstacle, usable))


def _is_doubtful(facts: TreeFacts, leaf: YarnQueue, obstacle: JobObstacle) -> bool:
    """Whether the obstacle follows from an error, or from a variable that was not supplied."""
    listed = facts.nearest_static(leaf.path)
    return facts.needs_environment(obstacle.key) or not (listed and facts.is_reliable(listed))


def _key_to_set(leaf: YarnQueue, name: str) -> str:
    """Returns the key that sets the property for this leaf, which is a template's if the leaf is yet to be created."""
    if (place := leaf.own_key_in_force(name)) and place.key:
        return place.key
    if leaf.parent is None or leaf.name != NEW_LEAF:
        return leaf.key(name)
    template = keys.V1_TEMPLATE if leaf.is_v1_leaf else LEAF_TEMPLATE
    return keys.queue_key(leaf.parent.path.replace(NEW_PARENT, "*"), f"{template}.{name}")


def _zero_applications_warning(facts: TreeFacts, leaf: YarnQueue, obstacle: JobObstacle) -> DraftWarning:
    message = f"{leaf.path} rejects every job: {obstacle.cause}."
    if obstacle.key == keys.key_for(APPLICATIONS):
        return DraftWarning("zero-applications", message, key=obstacle.key)
    key, fix = _key_to_set(leaf, APPLICATIONS), None
    if one_users_fraction(leaf) * SUGGESTED_APPLICATIONS > 1.01 and not leaf.has_own(APPLICATIONS):
        put = {key: str(SUGGESTED_APPLICATIONS)}
        fix = fixes.change_keys(facts.tree, f"Allow {SUGGESTED_APPLICATIONS} applications", put=put)
    whose = "user" if obstacle.is_per_user else "leaf"
    return DraftWarning("zero-applications", message, facts.static_path(leaf.path), key, fix, whose)


def _runs_nothing_warning(
    facts: TreeFacts, leaf: YarnQueue, label: str, obstacle: JobObstacle, usable: list[str]
) -> DraftWarning:
    tree, key = facts.tree, obstacle.key
    if key.startswith(leaf.key("")):
        key = _key_to_set(leaf, key.removeprefix(leaf.key("")))
    elif not key:
        # The nodes are at fault, and the nearest thing to change is where the jobs go.
        key = _key_to_set(leaf, keys.with_label(label, "capacity") if label else DEFAULT_LABEL)
    key = key.replace(NEW_PARENT, "*")
    holder = keys.locate_key(key, facts.queues)[1]
    jobs = "No job"
    if label:
        jobs = f"No job that asks for {label}"
    elif obstacle.label or usable:
        jobs = "No job that names no label"
    message = f"{jobs} can run in {leaf.path}{obstacle.condition}: {obstacle.cause}."
    lacks_key = bool(obstacle.label) and key == keys.queue_key(holder, keys.with_label(obstacle.label, "capacity"))
    code = "label-share-zeroed" if lacks_key and holder != facts.static_path(leaf.path) else "runs-nothing"
    fix = _suggest_fix(facts, leaf, obstacle, [] if label else usable)
    cause = f"{obstacle.stage.name} {obstacle.label}"
    return DraftWarning(code, message, holder, key, fix, cause, site=key in tree.settings.site_keys)


def _suggest_fix(facts: TreeFacts, leaf: YarnQueue, obstacle: JobObstacle, usable: list[str]) -> Fix | None:
    tree, key = facts.tree, obstacle.key
    if obstacle.label and key == tree.root.key(keys.with_label(obstacle.label, "capacity")):
        return fixes.change_keys(tree, f"Give {keys.ROOT} all of {obstacle.label}", put={key: "100"})
    if key.endswith(PARALLEL) and tree.text(key).strip() == "-1":
        return fixes.change_keys(tree, "Remove the limit", remove=[key])
    is_its_own = not key or key == leaf.key("maximum-capacity")
    if obstacle.stage is JobStage.ALLOCATION and is_its_own and len(usable) == 1 and not obstacle.label:
        return fixes.change_keys(
            tree, f"Make {usable[0]} its default label", put={_key_to_set(leaf, DEFAULT_LABEL): usable[0]}
        )
    return None
