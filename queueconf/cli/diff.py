"""Defines `queueconf diff`, which reports what a change does and how to roll it out."""

import sys
from pathlib import Path

import click

from queueconf.cli import output
from queueconf.cli.loading import EXISTING_PATH, LoadedFile, json_option, pass_loaded_file
from queueconf.core.changes.impact.text_report import MarkdownReport, TextReport
from queueconf.core.json_output.diffs import diff_json
from queueconf.core.protocols.capabilities import ReadsUpdates
from queueconf.core.protocols.refresh import with_shared_site
from queueconf.evaluation.comparison import impact_between
from queueconf.evaluation.evaluated_spec import evaluate_spec
from queueconf.evaluation.plans import plan_between


@click.command()
@click.argument("old", type=EXISTING_PATH)
@pass_loaded_file
@json_option
@click.option("--markdown", is_flag=True, help="Print Markdown, for a pull request.")
def diff(loaded: LoadedFile, old: Path, as_json: bool, markdown: bool) -> None:
    """Say what going from OLD to FILE does to every queue, and how to roll it out."""
    if as_json and markdown:
        raise click.UsageError("Choose one of --json and --markdown.")
    scheduler, before, after = loaded.scheduler, loaded.load_other(old), loaded.spec
    shared = with_shared_site(before, after)
    if loaded.native_files and (shared[0].site, shared[1].site) != (before.site, after.site):
        output.print_line("Note: site keys that only one side has are taken to be unchanged.", err=True)
        before, after = shared
    is_whole = isinstance(scheduler, ReadsUpdates) and not loaded.is_fragment
    if is_whole and before.queues.keys() - after.queues.keys() and loaded.native_files:
        note = f"Note: {loaded.file} is read as the whole configuration. If it is only a part, add --over {old}."
        output.print_line(note, err=True)
    current, proposed = evaluate_spec(before), evaluate_spec(after)
    impact = impact_between(current, proposed)
    plan, way_back = plan_between(current, proposed), plan_between(proposed, current)
    if as_json:
        output.print_json(diff_json(impact, plan, way_back))
    else:
        report = MarkdownReport() if markdown else TextReport()
        for line in report.lines(impact, {"Rollout": plan, "The way back": way_back}):
            output.print_line(line)
    sys.exit(0 if impact.is_empty else 1)
