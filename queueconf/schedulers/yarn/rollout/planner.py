"""Decides between no steps, refreshes and a restart."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from queueconf.core.results.rollout import Plan, Step
from queueconf.core.results.verdicts import Answer, Verdict
from queueconf.core.spec.model import Spec
from queueconf.core.text.words import counted
from queueconf.schedulers.yarn.check.unknowns import default_calculator
from queueconf.schedulers.yarn.resolve.live import with_live_queues
from queueconf.schedulers.yarn.resolve.shares import child_styles
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.resourcemanagers import deployment
from queueconf.schedulers.yarn.rollout import notes, restart, standbys, wording
from queueconf.schedulers.yarn.rollout.instructions import about_the_cluster, rules_file, with_instructions
from queueconf.schedulers.yarn.rollout.search import NoRoute, search
from queueconf.schedulers.yarn.rollout.verdicts import StartedTree, starts_too
from queueconf.schedulers.yarn.simulate.running import as_of_now, as_reported


def plan(old: Spec, new: Spec) -> Plan:
    found = _plan(*_without_impossible_queues(*as_of_now(old, new)))
    steps = (*found.steps[:-1], replace(found.steps[-1], spec=new)) if found.steps else ()
    return replace(found, steps=steps, notes=(*found.notes, *notes.about_site(old, new)))


def _plan(old_now: Spec, new_now: Spec) -> Plan:
    running, target = as_reported(old_now), StartedTree(new_now)
    if _read_by_yarn(running) == _read_by_yarn(target):
        return Plan()
    if errors := target.errors():
        more = f" There {'is' if len(errors) == 2 else 'are'} {counted(len(errors) - 1, 'more error')}."
        return Plan(impossible=f"YARN would not start with the target. {errors[0].message}{more * (len(errors) > 1)}")
    if deployment(target.config).has_standbys and (refusal := standbys.failover_refusal(new_now, new_now)):
        return Plan(impossible=f"{notes.NEVER_ACTIVE} {refusal}")
    by_file = YarnTree(old_now) if old_now.live else running
    if not starts_too(by_file, target) and (errors := StartedTree(old_now).errors()):
        cause = (
            "YARN would not have started with the old configuration, so it is unknown what a refresh would meet. "
            f"{errors[0].message} If a ResourceManager is up, plan from the file that it really runs."
        )
    elif not (cause := " ".join(restart.causes(running, target))):
        try:
            rehearsal, goal, detours = search(by_file, running, target)
        except NoRoute as obstacle:
            cause = f"No sequence of refreshes was found that YARN would take. {obstacle}"
        else:
            remarks = [
                *notes.alternatives(detours, deployment(running.config)),
                *notes.left_over(running, rehearsal.tree, goal),
                *notes.unknown_maximum(detours, running),
            ]
            doubts = [*rehearsal.doubts, *notes.unmodelled(running, target)]
            return _finished(rehearsal.steps, by_file, running, target, remarks, doubts)
    remarks = list(notes.if_there_are_standbys(target))
    return replace(_finished(restart.steps(by_file, target), by_file, running, target, remarks), restart=cause)


def _without_impossible_queues(old: Spec, new: Spec) -> tuple[Spec, Spec]:
    """A way back is planned from the reply of the way there, which removed the dynamic queues beside percentages."""
    if not old.live:
        return old, new
    tree = with_live_queues(YarnTree(old))
    queues = (tree.find(each.path) for each in old.live if each.dynamic and tree.is_legacy)
    parents = {queue.parent for queue in queues if queue and queue.parent and queue.is_v2_child}
    mixed = [parent for parent in parents if len(child_styles(parent)) > 1]
    gone = {each.path for parent in mixed for child in parent.children if child.dynamic for each in child.subtree()}
    if not gone:
        return old, new
    update = {"live": tuple(each for each in old.live if each.path not in gone)}
    return old.model_copy(update=update), new.model_copy(update=update)


def _read_by_yarn(tree: YarnTree) -> tuple[object, ...]:
    config = tree.config
    return tree.spec.version, config.own, config.site.set, set(config.site.final), rules_file(tree)


def _finished(
    drafts: Sequence[Step],
    by_file: YarnTree,
    running: YarnTree,
    target: StartedTree,
    remarks: Iterable[str],
    doubts: Sequence[str] = (),
) -> Plan:
    own = target.verdict()
    conditions = (*own.conditions, *(each.condition for each in default_calculator(target, running)))
    verdict = Verdict(
        Answer.CANNOT_TELL if doubts else own.answer,
        tuple(dict.fromkeys(conditions)),
        tuple(dict.fromkeys([*own.doubts, *doubts])),
    )
    first = replace(drafts[0], text=wording.with_caveat(drafts[0].text, verdict))
    steps, on_payloads = with_instructions([first, *drafts[1:]], by_file)
    every_note = (
        *remarks,
        *notes.failover_gaps(steps, by_file),
        *notes.assumed(running, target),
        *on_payloads,
        *about_the_cluster(steps, by_file),
    )
    return Plan(steps, notes=every_note, hosts=deployment(target.config).names, verdict=verdict)
