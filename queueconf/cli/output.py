"""What the commands print: text for people, or JSON from core/answers."""

import json
import re
from collections.abc import Iterable, Sequence

import click

from queueconf.core.changes.diff import all_values
from queueconf.core.protocols.tree import Tree, Values
from queueconf.core.results.findings import Finding, Severity
from queueconf.core.results.provenance import Resolved
from queueconf.core.results.verdicts import MAX_STATED_CONDITIONS, Verdict
from queueconf.core.text.words import format_count

_HOW_TO_SUPPLY = {subject: f" Give it with --{subject}." for subject in ("nodes", "site", "live", "usage")}


def say(text: str = "", *, err: bool = False) -> None:
    """Control characters from a file are shown, not sent to the terminal."""
    click.echo(re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda found: ascii(found[0])[1:-1], text), err=err)


def print_json(document: object) -> None:
    click.echo(json.dumps(document, indent=2, ensure_ascii=False).encode())


def print_table(rows: Sequence[Sequence[str]], indent: str = "  ") -> None:
    widths = [min(max(map(len, column)), 52) for column in zip(*rows, strict=True)]
    for row in rows:
        say((indent + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True))).rstrip())


def print_values(values: Values) -> None:
    print_table([(name, each.effective.text, summary(each.effective)) for name, each in all_values(values).items()])


def place(file: str, line: int | None) -> str:
    """Starts a line as compilers do, so that editors can jump there."""
    where = ":".join(str(part) for part in (file, line) if part)
    return f"{where}: " if where else ""


def print_findings(findings: Iterable[Finding], *, err: bool = False) -> None:
    for each in findings:
        label = "waived" if each.waived else each.label
        say(f"{place(each.file, each.line)}{label} [{each.code}] {each.message}", err=err)
        if each.key:
            say(f"    {each.key}", err=err)
        for step in each.trace:
            say(f"    {step.result:8}  {step.in_one_line}", err=err)
        if each.waived:
            say(f"    Reason: {each.waived}", err=err)
        elif each.fix:
            say(f"    Fix: {each.fix.label}", err=err)


def print_if_unsure(verdict: Verdict, scheduler: str) -> None:
    """On standard error, for a command that does not list the warnings: a verdict's conditions or doubts."""
    if verdict.doubts or verdict.conditions:
        say(" ".join([f"{verdict.sentence(scheduler)}.", *verdict.doubts[:MAX_STATED_CONDITIONS]]), err=True)


def print_assumptions(tree: Tree) -> None:
    for each in tree.assumptions:
        say(f"Assumed: {each.text}{_HOW_TO_SUPPLY.get(each.subject, '')}")


def tally(findings: Sequence[Finding]) -> str:
    errors = sum(each.severity is Severity.ERROR for each in findings)
    waived = sum(bool(each.waived) for each in findings)
    counts = f"{format_count(errors, 'error')}, {format_count(len(findings) - errors - waived, 'warning')}"
    return counts + f", {waived:,} waived" * bool(waived)


def summary(resolved: Resolved) -> str:
    return f"{resolved.source}{': ' * bool(resolved.trail)}{resolved.trail}{' (assumed)' * bool(resolved.assumed)}"
