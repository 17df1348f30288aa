"""Leaves, listed or yet to be created, in which no job can run. The probe finds them, and this words the warning."""

from collections.abc import Iterator
from typing import NamedTuple

from queueconf.core.results.findings import Fix
from queueconf.core.text.words import listing
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.settings import key_for
from queueconf.schedulers.yarn.simulate.containers import DEFAULT_LABEL
from queueconf.schedulers.yarn.warn import fixes
from queueconf.schedulers.yarn.warn.anatomy import LEAF_TEMPLATE
from queueconf.schedulers.yarn.warn.concern import Concern
from queueconf.schedulers.yarn.warn.probe import APPLICATIONS, PARALLEL, Obstacle, Probe, Stage, part_for_one_user
from queueconf.schedulers.yarn.warn.reach import NEW_LEAF, NEW_PARENT
from queueconf.schedulers.yarn.warn.shares import asks, may_use
from queueconf.schedulers.yarn.warn.survey import Survey

OFFERED_APPLICATIONS = 100


class DeadEnd(NamedTuple):
    leaf: str
    # The label that jobs must name to meet it. Empty where it stops those that name none.
    label: str
    concern: Concern


def labels_to_try(leaf: YarnQueue) -> list[str]:
    """None, and each of which the leaf is given a share."""
    return ["", *(label for label in leaf.labels[1:] if asks(leaf, label) and may_use(leaf, label))]


def in_leaf(survey: Survey, probe: Probe, leaf: YarnQueue) -> Iterator[DeadEnd]:
    obstacles = {label: probe.obstacle(leaf, label) for label in labels_to_try(leaf)}
    usable = [label for label, obstacle in obstacles.items() if obstacle is None]
    for label, obstacle in obstacles.items():
        if obstacle is None or (label and obstacle == obstacles[""]) or _is_doubtful(survey, leaf, obstacle):
            continue
        if obstacle.stage is Stage.APPLICATION_LIMIT:
            yield DeadEnd(leaf.path, label, _zero_applications(survey, leaf, obstacle))
        else:
            yield DeadEnd(leaf.path, label, _runs_nothing(survey, leaf, label, obstacle, usable))


def one_for_each_key(ends: list[DeadEnd]) -> Iterator[Concern]:
    """A key on an ancestor can stop many leaves."""
    by_subject: dict[tuple[str, str, str], list[DeadEnd]] = {}
    for end in ends:
        by_subject.setdefault(end.concern.subject, []).append(end)
    for first, *others in by_subject.values():
        # The warning about the value itself knows why it is 0.
        if "maximum-allocation" in first.concern.key:
            continue
        if paths := list(dict.fromkeys(each.leaf for each in others if each.leaf != first.leaf)):
            yield first.concern._replace(message=f"{first.concern.message} Likewise for {listing(paths)}.")
        else:
            yield first.concern


def _is_doubtful(survey: Survey, leaf: YarnQueue, obstacle: Obstacle) -> bool:
    """Whether it follows from an error, or from a variable that was not supplied."""
    listed = survey.nearest(leaf.path)
    return survey.is_unknown(obstacle.key) or not (listed and survey.is_sound(listed))


def _own_key(leaf: YarnQueue, name: str) -> str:
    """For a leaf that stands for all the new ones of its parent, a template's."""
    if (place := leaf.place_in_force(name)) and place.key:
        return place.key
    if leaf.parent is None or leaf.name != NEW_LEAF:
        return leaf.key(name)
    template = keys.V1_TEMPLATE if leaf.is_v1_leaf else LEAF_TEMPLATE
    return keys.queue_key(leaf.parent.path.replace(NEW_PARENT, "*"), f"{template}.{name}")


def _zero_applications(survey: Survey, leaf: YarnQueue, obstacle: Obstacle) -> Concern:
    message = f"{leaf.path} rejects every job: {obstacle.cause}."
    if obstacle.key == key_for(APPLICATIONS):
        return Concern("zero-applications", message, key=obstacle.key)
    key, fix = _own_key(leaf, APPLICATIONS), None
    if part_for_one_user(leaf) * OFFERED_APPLICATIONS > 1.01 and not leaf.has_own(APPLICATIONS):
        put = {key: str(OFFERED_APPLICATIONS)}
        fix = fixes.change(survey.tree, f"Allow {OFFERED_APPLICATIONS} applications", put=put)
    whose = "user" if obstacle.is_per_user else "leaf"
    return Concern("zero-applications", message, survey.queue_of(leaf.path), key, fix, whose)


def _runs_nothing(survey: Survey, leaf: YarnQueue, label: str, obstacle: Obstacle, usable: list[str]) -> Concern:
    tree, key = survey.tree, obstacle.key
    if key.startswith(leaf.key("")):
        key = _own_key(leaf, key.removeprefix(leaf.key("")))
    elif not key:
        # The nodes are at fault, and the nearest thing to change is where the jobs go.
        key = _own_key(leaf, keys.labelled(label, "capacity") if label else DEFAULT_LABEL)
    key = key.replace(NEW_PARENT, "*")
    holder = keys.place_of(key, survey.queues)[1]
    jobs = "No job"
    if label:
        jobs = f"No job that asks for {label}"
    elif obstacle.label or usable:
        jobs = "No job that names no label"
    message = f"{jobs} can run in {leaf.path}{obstacle.condition}: {obstacle.cause}."
    lacks_key = bool(obstacle.label) and key == keys.queue_key(holder, keys.labelled(obstacle.label, "capacity"))
    code = "label-share-zeroed" if lacks_key and holder != survey.queue_of(leaf.path) else "runs-nothing"
    fix = _fix(survey, leaf, obstacle, [] if label else usable)
    cause = f"{obstacle.stage.name} {obstacle.label}"
    return Concern(code, message, holder, key, fix, cause, site=key in tree.settings.site_keys)


def _fix(survey: Survey, leaf: YarnQueue, obstacle: Obstacle, usable: list[str]) -> Fix | None:
    tree, key = survey.tree, obstacle.key
    if obstacle.label and key == tree.root.key(keys.labelled(obstacle.label, "capacity")):
        return fixes.change(tree, f"Give {keys.ROOT} all of {obstacle.label}", put={key: "100"})
    if key.endswith(PARALLEL) and tree.text(key).strip() == "-1":
        return fixes.change(tree, "Remove the limit", remove=[key])
    is_its_own = not key or key == leaf.key("maximum-capacity")
    if obstacle.stage is Stage.ALLOCATION and is_its_own and len(usable) == 1 and not obstacle.label:
        return fixes.change(tree, f"Make {usable[0]} its default label", put={_own_key(leaf, DEFAULT_LABEL): usable[0]})
    return None
