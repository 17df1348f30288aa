"""Defines `queueconf simulate`, which submits jobs to a simulated scheduler, or asks a scheduler's what-if question."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from queueconf.cli import output
from queueconf.cli.disk import read_file
from queueconf.cli.loading import EXISTING_PATH, LoadedFile, json_option, pass_loaded_file
from queueconf.core.json_output.simulations import rehearsal_json, simulation_json
from queueconf.core.protocols.capabilities import AnswersWhatIf, SimulatesJobs, require
from queueconf.core.protocols.tree import Queue, Simulation, Tree
from queueconf.core.protocols.what_if import WhatIf
from queueconf.core.results.traces import CANNOT_TELL, EventOutcome, JobOutcome, JobStatus
from queueconf.core.simulation.job_replay import play_event, read_jobs
from queueconf.core.text.words import format_list
from queueconf.core.workloads.jobs import Job, JobEnding, JobReplay
from queueconf.core.workloads.submissions import notes_on_spaced_groups, parse_submission
from queueconf.core.workloads.user_groups import PRIMARY_ASSUMPTION, UserGroups, read_user_groups


@click.command()
@pass_loaded_file
@click.option("--user", help="Who submits.")
@click.option("--groups", default="", metavar="G,H", help="The user's groups, the primary one first.")
@click.option("--queue", default="", help="The queue that is asked for.")
@click.option("--application", default="", help="The application's name.")
@click.option("--tags", default="", metavar="T,U", help="The application's tags.")
@click.option("--label", default="", help="The node label that its first container asks for.")
@click.option("--container", default="", metavar="RESOURCES", help="Its size, such as memory-mb=4096,vcores=2.")
@click.option(
    "--submissions",
    type=EXISTING_PATH,
    metavar="LIST",
    help="CSV, YAML or JSON, applied in order; or a saved reply that lists applications.",
)
@click.option("--recorded-queue", is_flag=True, help="Each job of a saved reply asks for the queue where it landed.")
@click.option(
    "--finish",
    type=click.Choice([ending.value for ending in JobEnding]),
    default=JobEnding.RECORDED.value,
    help="When jobs finish. By default at the times in a saved reply, and otherwise never.",
)
@click.option(
    "--user-groups", type=EXISTING_PATH, metavar="FILE", help="CSV or getent text, for jobs that name no groups."
)
@click.option("--given", multiple=True, metavar="NAME=VALUE", help="For a scheduler without jobs, such as host=n7.")
@json_option
def simulate(
    loaded: LoadedFile,
    submissions: Path | None,
    recorded_queue: bool,
    finish: str,
    user_groups: Path | None,
    given: tuple[str, ...],
    as_json: bool,
    **job_options: str,
) -> None:
    """Say where jobs would land, and which queues would be created for them.

    Grid Engine and Mesos each have one question instead, whose parts go with --given.
    """
    if given or not isinstance(loaded.scheduler, SimulatesJobs):
        what_if = require(loaded.scheduler, AnswersWhatIf).what_if
        if submissions or user_groups or any(job_options.values()):
            raise click.UsageError(f"queueconf simulates no jobs for {loaded.scheduler.title}. Use --given alone.")
        sys.exit(_answer_what_if(loaded, what_if, given, as_json=as_json))
    if (submissions and any(job_options.values())) or not (submissions or job_options["user"]):
        raise click.UsageError("Give either --user, with --groups and so on, or --submissions.")
    if submissions:
        jobs, notes = read_jobs(loaded.scheduler, read_file(submissions))
    else:
        jobs = [Job.from_submission(parse_submission(job_options))]
        notes = notes_on_spaced_groups([jobs[0].groups])
    if recorded_queue and not jobs[0].recorded_queue:
        raise click.UsageError("--recorded-queue needs a saved reply as --submissions.")
    membership = read_user_groups(read_file(user_groups)) if user_groups else UserGroups({})
    for note in (*notes, *membership.notes):
        output.print_line(f"Note: {note}", err=True)
    if user_groups or jobs[0].recorded_queue:
        _warn_of_missing_data(jobs, membership)

    simulation = loaded.scheduler.simulate(loaded.spec)
    replay, errors = JobReplay(recorded_queue, JobEnding(finish)), loaded.with_disk_paths(simulation.tree.errors())
    if as_json:
        document = simulation_json(simulation, jobs, replay, membership.groups)
        output.print_json(document)
        outcomes = {submission["outcome"] for submission in document["submissions"]}
    else:
        outcomes = _run_and_print(simulation, jobs, replay, membership)
    if errors:
        output.print_findings(errors, err=True)
        output.print_line(
            f"{loaded.scheduler.title} would not start with this, so no job would get that far.", err=True
        )
    verdict = simulation.tree.verdict()
    output.print_if_unsure(verdict, loaded.scheduler.title)
    if errors or any(status in outcomes for status in JobStatus if status.is_failure):
        sys.exit(1)
    if CANNOT_TELL in outcomes:
        output.print_line(
            "Cannot tell how every job would end. The steps marked unknown say what is missing.", err=True
        )
        sys.exit(2)
    sys.exit(verdict.exit_status)


def _warn_of_missing_data(jobs: Sequence[Job], membership: UserGroups) -> None:
    needed = {job.user for job in jobs if not job.groups}
    if unknown := sorted(needed - membership.groups.keys()):
        output.print_line(
            f"Unknown users, run with no groups: {format_list(unknown)}. Give them with --user-groups.", err=True
        )
    if assumed := sorted(needed & membership.assumed):
        output.print_line(f"Assumed for {format_list(assumed)}: {PRIMARY_ASSUMPTION}", err=True)
    if untimed := sum(1 for job in jobs if job.lacks_times):
        output.print_line(f"The reply has no times for {untimed:,} of its jobs. Those come first.", err=True)


def _run_and_print(simulation: Simulation, jobs: Sequence[Job], replay: JobReplay, membership: UserGroups) -> set[str]:
    """Plays the jobs' events, prints each outcome, and returns the codes of the results."""
    outcomes, remaining = set(), iter(jobs)
    for event in replay.events(jobs, membership.groups):
        outcome = play_event(simulation, event)
        if not isinstance(outcome, EventOutcome):
            outcomes.add(outcome.result.code)
            _print_outcome(simulation.tree, outcome, next(remaining), with_values=len(jobs) == 1)
        elif outcome.removed:
            output.print_line(f"Expired: {', '.join(outcome.removed)}")
            output.print_line()
    output.print_assumptions(simulation.tree)
    return outcomes


