import sys
from collections.abc import Sequence
from pathlib import Path

import click

from queueconf.cli import output
from queueconf.cli.loading import Loaded, json_option, previous_option, takes_file
from queueconf.core.json_output.checks import finding_json, verdict_json
from queueconf.core.json_output.values import verdict_fields
from queueconf.core.protocols.capabilities import Refreshes
from queueconf.core.results.verdicts import Verdict
from queueconf.core.simulation import scenarios


@click.command()
@takes_file
@previous_option
@json_option
def check(loaded: Loaded, previous: Path | None, as_json: bool) -> None:
    """Say whether the scheduler would start with FILE, or take it in a refresh, and run its scenarios."""
    tree = loaded.tree(previous)
    unsendable = list(loaded.scheduler.refusals_as_sent(files)) if (files := loaded.native) else []
    verdict = Verdict.from_findings(unsendable) if unsendable else tree.verdict()
    starts = loaded.spec.scenarios and not (loaded.tree().verdict() if previous else verdict).refuses
    results = scenarios.run_scenarios(loaded.scheduler, loaded.spec) if starts else []
    findings, broken = loaded.located([*unsendable, *tree.findings()]), list(scenarios.broken_findings(results))
    if as_json:
        listed = [finding_json(each, loaded.scheduler) for each in (*broken, *findings)]
        # The tree's own verdict does not know what is refused only as it was sent.
        document = {**verdict_json(loaded.scheduler, tree, results), **verdict_fields(verdict), "findings": listed}
        output.print_json(document)
    else:
        output.print_findings([*broken, *findings])
        output.print_assumptions(tree)
        if loaded.scheduler.accuracy_note:
            output.say(f"Note: {loaded.scheduler.accuracy_note}")
        what = "this refresh" if previous and isinstance(loaded.scheduler, Refreshes) else "this"
        sentence = verdict.sentence(f"{loaded.scheduler.title} {loaded.spec.version}", what=what)
        output.say(f"{sentence}: {output.tally(findings)}.")
        if results:
            _print_scenarios(results)
        elif loaded.spec.scenarios:
            output.say(f"The scenarios were not run, since {loaded.scheduler.title} would not start.")
    if broken:
        sys.exit(1)
    sys.exit(verdict.exit_status or (0 if all(each.holds for each in results) else 2))


def _print_scenarios(results: Sequence[scenarios.ScenarioResult]) -> None:
    unsure = [each for each in results if each.doubt]
    for each in unsure:
        output.say(f"Cannot tell whether the scenario “{each.scenario.name}” holds. {each.doubt}")
    held, broken = sum(each.holds for each in results), sum(bool(each.fault) for each in results)
    output.say(f"Scenarios: {held} held, {broken} broken" + (f", {len(unsure)} cannot be told." if unsure else "."))
