import sys
from pathlib import Path

import click

from queueconf.cli import output
from queueconf.cli.loading import EXISTING, Loaded, json_option, read_file, takes_file
from queueconf.core.scheduler import Tree
from queueconf.core.simulation import Outcome
from queueconf.core.submissions import read_submissions, submission_from


@click.command()
@takes_file
@click.option("--user", help="Who submits.")
@click.option("--groups", default="", metavar="G,H", help="The user's groups, the primary one first.")
@click.option("--queue", default="", help="The queue that is asked for.")
@click.option("--application", default="", help="The application's name.")
@click.option("--tags", default="", metavar="T,U", help="The application's tags.")
@click.option("--submissions", type=EXISTING, metavar="LIST", help="CSV, YAML or JSON, applied in order.")
@json_option
def simulate(loaded: Loaded, submissions: Path | None, as_json: bool, **single: str) -> None:
    """Say where jobs would land, and which queues would be created for them."""
    if any(single.values()) if submissions else not single["user"]:
        raise click.UsageError("Give either --user, with --groups and so on, or --submissions.")
    jobs = list(read_submissions(read_file(submissions))) if submissions else [submission_from(single)]
    simulation = loaded.scheduler.simulate(loaded.spec)
    tree, errors = simulation.tree, loaded.located(simulation.tree.errors())
    documents, all_placed = [], True
    for job in jobs:
        outcome = simulation.submit(job)
        all_placed &= outcome.placed is not None
        if as_json:
            documents.append(_json(tree, outcome))
        else:
            _print(tree, outcome, with_values=len(jobs) == 1)
    if as_json:
        output.print_json({"valid": not errors, "submissions": documents, "assumptions": output.assumptions_json(tree)})
    else:
        output.print_assumptions(tree)
    if errors:
        output.print_findings(errors, err=True)
        output.say(f"{loaded.scheduler.title} would not start with this, so no job would get that far.", err=True)
    sys.exit(0 if all_placed and not errors else 1)


def _json(tree: Tree, outcome: Outcome) -> dict[str, object]:
    queue = tree.find(outcome.placed) if outcome.placed else None
    return {
        **outcome.submission.model_dump(),
        "placed": outcome.placed,
        "created": outcome.created,
        "trace": [{"verdict": step.verdict, "text": step.text, "detail": step.detail} for step in outcome.trace],
        "values": output.values_json(queue) if queue else {},
        "resources": output.resources_json(tree, queue) if queue else {},
    }


def _print(tree: Tree, outcome: Outcome, *, with_values: bool) -> None:
    output.say(f"{outcome.submission.user} → {outcome.placed or 'rejected'}")
    output.print_table([(step.verdict, step.text + f" ({step.detail})" * bool(step.detail)) for step in outcome.trace])
    if with_values and outcome.placed in outcome.created and (queue := tree.find(outcome.placed or "")):
        output.say()
        output.say(f"What {queue.path} gets")
        output.print_values(queue)
    output.say()
