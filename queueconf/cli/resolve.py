"""Defines `queueconf resolve`, which prints the effective values of queues."""

import sys
from pathlib import Path

import click

from queueconf.cli import output
from queueconf.cli.loading import LoadedFile, find_queue, json_option, pass_loaded_file, previous_option
from queueconf.core.json_output.values import assumptions_json, queue_json, verdict_fields


@click.command()
@pass_loaded_file
@click.argument("queues", nargs=-1, metavar="[QUEUE]...")
@previous_option
@json_option
def resolve(loaded: LoadedFile, queues: tuple[str, ...], previous: Path | None, as_json: bool) -> None:
    """Print what each queue really gets, and where each value comes from."""
    tree = loaded.tree(previous)
    chosen = [find_queue(tree, name) for name in queues] or list(tree.walk())
    verdict = tree.verdict()
    if as_json:
        listed = {queue.path: queue_json(tree, queue) for queue in chosen}
        output.print_json(
            {**verdict_fields(verdict), "queues": listed, "assumptions": assumptions_json(tree.assumptions)}
        )
    else:
        for queue in chosen:
            output.print_line(f"{queue.path} ({queue.kind})")
            output.print_values(queue)
            output.print_line()
        output.print_assumptions(tree)
    output.print_findings(loaded.with_disk_paths(tree.errors()), err=True)
    output.print_if_unsure(verdict, loaded.scheduler.title)
    sys.exit(verdict.exit_status)
