import sys
from collections.abc import Sequence
from pathlib import Path

import click

from queueconf.cli import output
from queueconf.cli.disk import read_file
from queueconf.cli.loading import EXISTING, Loaded, json_option, takes_file
from queueconf.cli.what_if import try_out
from queueconf.core.json_output.simulations import simulation_json
from queueconf.core.protocols.capabilities import AnswersWhatIf, SimulatesJobs, require
from queueconf.core.protocols.tree import Simulation, Tree
from queueconf.core.results.traces import CANNOT_TELL, EventOutcome, JobOutcome, JobStatus
from queueconf.core.simulation.job_replay import play_event, read_jobs
from queueconf.core.text.words import format_list
from queueconf.core.workloads.jobs import Job, JobEnding, JobReplay
from queueconf.core.workloads.submissions import notes_on_spaced_groups, parse_submission
from queueconf.core.workloads.user_groups import PRIMARY_ASSUMPTION, UserGroups, read_user_groups


@click.command()
@takes_file
@click.option("--user", help="Who submits.")
@click.option("--groups", default="", metavar="G,H", help="The user's groups, the primary one first.")
@click.option("--queue", default="", help="The queue that is asked for.")
@click.option("--application", default="", help="The application's name.")
@click.option("--tags", default="", metavar="T,U", help="The application's tags.")
@click.option("--label", default="", help="The node label that its first container asks for.")
@click.option("--container", default="", metavar="RESOURCES", help="Its size, such as memory-mb=4096,vcores=2.")
@click.option(
    "--submissions",
    type=EXISTING,
    metavar="LIST",
    help="CSV, YAML or JSON, applied in order; or a saved reply that lists applications.",
)
@click.option("--recorded-queue", is_flag=True, help="Each job of a saved reply asks for the queue where it landed.")
@click.option(
    "--finish",
    type=click.Choice([each.value for each in JobEnding]),
    default=JobEnding.RECORDED.value,
    help="When jobs finish. By default at the times in a saved reply, and otherwise never.",
)
@click.option("--user-groups", type=EXISTING, metavar="FILE", help="CSV or getent text, for jobs that name no groups.")
@click.option("--given", multiple=True, metavar="NAME=VALUE", help="For a scheduler without jobs, such as host=n7.")
@json_option
def simulate(
    loaded: Loaded,
    submissions: Path | None,
    recorded_queue: bool,
    finish: str,
    user_groups: Path | None,
    given: tuple[str, ...],
    as_json: bool,
    **single: str,
) -> None:
    """Say where jobs would land, and which queues would be created for them.

    Grid Engine and Mesos each have one question instead, whose parts go with --given.
    """
    if given or not isinstance(loaded.scheduler, SimulatesJobs):
        what_if = require(loaded.scheduler, AnswersWhatIf).what_if
        if submissions or user_groups or any(single.values()):
            raise click.UsageError(f"queueconf simulates no jobs for {loaded.scheduler.title}. Use --given alone.")
        sys.exit(try_out(loaded, what_if, given, as_json=as_json))
    if any(single.values()) if submissions else not single["user"]:
        raise click.UsageError("Give either --user, with --groups and so on, or --submissions.")
    if submissions:
        jobs, notes = read_jobs(loaded.scheduler, read_file(submissions))
    else:
        jobs = [Job.from_submission(parse_submission(single))]
        notes = notes_on_spaced_groups([jobs[0].groups])
    if recorded_queue and not jobs[0].recorded_queue:
        raise click.UsageError("--recorded-queue needs a saved reply as --submissions.")
    known = read_user_groups(read_file(user_groups)) if user_groups else UserGroups({})
    for note in (*notes, *known.notes):
        output.say(f"Note: {note}", err=True)
    if user_groups or jobs[0].recorded_queue:
        _note_gaps(jobs, known)

    simulation = loaded.scheduler.simulate(loaded.spec)
    replay, errors = JobReplay(recorded_queue, JobEnding(finish)), loaded.located(simulation.tree.errors())
    if as_json:
        document = simulation_json(simulation, jobs, replay, known.groups)
        output.print_json(document)
        outcomes = {each["outcome"] for each in document["submissions"]}
    else:
        outcomes = _tell(simulation, jobs, replay, known)
    if errors:
        output.print_findings(errors, err=True)
        output.say(f"{loaded.scheduler.title} would not start with this, so no job would get that far.", err=True)
    verdict = simulation.tree.verdict()
    output.print_if_unsure(verdict, loaded.scheduler.title)
    if errors or any(status in outcomes for status in JobStatus if status.is_failure):
        sys.exit(1)
    if CANNOT_TELL in outcomes:
        output.say("Cannot tell how every job would end. The steps marked unknown say what is missing.", err=True)
        sys.exit(2)
    sys.exit(verdict.exit_status)


def _note_gaps(jobs: Sequence[Job], known: UserGroups) -> None:
    needed = {job.user for job in jobs if not job.groups}
    if unknown := sorted(needed - known.groups.keys()):
        output.say(
            f"Unknown users, run with no groups: {format_list(unknown)}. Give them with --user-groups.", err=True
        )
    if assumed := sorted(needed & known.assumed):
        output.say(f"Assumed for {format_list(assumed)}: {PRIMARY_ASSUMPTION}", err=True)
    if untimed := sum(1 for job in jobs if job.lacks_times):
        output.say(f"The reply has no times for {untimed:,} of its jobs. Those come first.", err=True)


def _tell(simulation: Simulation, jobs: Sequence[Job], replay: JobReplay, known: UserGroups) -> set[str]:
    """Returns the codes of the jobs' results."""
    outcomes, to_come = set(), iter(jobs)
    for event in replay.events(jobs, known.groups):
        news = play_event(simulation, event)
        if not isinstance(news, EventOutcome):
            outcomes.add(news.result.code)
            _print(simulation.tree, news, next(to_come), with_values=len(jobs) == 1)
        elif news.removed:
            output.say(f"Expired: {', '.join(news.removed)}")
            output.say()
    output.print_assumptions(simulation.tree)
    return outcomes


def _print(tree: Tree, outcome: JobOutcome, job: Job, *, with_values: bool) -> None:
    recorded = f" (recorded in {job.recorded_queue})" * job.differs_from_record(outcome.placed)
    output.say(f"{job.user} → {outcome.result}{recorded}")
    output.print_table([(step.result, step.in_one_line) for step in outcome.trace])
    if with_values and outcome.placed in outcome.created and (queue := tree.find(outcome.placed or "")):
        output.say()
        output.say(f"What {queue.path} gets")
        output.print_values(queue)
    output.say()
