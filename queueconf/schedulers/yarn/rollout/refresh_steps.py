"""The refreshes from one file to another, given which detours to take. The order of the steps is fixed."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from queueconf.core.results.rollout import StepKind
from queueconf.schedulers.yarn.resolve.live_queues import with_live_queues
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.rollout import step_keys, step_texts
from queueconf.schedulers.yarn.rollout.dry_run import DryRun
from queueconf.schedulers.yarn.rollout.removals import RecreateReason, subtrees_to_remove, topmost_matching


@dataclass
class Workarounds:
    """What the plain way of stop, drain and apply would not get right. All go by path."""

    # Queues that are gone for one refresh.
    anew: dict[str, RecreateReason] = field(default_factory=dict)
    # Dynamic v2 queues that the target could have, but that are in a refresh's way.
    evicted: set[str] = field(default_factory=set)
    # Parents whose children would keep the shares of their old weights, with the labels on which they would.
    reweighed: dict[str, set[str]] = field(default_factory=dict)
    # Queues that make YARN refuse every refresh that still has them, and so cannot be stopped.
    unstoppable: set[str] = field(default_factory=set)

    def __len__(self) -> int:
        return len(self.anew) + len(self.evicted) + len(self.unstoppable) + sum(map(len, self.reweighed.values()))


def draft_steps(old: YarnTree, target: YarnTree, detours: Workarounds) -> tuple[DryRun, YarnTree]:
    """Also gives the goal: a start with the target, and then the dynamic queues that stay. Raises StepRefused."""
    rehearsal = DryRun(old)
    gone = _take_out_unstoppable(rehearsal, target, detours)
    tops = subtrees_to_remove(rehearsal.tree, target, detours.anew.keys() | detours.evicted)
    gone |= {queue.path for top in tops for queue in top.subtree()}
    goal = _goal(target, gone)
    rehearsal.empty(tops)
    _prepare(rehearsal, [top.path for top in tops], goal, detours)
    wrong = _in_wrong_state(rehearsal, goal, gone)
    anew = list(topmost_matching(target, lambda queue: queue.path in detours.anew))
    zeroed = _zeroed(rehearsal.tree, goal, gone)
    if not (wrong or zeroed or any(rehearsal.tree.find(queue.path) for queue in anew)):
        rehearsal.arrive(target.spec, step_texts.apply([top.path for top in tops], is_alone=not rehearsal.steps))
        return rehearsal, goal
    lists = step_keys.ChildLists(rehearsal.tree, target)
    aside, stand_ins = step_keys.replace_with_stand_ins(anew, lists)
    starts = [queue.path for queue in wrong if not queue.stopped]
    rehearsal.detour(
        StepKind.START if starts and not anew else StepKind.APPLY,
        step_texts.apply_interim({path: detours.anew[path] for path in stand_ins}, starts, zeroed),
        list(stand_ins) or starts,
        aside | lists.changes() | step_keys.set_states(wrong, goal),
        base=target.spec,
        stand_ins=stand_ins,
    )
    rehearsal.arrive(target.spec, step_texts.apply_final(list(stand_ins), drops_keys=bool(wrong)))
    return rehearsal, goal


def _goal(target: YarnTree, gone: set[str]) -> YarnTree:
    staying = tuple(each for each in target.spec.live or () if each.dynamic and each.path not in gone)
    return with_live_queues(YarnTree(target.spec.model_copy(update={"live": staying}))) if staying else target


def _take_out_unstoppable(rehearsal: DryRun, target: YarnTree, detours: Workarounds) -> set[str]:
    """YARN also removes a running queue that the new file calls STOPPED."""
    if not detours.unstoppable:
        return set()
    tops = list(topmost_matching(rehearsal.tree, lambda queue: queue.path in detours.unstoppable))
    paths, lists = [top.path for top in tops], step_keys.ChildLists(rehearsal.tree, target)
    rehearsal.drain_unstopped(paths)
    aside, stand_ins = step_keys.replace_with_stand_ins(tops, lists)
    marked = aside | lists.changes() | step_keys.stop_queues(tops)
    rehearsal.detour(StepKind.APPLY, step_texts.remove_unstoppable(paths), paths, marked, stand_ins=stand_ins)
    return {queue.path for top in tops for queue in top.subtree()}


def _prepare(rehearsal: DryRun, leaving: Sequence[str], goal: YarnTree, detours: Workarounds) -> None:
    """What has to be done to the old tree, once nothing runs in the queues that leave."""
    tree = rehearsal.tree
    dynamic = [queue for path in leaving if (top := tree.find(path)) for queue in _to_list(top)]
    parents = [parent for path in sorted(detours.reweighed) if (parent := tree.find(path))]
    if not (dynamic or parents):
        return
    lists = step_keys.ChildLists(tree, goal)
    prepared = step_keys.make_static(dynamic, lists)
    spares = []
    for parent in parents:
        weights, spare = step_keys.set_interim_weights(parent, sorted(detours.reweighed[parent.path]), goal, lists)
        prepared |= weights
        spares.append(spare)
    paths = [queue.path for queue in dynamic]
    text = step_texts.prepare(paths, [parent.path for parent in parents], spares)
    rehearsal.detour(StepKind.APPLY, text, paths or [parent.path for parent in parents], prepared | lists.changes())


def _to_list(top: YarnQueue) -> list[YarnQueue]:
    """A static parent takes its dynamic children with it, but YARN may still find those further down."""
    dynamic = [queue for queue in top.subtree() if queue.is_v2_child]
    is_nested = any(queue.parent and queue.parent.dynamic for queue in dynamic)
    return dynamic if top.dynamic or is_nested else []


def _in_wrong_state(rehearsal: DryRun, goal: YarnTree, gone: set[str]) -> list[YarnQueue]:
    """The goal's queues that need a key to get their state, since a refresh changes it only where one says so."""
    wrong = []
    for queue in rehearsal.tree.walk():
        new = None if queue.path in gone else goal.find(queue.path)
        if new is None or new.has_own("state"):
            continue
        misses_the_stop = not queue.stopped and queue.parent is not None and queue.parent.stopped
        if misses_the_stop if new.stopped else rehearsal.may_be_stopped(queue):
            wrong.append(new)
    return wrong


def _zeroed(running: YarnTree, goal: YarnTree, gone: set[str]) -> list[str]:
    """The first refresh with 0w leaves a queue what its last weight gave it, however long ago that was."""
    return [
        new.path
        for new in (goal.walk() if goal.is_legacy else ())
        if (zeroes := [label for label in new.labels if new.configured_share(label).weight == 0])
        and new.path not in gone
        and (old := running.find(new.path))
        and any(old.configured_share(label).weight != 0 for label in zeroes)
    ]
