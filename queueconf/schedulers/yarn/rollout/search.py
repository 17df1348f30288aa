"""Searches for refreshes that YARN accepts: tries the plainest steps, and adds a workaround for what goes wrong."""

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
    """Raised with what YARN would still object to in the last steps that were tried."""


def find_refresh_steps(old_file: YarnTree, running: YarnTree, target: YarnTree) -> tuple[DryRun, YarnTree, Workarounds]:
    """Returns the dry run, its goal and the workarounds. It ends, since each round must add a workaround."""
    workarounds = Workarounds(recreated=queues_to_recreate(running, target))
    workarounds.unstoppable = {queue.path for queue in running.switched_queues if has_listed_v1_children(queue)}
    while True:
        size = len(workarounds)
        try:
            dry_run, goal = draft_steps(old_file, target, workarounds)
        except StepRefused as refusal:
            _work_around_refusal(refusal, target, workarounds)
            obstacle = refusal.errors[0].message
        else:
            if not (astray := _work_around_differences(dry_run.tree, goal, workarounds)):
                return dry_run, goal, workarounds
            obstacle = f"{astray[0].path} would not end up as it does after a restart."
        if len(workarounds) == size:
            # A start checks amounts before any node has registered, and so accepts some files that a refresh refuses.
            if errors := after_refresh(target, target.config).errors():
                obstacle = (
                    f"It starts with the target, but refuses even a refresh from that to itself. {errors[0].message}"
                )
            raise NoRefreshSequence(obstacle)


def _work_around_refusal(refusal: StepRefused, target: YarnTree, workarounds: Workarounds) -> None:
    culprits = dict.fromkeys(queue for error in refusal.errors for queue in _queues_at_fault(error, refusal.tree))
    if refusal.is_early:
        listed = (next(above for above in queue.lineage() if not above.dynamic) for queue in culprits)
        workarounds.unstoppable |= {queue.path for queue in listed if queue.parent}
    else:
        _mark_for_removal(list(culprits), target, workarounds)


def _queues_at_fault(error: Finding, tree: YarnTree) -> Iterator[YarnQueue]:
    if error.code == "bad-rule-target":
        yield from _queues_blocking_rules(tree)
    elif queue := tree.find(error.queue):
        dynamic = [child for child in queue.children if child.is_v2_child and error.code in _ABOUT_CHILDREN]
        yield from dynamic or ([queue] if queue.parent else queue.children)


def _queues_blocking_rules(tree: YarnTree) -> Iterator[YarnQueue]:
    """A dynamic queue can make a short name ambiguous, or be a parent where a rule needs a leaf, or the reverse."""
    for rule in (rule for rule in tree.rules.rules if why_refused(tree, rule)):
        names = [name.strip() for name in rule.target.split(".")]
        suspects = names[:1] if tree.is_ambiguous(names[0]) else names
        paths = [path for name in suspects for path in tree.paths_by_name.get(name, ())]
        yield from (queue for path in paths if (queue := tree.find(path)) and queue.dynamic)


def _mark_for_removal(culprits: list[YarnQueue], target: YarnTree, workarounds: Workarounds) -> None:
    """Marks each queue to be evicted or recreated. If that was tried already, marks its parent."""
    tried = workarounds.recreated.keys() | workarounds.evicted
    for culprit in culprits:
        for queue in (above for above in culprit.lineage() if above.parent and above.path not in tried):
            if queue.is_v2_child:
                workarounds.evicted.add(queue.path)
                break
            if not queue.dynamic and target.find(queue.path):
                workarounds.recreated[queue.path] = RecreateReason.REFUSED
                break


def _work_around_differences(reached: YarnTree, goal: YarnTree, workarounds: Workarounds) -> list[YarnQueue]:
    """Returns the queues that differ from the goal although every refresh was accepted, and adds workarounds."""
    astray, unlike = [], []
    reweighed = {path: set(labels) for path, labels in workarounds.reweighed.items()}
    for queue in reached.walk(reached.reach):
        wanted = goal.find(queue.path)
        if wanted is None or wanted.kind is not queue.kind or wanted.stopped != queue.stopped:
            unlike.append(queue)
        elif queue.is_reservation:
            # Outside legacy mode it never gets more of its plan queue than it had before the refresh.
            if queue.effective_share("").relative < wanted.effective_share("").relative - _ROUNDING:
                unlike.append(queue)
        elif queue.parent and (labels := _labels_with_stale_weight(queue)):
            if labels <= reweighed.get(queue.parent.path, set()):
                unlike.append(queue)
            else:
                astray.append(queue)
                workarounds.reweighed.setdefault(queue.parent.path, set()).update(labels)
    _mark_for_removal(unlike, goal, workarounds)
    return unlike + astray


def _labels_with_stale_weight(queue: YarnQueue) -> set[str]:
    """Returns the labels on which the queue would keep the share that its old weight gave it."""
    if not (queue.tree.is_legacy and queue.before_refresh and queue.parent) or queue.is_absolute or queue.is_v1_leaf:
        return set()
    return {
        label
        for label in queue.labels
        if queue.cached(weight_share, label) > queue.configured_share(label).fraction
        and not queue.parent.cached(weight_sum, label) > 1e-6
    }
