"""Drafts the refreshes from one file to another, with a given set of workarounds. The order of the steps is fixed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from queueconf.core.results.rollout import StepKind
from queueconf.core.results.verdicts import MAX_STATED_CONDITIONS, Verdict
from queueconf.core.text.words import format_list
from queueconf.schedulers.yarn.check.refresh_reach import reach_of_refresh
from queueconf.schedulers.yarn.resolve.live_queues import with_live_queues
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.reach import Reach
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.rollout import step_keys
from queueconf.schedulers.yarn.rollout.dry_run import DryRun
from queueconf.schedulers.yarn.rollout.removals import RecreateReason, subtrees_to_remove, topmost_of

_ONE_REFRESH = " One refresh does it."


@dataclass
class Workarounds:
    """The queues, by path, that a plain stop, drain and apply would not get right."""

    # Queues that are removed for one refresh, and then added again.
    recreated: dict[str, RecreateReason] = field(default_factory=dict)
    # Dynamic v2 queues that the target could have, but that are in a refresh's way.
    evicted: set[str] = field(default_factory=set)
    # Parents whose children would keep the shares of their old weights, with the labels on which they would.
    reweighed: dict[str, set[str]] = field(default_factory=dict)
    # Queues that make YARN refuse every refresh that still has them, and so cannot be stopped.
    unstoppable: set[str] = field(default_factory=set)

    def __len__(self) -> int:
        return len(self.recreated) + len(self.evicted) + len(self.unstoppable) + sum(map(len, self.reweighed.values()))


def draft_steps(old: YarnTree, target: YarnTree, workarounds: Workarounds) -> tuple[DryRun, YarnTree]:
    """Returns the dry run and its goal, which is a start with the target plus the dynamic queues that stay.

    Raises StepRefused.
    """
    dry_run = DryRun(old)
    gone = _remove_unstoppable(dry_run, target, workarounds)
    tops = subtrees_to_remove(dry_run.tree, target, workarounds.recreated.keys() | workarounds.evicted)
    gone |= {queue.path for top in tops for queue in top.subtree()}
    staying = tuple(queue for queue in target.spec.live or () if queue.dynamic and queue.path not in gone)
    goal = target
    if staying:
        goal = with_live_queues(YarnTree(target.config.for_spec(target.spec.model_copy(update={"live": staying}))))
    dry_run.stop_and_drain(tops)
    leaving = [top.path for top in tops]
    _prepare_old_tree(dry_run, leaving, goal, workarounds)
    reach = reach_of_refresh(dry_run.tree, target.config)
    wrong = _queues_in_wrong_state(dry_run, goal, gone, reach)
    recreated = topmost_of(target, workarounds.recreated)
    zeroed = _paths_with_zeroed_weight(dry_run.tree, goal, gone, reach)
    if not (wrong or zeroed or any(dry_run.tree.find(queue.path) for queue in recreated)):
        text = "Apply the new configuration."
        if not dry_run.steps:
            text += _ONE_REFRESH
        elif leaving:
            text += f" It removes or replaces {format_list(leaving)}."
        dry_run.apply_target(target.config, text)
        return dry_run, goal
    lists = step_keys.ChildLists(dry_run.tree, target)
    stand_in_keys, stand_ins = step_keys.replace_with_stand_ins(recreated, lists)
    starts = [queue.path for queue in wrong if not queue.stopped]
    dry_run.apply_interim(
        StepKind.START if starts and not recreated else StepKind.APPLY,
        _describe_interim({path: workarounds.recreated[path] for path in stand_ins}, starts, zeroed),
        list(stand_ins) or starts,
        stand_in_keys | lists.changes() | step_keys.set_states(wrong, goal),
        base=target.config,
        stand_ins=stand_ins,
    )
    dry_run.apply_target(target.config, _describe_final(list(stand_ins), drops_keys=bool(wrong)))
    return dry_run, goal


def _remove_unstoppable(dry_run: DryRun, target: YarnTree, workarounds: Workarounds) -> set[str]:
    """Returns the removed paths. YARN lets a running queue go if the file that removes it also sets it to STOPPED."""
    if not workarounds.unstoppable:
        return set()
    tops = topmost_of(dry_run.tree, workarounds.unstoppable)
    paths, lists = [top.path for top in tops], step_keys.ChildLists(dry_run.tree, target)
    dry_run.drain_unstopped(paths)
    stand_in_keys, stand_ins = step_keys.replace_with_stand_ins(tops, lists)
    them = "it" if len(paths) == 1 else "them"
    text = f"Take out {format_list(paths)}, since YARN refuses every refresh with {them}. A stopped leaf stands in."
    marked = stand_in_keys | lists.changes() | step_keys.stop_queues(tops)
    dry_run.apply_interim(StepKind.APPLY, text, paths, marked, stand_ins=stand_ins)
    return {queue.path for top in tops for queue in top.subtree()}


def _prepare_old_tree(dry_run: DryRun, leaving: Sequence[str], goal: YarnTree, workarounds: Workarounds) -> None:
    """Adds the step that makes dynamic queues static and sets interim weights, if either is needed."""
    tree = dry_run.tree
    dynamic = [queue for path in leaving if (top := tree.find(path)) for queue in _dynamic_to_make_static(top)]
    parents = [parent for path in sorted(workarounds.reweighed) if (parent := tree.find(path))]
    if not (dynamic or parents):
        return
    lists = step_keys.ChildLists(tree, goal)
    prepared = step_keys.make_static(dynamic, lists)
    spares = []
    for parent in parents:
        weights, spare = step_keys.set_interim_weights(parent, sorted(workarounds.reweighed[parent.path]), goal, lists)
        prepared |= weights
        spares.append(spare)
    paths, reweighed = [queue.path for queue in dynamic], [parent.path for parent in parents]
    sentences = []
    if paths:
        sentences.append(f"Make {format_list(paths)} static, since no refresh removes a dynamic queue.")
    if reweighed:
        sentences.append(
            f"Set the weights under {format_list(reweighed)} to the new shares, since YARN never lets a queue fall "
            f"below what its last weight gave it. The rest goes to {format_list(spares)}, "
            "stopped and only for this step."
        )
    dry_run.apply_interim(StepKind.APPLY, " ".join(sentences), paths or reweighed, prepared | lists.changes())


def _dynamic_to_make_static(top: YarnQueue) -> list[YarnQueue]:
    """Removing a static parent removes its dynamic children, but YARN may still find those further down."""
    dynamic = [queue for queue in top.subtree() if queue.is_v2_child]
    is_nested = any(queue.parent and queue.parent.dynamic for queue in dynamic)
    return dynamic if top.dynamic or is_nested else []


def _queues_in_wrong_state(dry_run: DryRun, goal: YarnTree, gone: set[str], reach: Reach) -> list[YarnQueue]:
    """Returns the goal's queues that need a state key, since a refresh changes a state only where a key says so."""
    wrong = []
    for queue in dry_run.tree.walk(reach):
        new = None if queue.path in gone else goal.find(queue.path)
        if new is None or new.has_own("state"):
            continue
        misses_the_stop = not queue.stopped and queue.parent is not None and queue.parent.stopped
        if (new.stopped and misses_the_stop) or (not new.stopped and dry_run.may_be_stopped(queue)):
            wrong.append(new)
    return wrong


