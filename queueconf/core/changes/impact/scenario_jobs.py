"""Runs the saved scenarios of both specs on both specs, to find the jobs that would end differently."""

from queueconf.core.changes.impact.model import JobImpact, MovedJob
from queueconf.core.changes.impact.pairing import QueuePairing
from queueconf.core.protocols.capabilities import SimulatesJobs
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.simulation import scenarios
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import Spec


def compare_scenario_jobs(scheduler: Scheduler, pairing: QueuePairing) -> JobImpact:
    if not isinstance(scheduler, SimulatesJobs):
        return JobImpact(are_modelled=False)
    old, new = pairing.old.composition, pairing.new.composition
    # Scenarios that differ only in what they expect have the same jobs.
    distinct = {
        (scenario.name, scenario.with_reply, scenario.before, scenario.submit): scenario
        for scenario in (*old.spec.scenarios, *new.spec.scenarios)
    }
    total = len(distinct) + sum(
        1 for scenario in distinct.values() for event in scenario.before if isinstance(event, Submission)
    )
    if not total or _simulator_input(old.plain) == _simulator_input(new.plain):
        return JobImpact(total)
    for tree, when in ((pairing.new, "after"), (pairing.old, "before")):
        if tree.errors():
            return JobImpact(total, why_not_run=f"{scheduler.title} would not start {when} the change")
    moved, unsure = [], 0
    for scenario in distinct.values():
        before, after = (scenarios.play_scenario(scheduler, side.spec, scenario).outcomes for side in (old, new))
        for number, (was, now) in enumerate(zip(before, after, strict=True), 1):
            if now.result.differs_from(was.result, pairing.moves):
                why = now.cause.detail if now.placed and now.result.is_sure else now.cause.in_one_line
                moved.append(MovedJob(scenario.name, number, now.submission.user, was.result, now.result, why))
            elif not now.result.is_sure:
                unsure += 1
    return JobImpact(total, tuple(moved), unsure=unsure)


def _simulator_input(spec: Spec) -> object:
    """Returns all that can affect a job, for comparing. The queues' order is added, since dicts compare without it."""
    return spec.model_copy(update={"scenarios": (), "waivers": ()}), list(spec.queues)
