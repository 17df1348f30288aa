"""Plays the scenarios of both sides on both sides, to see which jobs would fare differently."""

from collections.abc import Iterator

from queueconf.core.changes.impact.model import JobImpact, MovedJob
from queueconf.core.changes.impact.pairing import QueuePairing
from queueconf.core.protocols.capabilities import SimulatesJobs
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.results.traces import JobOutcome
from queueconf.core.simulation import scenarios
from queueconf.core.simulation.job_replay import play_event
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import Scenario, Spec


def saved_jobs(scheduler: Scheduler, pairing: QueuePairing) -> JobImpact:
    if not isinstance(scheduler, SimulatesJobs):
        return JobImpact(are_modelled=False)
    old, new = pairing.old.composition, pairing.new.composition
    # Scenarios that differ only in what they expect have the same jobs.
    distinct = {(x.name, x.with_reply, x.before, x.submit): x for x in (*old.spec.scenarios, *new.spec.scenarios)}
    total = sum(isinstance(event, Submission) for each in distinct.values() for event in (*each.before, each.submit))
    if not total or _given(old.plain) == _given(new.plain):
        return JobImpact(total)
    for tree, when in ((pairing.new, "after"), (pairing.old, "before")):
        if tree.errors():
            return JobImpact(total, why_not_run=f"{scheduler.title} would not start {when} the change")
    pairs = [pair for each in distinct.values() for pair in _played(scheduler, pairing, each)]
    moved, unsure = [], 0
    for scenario, number, was, now in pairs:
        if now.result.differs_from(was.result, pairing.moves):
            moved.append(_move(scenario, number, was, now))
        elif not now.result.is_sure:
            unsure += 1
    return JobImpact(total, tuple(moved), unsure=unsure)


def _given(spec: Spec) -> object:
    return spec.model_copy(update={"scenarios": (), "waivers": ()}), list(spec.queues)


def _played(
    scheduler: Scheduler, pairing: QueuePairing, scenario: Scenario
) -> Iterator[tuple[str, int, JobOutcome, JobOutcome]]:
    before, after = (_outcomes(scheduler, tree.composition.spec, scenario) for tree in (pairing.old, pairing.new))
    for number, (was, now) in enumerate(zip(before, after, strict=True), 1):
        yield scenario.name, number, was, now


def _move(scenario: str, number: int, was: JobOutcome, now: JobOutcome) -> MovedJob:
    why = now.cause.detail if now.placed and now.result.is_sure else now.cause.in_one_line
    return MovedJob(scenario, number, now.submission.user, was.result, now.result, why)


def _outcomes(scheduler: Scheduler, spec: Spec, scenario: Scenario) -> list[JobOutcome]:
    simulation = scenarios.start_simulation(scheduler, spec, with_reply=scenario.with_reply)
    results = [play_event(simulation, event) for event in (*scenario.before, scenario.submit)]
    return [each for each in results if isinstance(each, JobOutcome)]
