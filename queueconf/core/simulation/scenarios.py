"""Runs a spec's saved scenarios, and checks that each job ends as its scenario expects."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from queueconf.core.protocols.assumed_size import KnownShare
from queueconf.core.protocols.capabilities import RecallsSimulations, SimulatesJobs, require
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.protocols.tree import Simulation
from queueconf.core.resources.amounts import Resources
from queueconf.core.results.findings import Finding, Severity
from queueconf.core.results.provenance import format_percent
from queueconf.core.results.traces import JobOutcome, JobResult, JobStatus
from queueconf.core.simulation.job_replay import play_event
from queueconf.core.spec.model import Expectation, Scenario, Spec

BROKEN_CODE = "broken-scenario"
BROKEN_MEANING = (
    "A saved submission does not end as its scenario expects. The scheduler itself would take the configuration."
)
# Shares are 32-bit floats, so an exact 10% can be a hair less.
_FLOAT_TOLERANCE = 1e-6


@dataclass(frozen=True)
class ScenarioResult:
    """Whether a scenario holds, is broken, or cannot be judged."""

    scenario: Scenario
    outcome: JobOutcome
    # Why the scenario is broken, in a sentence.
    fault: str = ""
    # Why queueconf cannot tell whether it holds. A scenario that holds has no fault and no doubt.
    doubt: str = ""

    @property
    def holds(self) -> bool:
        return not (self.fault or self.doubt)

    @property
    def finding(self) -> Finding:
        message = f"The scenario “{self.scenario.name}” is broken. {self.fault}"
        return Finding(BROKEN_CODE, Severity.ERROR, message, scenario=self.scenario.name, trace=self.outcome.trace)


class PlayedScenario(NamedTuple):
    """What became of a scenario's jobs, whatever it expects."""

    outcomes: tuple[JobOutcome, ...]
    # What the last job's queue is guaranteed of the job's partition, if there is such a queue and partition.
    share: KnownShare | None


def start_simulation(scheduler: Scheduler, spec: Spec, *, with_reply: bool) -> Simulation:
    """Starts a simulation, from the scheduler snapshot if `with_reply` is set, and else from the static tree."""
    return require(scheduler, SimulatesJobs).simulate(_starting_spec(spec, with_reply=with_reply))


def _starting_spec(spec: Spec, *, with_reply: bool) -> Spec:
    return spec if with_reply or spec.live is None else spec.model_copy(update={"live": None})


def play_scenario(scheduler: Scheduler, spec: Spec, scenario: Scenario) -> PlayedScenario:
    events = (*scenario.before, scenario.submit)

    def play(simulation: Simulation) -> PlayedScenario:
        played = [play_event(simulation, event) for event in events]
        outcomes, tree = tuple(job for job in played if isinstance(job, JobOutcome)), simulation.tree
        queue, label = tree.find(outcomes[-1].placed or ""), outcomes[-1].result.partition
        return PlayedScenario(
            outcomes, scheduler.sizing.share(queue, label) if queue and label in tree.partitions else None
        )

    if isinstance(scheduler, RecallsSimulations):
        return scheduler.recall_or_simulate(_starting_spec(spec, with_reply=scenario.with_reply), events, play)
    return play(start_simulation(scheduler, spec, with_reply=scenario.with_reply))


def run_scenarios(scheduler: Scheduler, spec: Spec) -> list[ScenarioResult]:
    """Runs each scenario in a fresh simulation. Call it only for a spec that the scheduler would start with."""
    scheduler = scheduler.reusing(scheduler.resolve(spec))
    return [run_scenario(scheduler, spec, scenario) for scenario in spec.scenarios]


def broken_findings(results: Iterable[ScenarioResult]) -> Iterator[Finding]:
    return (result.finding for result in results if result.fault)


