"""Plans a rollout: decides between no steps, a series of refreshes, and a restart."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from queueconf.core.results.rollout import RolloutPlan, RolloutStep
from queueconf.core.results.verdicts import Verdict, VerdictAnswer
from queueconf.core.spec.model import Spec
from queueconf.core.text.words import format_count
from queueconf.schedulers.yarn.check.caveats import check_default_calculator
from queueconf.schedulers.yarn.checked_tree import CheckedYarnTree
from queueconf.schedulers.yarn.resolve.config import Config
from queueconf.schedulers.yarn.resolve.legacy_shares import child_capacity_types
from queueconf.schedulers.yarn.resolve.live_queues import with_live_queues
from queueconf.schedulers.yarn.resolve.resourcemanagers import read_deployment
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.rollout import notes, refresh_steps, restart, standbys
from queueconf.schedulers.yarn.rollout.instructions import cluster_notes, rules_file, with_instructions
from queueconf.schedulers.yarn.rollout.search import NoRefreshSequence, find_refresh_steps
from queueconf.schedulers.yarn.running_trees import reported_tree, with_current_cluster


def plan(old: Spec, new: Spec, similar: Sequence[Config] = (), *, by_hand: bool = True) -> RolloutPlan:
    """Without `by_hand`, queueconf has just read the cluster and sends the steps itself, so fewer notes apply."""
    old_now, new_now = with_current_cluster(old, new)
    target = Config.of(new_now, similar)
    found = _plan(*_without_impossible_queues(Config.of(old_now, [*similar, target]), target), by_hand=by_hand)
    steps = (*found.steps[:-1], replace(found.steps[-1], spec=new)) if found.steps else ()
    return replace(found, steps=steps, notes=(*found.notes, *notes.site_assumption(old, new)))


def _plan(old_now: Config, new_now: Config, *, by_hand: bool) -> RolloutPlan:
    running, target = reported_tree(old_now), CheckedYarnTree(new_now)
    if _inputs_to_yarn(running) == _inputs_to_yarn(target):
        return RolloutPlan()
    if errors := target.errors():
        impossible = f"YARN would not start with the target. {errors[0].message}"
        if len(errors) > 1:
            impossible += f" There {'is' if len(errors) == 2 else 'are'} {format_count(len(errors) - 1, 'more error')}."
        return RolloutPlan(impossible=impossible)
    if read_deployment(target.config).has_standbys and (refusal := standbys.failover_refusal(new_now, new_now)):
        return RolloutPlan(impossible=f"{notes.NEVER_ACTIVE} {refusal}")
    old_file = YarnTree(old_now) if old_now.spec.live else running
    if errors := CheckedYarnTree(old_now).errors():
        cause = (
            "YARN would not have started with the old configuration, so it is unknown what a refresh would meet. "
            f"{errors[0].message} If a ResourceManager is up, plan from the file that it really runs."
        )
    elif not (cause := " ".join(restart.restart_reasons(running, target))):
        try:
            dry_run, goal, workarounds = find_refresh_steps(old_file, running, target)
        except NoRefreshSequence as obstacle:
            cause = f"No sequence of refreshes was found that YARN would take. {obstacle}"
        else:
            remarks = [
                *notes.alternatives(workarounds, read_deployment(running.config)),
                *notes.differences_from_restart(running, dry_run.tree, goal),
                *notes.unknown_maximum(workarounds, running),
            ]
            doubts = [*dry_run.doubts, *notes.unmodelled_changes(running, target)]
            return _finish_plan(dry_run.steps, old_file, running, target, remarks, doubts, by_hand=by_hand)
    steps, remarks = restart.restart_steps(old_file, target), list(notes.standby_warning(target))
    return replace(_finish_plan(steps, old_file, running, target, remarks, by_hand=by_hand), restart=cause)


def _without_impossible_queues(old: Config, new: Config) -> tuple[Config, Config]:
    """Drops from the snapshot the dynamic queues that the old file cannot have, since their siblings are percentages.

    A rollback is planned with the snapshot from before the change that removed them.
    """
    if not old.spec.live:
        return old, new
    tree = with_live_queues(YarnTree(old))
    queues = (tree.find(live.path) for live in old.spec.live if live.dynamic and tree.is_legacy)
    parents = {queue.parent for queue in queues if queue and queue.parent and queue.is_v2_child}
    mixed = [parent for parent in parents if len(child_capacity_types(parent)) > 1]
    gone = {live.path for parent in mixed for child in parent.children if child.dynamic for live in child.subtree()}
    if not gone:
        return old, new
    update = {"live": tuple(live for live in old.spec.live if live.path not in gone)}
    return old.for_spec(old.spec.model_copy(update=update)), new.for_spec(new.spec.model_copy(update=update))


def _inputs_to_yarn(tree: YarnTree) -> tuple[object, ...]:
    config = tree.config
    return tree.spec.version, config.own, config.site.set, set(config.site.final), rules_file(tree)


def _finish_plan(
    drafts: Sequence[RolloutStep],
    old_file: YarnTree,
    running: YarnTree,
    target: CheckedYarnTree,
    remarks: Iterable[str],
    doubts: Sequence[str] = (),
    *,
    by_hand: bool,
) -> RolloutPlan:
    own = target.verdict()
    conditions = (*own.conditions, *(finding.condition for finding in check_default_calculator(target, running)))
    verdict = Verdict(
        VerdictAnswer.CANNOT_TELL if doubts else own.answer,
        tuple(dict.fromkeys(conditions)),
        tuple(dict.fromkeys([*own.doubts, *doubts])),
    )
    first = replace(drafts[0], text=refresh_steps.with_caveat(drafts[0].text, verdict))
    steps, no_payloads = with_instructions([first, *drafts[1:]], old_file, target)
    every_note = (
        *remarks,
        *notes.failover_gaps(steps, old_file),
        *notes.assumptions(running, target, by_hand=by_hand),
        *([no_payloads] if no_payloads else []),
        *cluster_notes(steps, read_deployment(old_file.config), by_hand=by_hand),
    )
    return RolloutPlan(steps, notes=every_note, hosts=read_deployment(target.config).names, verdict=verdict)
