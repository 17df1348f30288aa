import sys
from pathlib import Path

import click

from queueconf.cli import output
from queueconf.cli.loading import Loaded, json_option, previous_option, takes_file


@click.command()
@takes_file
@previous_option
@json_option
def check(loaded: Loaded, previous: Path | None, as_json: bool) -> None:
    """Say whether the scheduler would start with FILE, or take it in a refresh."""
    tree = loaded.tree(previous)
    findings = loaded.located(tree.findings())
    valid = not tree.errors()
    if as_json:
        listed = [output.finding_json(each, loaded.scheduler) for each in findings]
        output.print_json({"valid": valid, "findings": listed, "assumptions": output.assumptions_json(tree)})
    else:
        output.print_findings(findings)
        output.print_assumptions(tree)
        verdict = f"would {'accept' if valid else 'refuse'} this{' refresh' if previous else ''}"
        output.say(f"{loaded.scheduler.title} {loaded.spec.version} {verdict}: {output.tally(findings)}.")
    sys.exit(0 if valid else 1)
