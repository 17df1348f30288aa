"""Defines `queueconf check`, which gives the scheduler's verdict on a configuration, with its errors and warnings."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from queueconf.cli import output
from queueconf.cli.loading import LoadedFile, json_option, pass_loaded_file, previous_option
from queueconf.core.json_output.checks import finding_json, verdict_json
from queueconf.core.json_output.values import verdict_fields
from queueconf.core.protocols.capabilities import Refreshes
from queueconf.core.results.verdicts import Verdict
from queueconf.core.simulation import scenarios


@click.command()
@pass_loaded_file
@previous_option
@json_option
def check(loaded: LoadedFile, previous: Path | None, as_json: bool) -> None:
    """Say whether the scheduler would start with FILE, or take it in a refresh, and run its scenarios."""
    tree, native_files = loaded.tree(previous), loaded.native_files
    # Errors in the files themselves, which importing them smooths over, so that the tree does not have them.
    file_errors = list(loaded.scheduler.refusals_as_sent(native_files)) if native_files else []
    verdict = Verdict.from_findings(file_errors) if file_errors else tree.verdict()
    results = [] if file_errors else loaded.evaluated.scenarios
    findings = loaded.with_disk_paths([*file_errors, *tree.findings()])
    broken = list(scenarios.broken_findings(results))
    if as_json:
        listed = [finding_json(finding, loaded.scheduler) for finding in (*broken, *findings)]
        document = {**verdict_json(loaded.scheduler, tree, results), **verdict_fields(verdict), "findings": listed}
        output.print_json(document)
    else:
        output.print_findings([*broken, *findings])
        output.print_assumptions(tree)
        if loaded.scheduler.accuracy_note:
            output.print_line(f"Note: {loaded.scheduler.accuracy_note}")
        what = "this refresh" if previous and isinstance(loaded.scheduler, Refreshes) else "this"
        sentence = verdict.sentence(loaded.evaluated.scheduler_title, what=what)
        output.print_line(f"{sentence}: {output.format_counts(findings)}.")
        if results:
            _print_scenarios(results)
        elif loaded.spec.scenarios:
            output.print_line(f"The scenarios were not run, since {loaded.scheduler.title} would not start.")
    if broken:
        sys.exit(1)
    sys.exit(verdict.exit_status or (0 if all(result.holds for result in results) else 2))


def _print_scenarios(results: Sequence[scenarios.ScenarioResult]) -> None:
    unsure = [result for result in results if result.doubt]
    for result in unsure:
        output.print_line(f"Cannot tell whether the scenario “{result.scenario.name}” holds. {result.doubt}")
    held, broken = sum(1 for result in results if result.holds), sum(1 for result in results if result.fault)
    output.print_line(
        f"Scenarios: {held} held, {broken} broken" + (f", {len(unsure)} cannot be told." if unsure else ".")
    )
