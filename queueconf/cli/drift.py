"""Defines `queueconf drift`, which compares live clusters with their deployed revisions."""

from typing import TYPE_CHECKING

import click

from queueconf.cli import output
from queueconf.cli.installation import as_usage_errors, start_django
from queueconf.core.text.words import format_count, format_list

if TYPE_CHECKING:
    from queueconf.web.apps.live.drift_actions import DriftCheck

# The exit status is that of the first of these that any cluster has, so that a doubt about one hides no drift.
_EXIT_STATUSES = {"no-verdict": 2, "drift": 1, "cannot-tell": 2}


@click.command()
@click.argument("names", metavar="[CLUSTER]...", nargs=-1)
@click.option("--adopt", "author", metavar="USER", help="Open a draft with the drift, as this editor's. Once for each.")
@click.option("--allow-partial", is_flag=True, help="Exit with 0, not 2, if all that a cluster shows is unchanged.")
@click.option("--json", "as_json", is_flag=True, help="Output for programs.")
def drift(names: tuple[str, ...], author: str | None, allow_partial: bool, as_json: bool) -> None:
    """Read connected clusters, and compare each with its deployed revision.

    Without a name it reads them all. Run it with the same environment as the server.
    The exit status is 0 for no drift, 1 for drift, and 2 if there is no verdict on some cluster: it could not be
    read, or it shows no difference but does not show everything.
    """
    start_django()

    from queueconf.web.apps.live.drift_actions import check_clusters

    with as_usage_errors():
        checks = check_clusters(names, author)
    for check in checks:
        if check.problem:
            output.print_line(f"{check.cluster}: {check.problem}", err=True)
        if not as_json:
            _print_check(check)
    if as_json:
        output.print_json({"clusters": [_check_json(check) for check in checks]})
    verdicts = {"no-verdict" if check.problem else check.verdict for check in checks}
    if allow_partial:
        verdicts.discard("cannot-tell")
    raise SystemExit(next((status for verdict, status in _EXIT_STATUSES.items() if verdict in verdicts), 0))


def _print_check(check: "DriftCheck") -> None:
    if check.verdict == "applying":
        output.print_line(f"{check.cluster}: an apply is under way.")
    if found := check.drift:
        how = "by keys" if found.by_keys else "by the values that it shows"
        summary = f"{format_count(len(found.differences), 'difference')} from revision {check.revision}, {how}."
        if check.verdict == "cannot-tell":
            summary = f"cannot tell. {summary}"
        output.print_line(f"{check.cluster}: {summary}")
        output.print_table(
            [(item.subject, f"{_quote(item.expected)} → {_quote(item.found)}") for item in found.differences]
        )
        if found.not_compared:
            output.print_line(f"  Set by the revision and not compared: {format_list(found.not_compared, most=10)}.")
    for note in check.notes:
        output.print_line(f"  {note}")
    if check.change:
        output.print_line(f"  Change {check.change} has these differences.")


def _quote(text: str | None) -> str:
    return "not there" if text is None else f"“{text}”"


def _check_json(check: "DriftCheck") -> dict[str, object]:
    differences = check.drift.differences if check.drift else ()
    return {
        "cluster": check.cluster,
        "verdict": check.verdict,
        "problem": check.problem or None,
        "revision": check.revision,
        "compared": check.drift and ("keys" if check.drift.by_keys else "values"),
        "differences": [
            item._asdict() | {"queue": item.queue or None, "name": item.name or None} for item in differences
        ],
        "not_compared": check.drift.not_compared if check.drift else (),
        "notes": check.notes,
        "change": check.change,
    }
