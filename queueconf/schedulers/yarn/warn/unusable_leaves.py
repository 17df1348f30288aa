"""Leaves, listed or yet to be created, in which no job can run. The probe finds them, and this words the warning."""

from collections.abc import Iterator
from typing import NamedTuple

from queueconf.core.results.findings import Fix
from queueconf.core.text.words import format_list
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check import fixes
from queueconf.schedulers.yarn.resolve.key_parser import LEAF_TEMPLATE
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.settings import key_for
from queueconf.schedulers.yarn.simulate.containers import DEFAULT_LABEL
from queueconf.schedulers.yarn.warn.common.draft_warning import DraftWarning
from queueconf.schedulers.yarn.warn.common.job_probe import (
    APPLICATIONS,
    PARALLEL,
    JobObstacle,
    JobProbe,
    JobStage,
    one_users_fraction,
)
from queueconf.schedulers.yarn.warn.common.template_parents import NEW_LEAF, NEW_PARENT
from queueconf.schedulers.yarn.warn.common.tree_facts import TreeFacts
from queueconf.schedulers.yarn.warn.unusable_capacity import has_capacity, may_use_label

OFFERED_APPLICATIONS = 100


class UnusableLeaf(NamedTuple):
    leaf: str
    # The label that jobs must name to meet it. Empty where it stops those that name none.
    label: str
    concern: DraftWarning


def labels_to_try(leaf: YarnQueue) -> list[str]:
    """None, and each of which the leaf is given a share."""
    return ["", *(label for label in leaf.labels[1:] if has_capacity(leaf, label) and may_use_label(leaf, label))]


def check_leaf(survey: TreeFacts, probe: JobProbe, leaf: YarnQueue) -> Iterator[UnusableLeaf]:
    obstacles = {label: probe.obstacle(leaf, label) for label in labels_to_try(leaf)}
    usable = [label for label, obstacle in obstacles.items() if obstacle is None]
    for label, obstacle in obstacles.items():
        if obstacle is None or (label and obstacle == obstacles[""]) or _is_doubtful(survey, leaf, obstacle):
            continue
        if obstacle.stage is JobStage.APPLICATION_LIMIT:
            yield UnusableLeaf(leaf.path, label, _zero_applications(survey, leaf, obstacle))
        else:
            yield UnusableLeaf(leaf.path, label, _runs_nothing(survey, leaf, label, obstacle, usable))


def merge_by_key(ends: list[UnusableLeaf]) -> Iterator[DraftWarning]:
    """A key on an ancestor can stop many leaves."""
    by_subject: dict[tuple[str, str, str], list[UnusableLeaf]] = {}
    for end in ends:
        by_subject.setdefault(end.concern.subject, []).append(end)
    for first, *others in by_subject.values():
        # The warning about the value itself knows why it is 0.
        if "maximum-allocation" in first.concern.key:
            continue
        if paths := list(dict.fromkeys(each.leaf for each in others if each.leaf != first.leaf)):
            yield first.concern._replace(message=f"{first.concern.message} Likewise for {format_list(paths)}.")
        else:
            yield first.concern


def _is_doubtful(survey: TreeFacts, leaf: YarnQueue, obstacle: JobObstacle) -> bool:
    """Whether it follows from an error, or from a variable that was not supplied."""
    listed = survey.nearest(leaf.path)
    return survey.is_unknown(obstacle.key) or not (listed and survey.is_sound(listed))


def _own_key(leaf: YarnQueue, name: str) -> str:
    """For a leaf that stands for all the new ones of its parent, a template's."""
    if (place := leaf.own_key_in_force(name)) and place.key:
        return place.key
    if leaf.parent is None or leaf.name != NEW_LEAF:
        return leaf.key(name)
    template = keys.V1_TEMPLATE if leaf.is_v1_leaf else LEAF_TEMPLATE
    return keys.queue_key(leaf.parent.path.replace(NEW_PARENT, "*"), f"{template}.{name}")


def _zero_applications(survey: TreeFacts, leaf: YarnQueue, obstacle: JobObstacle) -> DraftWarning:
    message = f"{leaf.path} rejects every job: {obstacle.cause}."
    if obstacle.key == key_for(APPLICATIONS):
        return DraftWarning("zero-applications", message, key=obstacle.key)
    key, fix = _own_key(leaf, APPLICATIONS), None
    if one_users_fraction(leaf) * OFFERED_APPLICATIONS > 1.01 and not leaf.has_own(APPLICATIONS):
        put = {key: str(OFFERED_APPLICATIONS)}
        fix = fixes.change_keys(survey.tree, f"Allow {OFFERED_APPLICATIONS} applications", put=put)
    whose = "user" if obstacle.is_per_user else "leaf"
    return DraftWarning("zero-applications", message, survey.queue_of(leaf.path), key, fix, whose)


def _runs_nothing(
    survey: TreeFacts, leaf: YarnQueue, label: str, obstacle: JobObstacle, usable: list[str]
) -> DraftWarning:
    tree, key = survey.tree, obstacle.key
    if key.startswith(leaf.key("")):
        key = _own_key(leaf, key.removeprefix(leaf.key("")))
    elif not key:
        # The nodes are at fault, and the nearest thing to change is where the jobs go.
        key = _own_key(leaf, keys.with_label(label, "capacity") if label else DEFAULT_LABEL)
    key = key.replace(NEW_PARENT, "*")
    holder = keys.locate_key(key, survey.queues)[1]
    jobs = "No job"
    if label:
        jobs = f"No job that asks for {label}"
    elif obstacle.label or usable:
        jobs = "No job that names no label"
    message = f"{jobs} can run in {leaf.path}{obstacle.condition}: {obstacle.cause}."
    lacks_key = bool(obstacle.label) and key == keys.queue_key(holder, keys.with_label(obstacle.label, "capacity"))
    code = "label-share-zeroed" if lacks_key and holder != survey.queue_of(leaf.path) else "runs-nothing"
    fix = _fix(survey, leaf, obstacle, [] if label else usable)
    cause = f"{obstacle.stage.name} {obstacle.label}"
    return DraftWarning(code, message, holder, key, fix, cause, site=key in tree.settings.site_keys)


def _fix(survey: TreeFacts, leaf: YarnQueue, obstacle: JobObstacle, usable: list[str]) -> Fix | None:
    tree, key = survey.tree, obstacle.key
    if obstacle.label and key == tree.root.key(keys.with_label(obstacle.label, "capacity")):
        return fixes.change_keys(tree, f"Give {keys.ROOT} all of {obstacle.label}", put={key: "100"})
    if key.endswith(PARALLEL) and tree.text(key).strip() == "-1":
        return fixes.change_keys(tree, "Remove the limit", remove=[key])
    is_its_own = not key or key == leaf.key("maximum-capacity")
    if obstacle.stage is JobStage.ALLOCATION and is_its_own and len(usable) == 1 and not obstacle.label:
        return fixes.change_keys(
            tree, f"Make {usable[0]} its default label", put={_own_key(leaf, DEFAULT_LABEL): usable[0]}
        )
    return None
