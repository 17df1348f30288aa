"""Decides between no steps, refreshes and a restart."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from queueconf.core.results.rollout import RolloutPlan, RolloutStep
from queueconf.core.results.verdicts import Verdict, VerdictAnswer
from queueconf.core.spec.model import Spec
from queueconf.core.text.words import format_count
from queueconf.schedulers.yarn.check.caveats import check_default_calculator
from queueconf.schedulers.yarn.resolve.legacy_shares import child_capacity_types
from queueconf.schedulers.yarn.resolve.live_queues import with_live_queues
from queueconf.schedulers.yarn.resolve.resourcemanagers import read_deployment
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.rollout import notes, restart, standbys, step_texts
from queueconf.schedulers.yarn.rollout.instructions import cluster_notes, rules_file, with_instructions
from queueconf.schedulers.yarn.rollout.search import NoRefreshSequence, find_refresh_steps
from queueconf.schedulers.yarn.rollout.step_checks import StartedTree, also_starts
from queueconf.schedulers.yarn.running_trees import reported_tree, with_current_cluster


def plan(old: Spec, new: Spec) -> RolloutPlan:
    found = _plan(*_without_impossible_queues(*with_current_cluster(old, new)))
    steps = (*found.steps[:-1], replace(found.steps[-1], spec=new)) if found.steps else ()
    return replace(found, steps=steps, notes=(*found.notes, *notes.site_assumption(old, new)))


def _plan(old_now: Spec, new_now: Spec) -> RolloutPlan:
    running, target = reported_tree(old_now), StartedTree(new_now)
    if _read_by_yarn(running) == _read_by_yarn(target):
        return RolloutPlan()
    if errors := target.errors():
        more = f" There {'is' if len(errors) == 2 else 'are'} {format_count(len(errors) - 1, 'more error')}."
        return RolloutPlan(
            impossible=f"YARN would not start with the target. {errors[0].message}{more * (len(errors) > 1)}"
        )
    if read_deployment(target.config).has_standbys and (refusal := standbys.failover_refusal(new_now, new_now)):
        return RolloutPlan(impossible=f"{notes.NEVER_ACTIVE} {refusal}")
    by_file = YarnTree(old_now) if old_now.live else running
    if not also_starts(by_file, target) and (errors := StartedTree(old_now).errors()):
        cause = (
            "YARN would not have started with the old configuration, so it is unknown what a refresh would meet. "
            f"{errors[0].message} If a ResourceManager is up, plan from the file that it really runs."
        )
    elif not (cause := " ".join(restart.causes(running, target))):
        try:
            rehearsal, goal, detours = find_refresh_steps(by_file, running, target)
        except NoRefreshSequence as obstacle:
            cause = f"No sequence of refreshes was found that YARN would take. {obstacle}"
        else:
            remarks = [
                *notes.alternatives(detours, read_deployment(running.config)),
                *notes.differences_from_restart(running, rehearsal.tree, goal),
                *notes.unknown_maximum(detours, running),
            ]
            doubts = [*rehearsal.doubts, *notes.unmodelled_changes(running, target)]
            return _finished(rehearsal.steps, by_file, running, target, remarks, doubts)
    remarks = list(notes.standby_warning(target))
    return replace(_finished(restart.restart_steps(by_file, target), by_file, running, target, remarks), restart=cause)


def _without_impossible_queues(old: Spec, new: Spec) -> tuple[Spec, Spec]:
    """A way back is planned from the reply of the way there, which removed the dynamic queues beside percentages."""
    if not old.live:
        return old, new
    tree = with_live_queues(YarnTree(old))
    queues = (tree.find(each.path) for each in old.live if each.dynamic and tree.is_legacy)
    parents = {queue.parent for queue in queues if queue and queue.parent and queue.is_v2_child}
    mixed = [parent for parent in parents if len(child_capacity_types(parent)) > 1]
    gone = {each.path for parent in mixed for child in parent.children if child.dynamic for each in child.subtree()}
    if not gone:
        return old, new
    update = {"live": tuple(each for each in old.live if each.path not in gone)}
    return old.model_copy(update=update), new.model_copy(update=update)


def _read_by_yarn(tree: YarnTree) -> tuple[object, ...]:
    config = tree.config
    return tree.spec.version, config.own, config.site.set, set(config.site.final), rules_file(tree)


def _finished(
    drafts: Sequence[RolloutStep],
    by_file: YarnTree,
    running: YarnTree,
    target: StartedTree,
    remarks: Iterable[str],
    doubts: Sequence[str] = (),
) -> RolloutPlan:
    own = target.verdict()
    conditions = (*own.conditions, *(each.condition for each in check_default_calculator(target, running)))
    verdict = Verdict(
        VerdictAnswer.CANNOT_TELL if doubts else own.answer,
        tuple(dict.fromkeys(conditions)),
        tuple(dict.fromkeys([*own.doubts, *doubts])),
    )
    first = replace(drafts[0], text=step_texts.with_caveat(drafts[0].text, verdict))
    steps, on_payloads = with_instructions([first, *drafts[1:]], by_file)
    every_note = (
        *remarks,
        *notes.failover_gaps(steps, by_file),
        *notes.assumptions(running, target),
        *on_payloads,
        *cluster_notes(steps, by_file),
    )
    return RolloutPlan(steps, notes=every_note, hosts=read_deployment(target.config).names, verdict=verdict)