def run_scenario(scheduler: Scheduler, spec: Spec, scenario: Scenario) -> ScenarioResult:
    """Runs one scenario. It is broken only if it fails whatever the files that were not supplied may say."""
    (*earlier, outcome), share = play_scenario(scheduler, spec, scenario)
    crashes = [job for job in (*earlier, outcome) if job.is_fatal]
    if crash := next((job for job in crashes if job.result.is_sure), None):
        return ScenarioResult(
            scenario, crash, f"The job of {crash.submission.user} would bring {scheduler.title} down."
        )
    expect = scenario.expect
    possibilities = (outcome.result,) if outcome.result.is_sure else outcome.possibilities
    if possibilities and not any(_meets(possible, expect) for possible in possibilities):
        return ScenarioResult(scenario, outcome, _describe_mismatch(expect, outcome))
    result = ScenarioResult(scenario, outcome)
    if expect.guaranteed:
        # An earlier job may or may not have created a queue that takes a part of the guarantee.
        if doubted := next((job for job in earlier if not job.result.is_sure), None):
            return ScenarioResult(scenario, outcome, doubt=f"An earlier job is in doubt. {doubted.cause.in_one_line}.")
        result = _check_guarantee(scenario, outcome, share)
    unsure = next((job for job in (outcome, *crashes) if not job.result.is_sure), None)
    # A guarantee that falls short breaks the scenario despite the doubt, as long as the job can get no other queue.
    if unsure and not (result.fault and possibilities):
        return ScenarioResult(scenario, outcome, doubt=f"{unsure.cause.in_one_line}.")
    return result


def describe_expectation(expect: Expectation, scheduler: Scheduler) -> str:
    """Returns the words that complete "The job …"."""
    if expect.rejected:
        return "is rejected"
    words = f"lands in {expect.placed}" if expect.placed else "is accepted"
    if expect.waits:
        words += " and waits"
    if expect.guaranteed:
        least = expect.guaranteed
        if expect.fraction is None:
            least = " and ".join(scheduler.resources.format_amount(*item) for item in Resources.parse(least).items())
        words += f", and its queue is guaranteed at least {least or 'nothing'}"
    return words


def _meets(result: JobResult, expect: Expectation) -> bool:
    if expect.rejected:
        return result.status is JobStatus.REJECTED
    status = JobStatus.WAITING if expect.waits else JobStatus.ACCEPTED
    return result.status is status and expect.placed in ("", result.queue)


def _describe_mismatch(expect: Expectation, outcome: JobOutcome) -> str:
    result, cause = outcome.result, outcome.trace[-1]
    wanted = f"land in {expect.placed}" if expect.placed else "be accepted"
    if expect.rejected:
        wanted = "be rejected"
    elif expect.waits:
        wanted += " and wait"
    if result.queue is None:
        found = f"is rejected: {cause.in_one_line}"
    elif cause.detail:
        found = f"lands in {result.queue}, where {cause.detail}"
    elif expect.waits:
        found = f"starts at once in {result.queue}"
    else:
        found = f"lands in {result.queue}"
    return f"The job of {outcome.submission.user} should {wanted}, but {found}."


def _check_guarantee(scenario: Scenario, outcome: JobOutcome, share: KnownShare | None) -> ScenarioResult:
    expect, path, label = scenario.expect, outcome.placed or "", outcome.result.partition
    if share is None:
        return ScenarioResult(scenario, outcome, f"There is no label {label} for {path} to be guaranteed any of.")
    fraction, amounts = share
    if expect.fraction is not None and fraction is not None:
        shortfall = _fraction_shortfall(fraction, expect.fraction, expect.guaranteed)
    elif expect.fraction is None and amounts is not None:
        shortfall = _amounts_shortfall(amounts, Resources.parse(expect.guaranteed))
    else:
        return ScenarioResult(
            scenario, outcome, doubt=f"No nodes were given to tell what the share of {path} comes to."
        )
    if shortfall:
        (wanted, has), where = shortfall, f" of the label {label}" if label else ""
        return ScenarioResult(
            scenario, outcome, f"{path} should be guaranteed at least {wanted}{where}, but has {has}."
        )
    if fraction is None:
        return ScenarioResult(
            scenario, outcome, doubt=f"No nodes were given to tell whether {path} gets what it asks for."
        )
    return ScenarioResult(scenario, outcome)


def _fraction_shortfall(fraction: float, least: float, wanted: str) -> tuple[str, str] | None:
    """Returns the wanted and the actual share as text, or None if the actual one is enough."""
    if fraction >= least * (1 - _FLOAT_TOLERANCE):
        return None
    return wanted, f"{fraction * 100:.6g}%" if format_percent(fraction) == wanted else format_percent(fraction)


def _amounts_shortfall(amounts: Resources, least: Resources) -> tuple[str, str] | None:
    short = [name for name in least if amounts[name] < least[name]]
    wanted, has = (", ".join(f"{name}={side[name]}" for name in short) for side in (least, amounts))
    return (wanted, has) if short else None
