"""Prints what several commands have in common: lines, tables, values, findings and JSON."""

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


def print_line(text: str = "", *, err: bool = False) -> None:
    """Prints a line. Control characters, which may come from a file, are escaped and never reach the terminal."""
    click.echo(re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda found: ascii(found[0])[1:-1], text), err=err)


def print_json(document: object) -> None:
    click.echo(json.dumps(document, indent=2, ensure_ascii=False).encode())


def print_table(rows: Sequence[Sequence[str]], indent: str = "  ") -> None:
    widths = [min(max(map(len, column)), 52) for column in zip(*rows, strict=True)]
    for row in rows:
        print_line((indent + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True))).rstrip())


def print_values(values: Values) -> None:
    print_table(
        [(name, value.effective.text, format_source(value.effective)) for name, value in all_values(values).items()]
    )


def format_location(file: str, line: int | None) -> str:
    """Returns “file:line: ”, with which compilers start a message, so that editors can jump there."""
    where = ":".join(str(part) for part in (file, line) if part)
    return f"{where}: " if where else ""


def print_findings(findings: Iterable[Finding], *, err: bool = False) -> None:
    for finding in findings:
        label = "waived" if finding.waived else finding.label
        print_line(f"{format_location(finding.file, finding.line)}{label} [{finding.code}] {finding.message}", err=err)
        if finding.key:
            print_line(f"    {finding.key}", err=err)
        for step in finding.trace:
            print_line(f"    {step.result:8}  {step.in_one_line}", err=err)
        if finding.waived:
            print_line(f"    Reason: {finding.waived}", err=err)
        elif finding.fix:
            print_line(f"    Fix: {finding.fix.label}", err=err)


def print_if_unsure(verdict: Verdict, scheduler: str) -> None:
    """Prints a verdict's conditions or doubts on standard error, for a command that does not list warnings."""
    if verdict.doubts or verdict.conditions:
        print_line(" ".join([f"{verdict.sentence(scheduler)}.", *verdict.doubts[:MAX_STATED_CONDITIONS]]), err=True)


def print_assumptions(tree: Tree) -> None:
    for assumption in tree.assumptions:
        print_line(f"Assumed: {assumption.text}{_HOW_TO_SUPPLY.get(assumption.subject, '')}")


def format_counts(findings: Sequence[Finding]) -> str:
    errors = sum(1 for finding in findings if finding.severity is Severity.ERROR)
    waived = sum(1 for finding in findings if finding.waived)
    counts = f"{format_count(errors, 'error')}, {format_count(len(findings) - errors - waived, 'warning')}"
    return f"{counts}, {waived:,} waived" if waived else counts


def format_source(resolved: Resolved) -> str:
    text = f"{resolved.source}: {resolved.trail}" if resolved.trail else f"{resolved.source}"
    return f"{text} (assumed)" if resolved.assumed else text