def _paths_with_zeroed_weight(running: YarnTree, goal: YarnTree, gone: set[str], reach: Reach) -> list[str]:
    """In legacy mode, a queue whose weight becomes 0 keeps its old share until a second refresh."""
    if not goal.is_legacy:
        return []
    return [
        new.path
        for new in goal.walk(reach)
        if (zeroes := [label for label in new.labels if new.configured_share(label).weight == 0])
        and new.path not in gone
        and (old := running.find(new.path))
        and any(old.configured_share(label).weight != 0 for label in zeroes)
    ]


def with_caveat(text: str, verdict: Verdict) -> str:
    """Puts the verdict's doubts or conditions, if it has any, before the first step's text."""
    if verdict.cannot_tell:
        caveat = f"Cannot tell whether these steps will do. {' '.join(verdict.doubts[:MAX_STATED_CONDITIONS])}"
    elif verdict.conditions:
        caveat = f"YARN would take these steps{verdict.condition_clause}."
    else:
        return text
    return f"{caveat} {text.removesuffix(_ONE_REFRESH)}"


def _describe_interim(recreated: Mapping[str, RecreateReason], starts: Sequence[str], zeroed: Sequence[str]) -> str:
    paths, sentences = list(recreated), []
    if recreated:
        reasons = ", and ".join(dict.fromkeys(recreated.values()))
        sentences.append(
            f"Apply the new configuration without {format_list(paths)}, since {reasons}. "
            "A stopped leaf holds the share meanwhile, so do all of this step and the next without a pause."
        )
    if starts:
        opening = "This also starts" if recreated else "Apply the new configuration, with RUNNING spelt out to start"
        sentences.append(
            f"{opening} {format_list(starts)}. A stopped queue stays stopped until its own key says RUNNING."
        )
    if zeroed and not sentences:
        return f"Apply the new configuration. The weight 0 of {format_list(zeroed)} needs a second refresh."
    return " ".join(sentences) or "Apply the new configuration, with STOPPED spelt out for queues that would run on."


def _describe_final(recreated: Sequence[str], *, drops_keys: bool) -> str:
    if recreated:
        return f"Apply the new configuration as it is. This adds {format_list(recreated)} again."
    if drops_keys:
        return "Apply the new configuration as it is. This only drops the state keys of the step before."
    return "Apply the same configuration once more."