def _print_outcome(tree: Tree, outcome: JobOutcome, job: Job, *, with_values: bool) -> None:
    recorded = f" (recorded in {job.recorded_queue})" if job.differs_from_record(outcome.placed) else ""
    output.print_line(f"{job.user} → {outcome.result}{recorded}")
    output.print_table([(step.result, step.in_one_line) for step in outcome.trace])
    if with_values and outcome.placed in outcome.created and (queue := tree.find(outcome.placed or "")):
        _print_queue(queue)
    output.print_line()


def _print_queue(queue: Queue) -> None:
    output.print_line()
    output.print_line(f"What {queue.path} gets")
    output.print_values(queue)


def _answer_what_if(loaded: LoadedFile, what_if: WhatIf, pairs: Sequence[str], *, as_json: bool) -> int:
    """Returns the exit status, which is 0 if the scheduler would accept both the configuration and what is asked."""
    before = loaded.tree()
    names = [field.name for field in what_if.fields(before)]
    given = dict(pair.partition("=")[::2] for pair in pairs)
    if not given or given.keys() - set(names):
        options = " ".join(f"--given {name}={name.upper()}" for name in names)
        raise click.UsageError(f"For {loaded.scheduler.title}, the question is: {what_if.question} Say {options}.")
    result = what_if.try_out(loaded.spec, dict.fromkeys(names, "") | given)
    tree, errors = result.tree, loaded.with_disk_paths(before.errors())
    if as_json:
        output.print_json(rehearsal_json(before, result))
    else:
        output.print_table([(step.result, step.in_one_line) for step in result.trace], indent="")
        for queue in result.queues:
            _print_queue(queue)
        output.print_assumptions(tree)
    output.print_findings(errors, err=True)
    verdict = before.verdict()
    output.print_if_unsure(verdict, loaded.scheduler.title)
    return verdict.exit_status if result.is_accepted else 1
