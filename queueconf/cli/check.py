import sys

import click

from queueconf.cli import output
from queueconf.cli.loading import Loaded, json_option, takes_file


@click.command()
@takes_file
@json_option
def check(loaded: Loaded, as_json: bool) -> None:
    """Say whether the scheduler would start with FILE."""
    tree = loaded.tree()
    findings, errors = tree.findings(), output.errors_in(tree)
    if as_json:
        listed = [output.finding_json(each) for each in findings]
        output.print_json({"valid": not errors, "findings": listed, "assumptions": output.assumptions_json(tree)})
    else:
        output.print_findings(findings)
        output.print_assumptions(tree)
        counts = f"{output.count(len(errors), 'error')}, {output.count(len(findings) - len(errors), 'warning')}"
        output.say(
            f"{loaded.scheduler.title} {loaded.spec.version} would {'refuse' if errors else 'accept'} this: {counts}."
        )
    sys.exit(1 if errors else 0)
