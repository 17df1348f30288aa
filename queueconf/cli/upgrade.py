"""Defines `queueconf upgrade`, which compares one configuration on two versions of its scheduler."""

import sys
from collections.abc import Sequence

import click

from queueconf.cli import output
from queueconf.cli.loading import LoadedFile, json_option, pass_loaded_file
from queueconf.core.changes import diff
from queueconf.core.json_output.checks import finding_json
from queueconf.core.json_output.values import assumptions_json, verdict_fields
from queueconf.core.protocols.tree import Tree
from queueconf.core.results.findings import Finding
from queueconf.core.results.provenance import to_json_value
from queueconf.core.text.words import format_count
from queueconf.schedulers.importing import with_version


@click.command()
@pass_loaded_file
@click.option("--to", "version", required=True, metavar="VERSION", help="The version to move to, such as 3.5.")
@json_option
def upgrade(loaded: LoadedFile, version: str, as_json: bool) -> None:
    """Preview what the same FILE would do on another version of the scheduler."""
    scheduler, old_spec, new_spec = loaded.scheduler, loaded.spec, with_version(loaded.spec, version)
    old, new = loaded.tree(), scheduler.resolve(new_spec)
    before, after = loaded.with_disk_paths(old.findings()), loaded.with_disk_paths(new.findings())
    appear, vanish = _only_in(after, before), _only_in(before, after)
    effects = list(diff.value_differences(old_spec, old, new_spec, new))
    verdict = new.verdict()
    if as_json:
        output.print_json(
            {
                "from": old_spec.version,
                "to": new_spec.version,
                **verdict_fields(verdict),
                "valid_before": old.verdict().accepts,
                "appear": [finding_json(finding, scheduler) for finding in appear],
                "vanish": [finding_json(finding, scheduler) for finding in vanish],
                "effects": [_effect_json(effect) for effect in effects],
                "assumptions": assumptions_json(new.assumptions),
            }
        )
    else:
        for heading, findings in ((f"New on {new_spec.version}", appear), (f"Gone on {new_spec.version}", vanish)):
            if findings:
                output.print_line(heading)
                output.print_findings(findings)
                output.print_line()
        if old_spec.version == new_spec.version:
            output.print_line(
                f"FILE is read as {old_spec.version} already. Give today's version with --scheduler-version."
            )
        else:
            _print_effects(effects, {old_spec.version: old, new_spec.version: new})
        output.print_assumptions(new)
        sentence = verdict.sentence(f"{scheduler.title} {new_spec.version}")
        output.print_line(f"{sentence}: {output.format_counts(after)}.")
    sys.exit(verdict.exit_status)


def _only_in(findings: Sequence[Finding], others: Sequence[Finding]) -> list[Finding]:
    """Returns the findings that `others` lacks. Messages are not compared, since they may name the version."""
    known = {(finding.subject, finding.severity) for finding in others}
    return [finding for finding in findings if (finding.subject, finding.severity) not in known]


def _effect_json(effect: diff.ValueDifference) -> dict[str, object]:
    before, after = (side and to_json_value(side.value) for side in (effect.before, effect.after))
    return {"queue": effect.queue, "name": effect.name, "before": before, "after": after, "edited": effect.edited}


def _print_effects(effects: Sequence[diff.ValueDifference], trees: dict[str, Tree]) -> None:
    old, new = ({field.name for queue in tree.walk() for field in queue.fields()} for tree in trees.values())
    rows = [
        (effect.queue, effect.name, *(value.text if value else "-" for value in (effect.before, effect.after)))
        for effect in effects
        if effect.name in old and effect.name in new
    ]
    output.print_line(f"{format_count(len(rows), 'value')} would change.")
    if rows:
        output.print_table([("queue", "value", *trees), *rows])
    # A value that one version lacks altogether differs on every queue, so it is named once.
    for version, names in zip(trees, (old - new, new - old), strict=True):
        if names:
            output.print_line(f"Only on {version}: {', '.join(sorted(names))}")
    output.print_line()
