"""Rehearses the plainest route, and adds detours only for what went wrong."""

from collections.abc import Iterator

from queueconf.core.results.findings import Finding
from queueconf.schedulers.yarn.check.placement import why_refused
from queueconf.schedulers.yarn.checked_tree import after_refresh
from queueconf.schedulers.yarn.resolve.legacy_shares import weight_share, weight_sum
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.rollout.dry_run import DryRun, StepRefused
from queueconf.schedulers.yarn.rollout.refresh_steps import Workarounds, draft_steps
from queueconf.schedulers.yarn.rollout.removals import RecreateReason, has_listed_v1_children, queues_to_recreate

_ABOUT_CHILDREN = ("mixed-capacity", "capacity-sum", "absolute-sum")
_ROUNDING = 0.001


class NoRefreshSequence(Exception):
    """The message is what YARN would still hold against the last route that was tried."""


def find_refresh_steps(by_file: YarnTree, running: YarnTree, target: YarnTree) -> tuple[DryRun, YarnTree, Workarounds]:
    """It ends, since each round has to add a detour and there are only so many queues."""
    detours = Workarounds(anew=queues_to_recreate(running, target))
    detours.unstoppable = {queue.path for queue in running.walk() if has_listed_v1_children(queue)}
    while True:
        size = len(detours)
        try:
            rehearsal, goal = draft_steps(by_file, target, detours)
        except StepRefused as refusal:
            _avoid_refusal(refusal, target, detours)
            obstacle = refusal.errors[0].message
        else:
            if not (astray := _avoid_straying(rehearsal.tree, goal, detours)):
                return rehearsal, goal, detours
            obstacle = f"{astray[0].path} would not end up as it does after a restart."
        if len(detours) == size:
            raise NoRefreshSequence(_against_the_target_itself(target) or obstacle)


def _against_the_target_itself(target: YarnTree) -> str:
    """A start checks amounts before any node has registered, and so lets through some that a refresh does not."""
    if errors := after_refresh(target, target.spec).errors():
        return f"It starts with the target, but refuses even a refresh from that to itself. {errors[0].message}"
    return ""


def _avoid_refusal(refusal: StepRefused, target: YarnTree, detours: Workarounds) -> None:
    culprits = dict.fromkeys(queue for error in refusal.errors for queue in _culprits(error, refusal.tree))
    if refusal.is_early:
        listed = (next(each for each in queue.lineage() if not each.dynamic) for queue in culprits)
        detours.unstoppable |= {queue.path for queue in listed if queue.parent}
    else:
        _replace(list(culprits), target, detours)


def _culprits(error: Finding, tree: YarnTree) -> Iterator[YarnQueue]:
    if error.code == "bad-rule-target":
        yield from _in_the_way_of_rules(tree)
    elif queue := tree.find(error.queue):
        dynamic = [child for child in queue.children if child.is_v2_child and error.code in _ABOUT_CHILDREN]
        yield from dynamic or ([queue] if queue.parent else queue.children)


def _in_the_way_of_rules(tree: YarnTree) -> Iterator[YarnQueue]:
    """A dynamic queue can make a short name ambiguous, or be a parent where a rule needs a leaf, or the reverse."""
    for rule in (each for each in tree.rules.rules if why_refused(tree, each)):
        names = [name.strip() for name in rule.target.split(".")]
        paths = tree.paths_by_name.get(names[0], []) if tree.is_ambiguous(names[0]) else []
        paths = paths or [path for name in names for path in tree.paths_by_name.get(name, [])]
        yield from (queue for path in paths if (queue := tree.find(path)) and queue.dynamic)


def _replace(culprits: list[YarnQueue], target: YarnTree, detours: Workarounds) -> None:
    """Each is removed. Where that was tried already, so is its parent."""
    tried = detours.anew.keys() | detours.evicted
    for culprit in culprits:
        for queue in (each for each in culprit.lineage() if each.parent and each.path not in tried):
            if queue.is_v2_child:
                detours.evicted.add(queue.path)
                break
            if not queue.dynamic and target.find(queue.path):
                detours.anew[queue.path] = RecreateReason.REFUSED
                break


def _avoid_straying(reached: YarnTree, goal: YarnTree, detours: Workarounds) -> list[YarnQueue]:
    """The queues that every refresh accepted, and that still are not what a start makes of them."""
    astray, unlike = [], []
    reweighed = {path: set(labels) for path, labels in detours.reweighed.items()}
    for queue in reached.walk():
        wanted = goal.find(queue.path)
        if wanted is None or wanted.kind is not queue.kind or wanted.stopped != queue.stopped:
            unlike.append(queue)
        elif queue.is_reservation:
            # Outside legacy mode it never gets more of its plan queue than it had before the refresh.
            unlike += [queue] * (queue.effective_share("").relative < wanted.effective_share("").relative - _ROUNDING)
        elif queue.parent and (labels := _with_stale_weight(queue)):
            if labels <= reweighed.get(queue.parent.path, set()):
                unlike.append(queue)
            else:
                astray.append(queue)
                detours.reweighed.setdefault(queue.parent.path, set()).update(labels)
    _replace(unlike, goal, detours)
    return unlike + astray


def _with_stale_weight(queue: YarnQueue) -> set[str]:
    """The labels on which it would keep the share that its old weight gave it."""
    if not (queue.tree.is_legacy and queue.before_refresh and queue.parent) or queue.is_absolute or queue.is_v1_leaf:
        return set()
    return {
        label
        for label in queue.labels
        if queue.cached(weight_share, label) > queue.configured_share(label).fraction
        and not queue.parent.cached(weight_sum, label) > 1e-6
    }
