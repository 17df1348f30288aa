"""Defines `queueconf explain`, which prints where one value of one queue comes from."""

import sys
from collections.abc import Iterator

import click

from queueconf.cli import output
from queueconf.cli.loading import LoadedFile, find_queue, json_option, pass_loaded_file
from queueconf.core.json_output.values import explanation_json
from queueconf.core.protocols.tree import Queue, Tree
from queueconf.core.results.provenance import Candidate, CandidateStatus, Recipe, Resolved
from queueconf.core.text.inputs import InputError
from queueconf.core.text.words import did_you_mean


@click.command()
@pass_loaded_file
@click.argument("queue")
@click.argument("name")
@json_option
def explain(loaded: LoadedFile, queue: str, name: str, as_json: bool) -> None:
    """Show why one value is what it is: every place that the scheduler looks, and the formula."""
    tree = loaded.tree()
    path, resolved = _find_value(tree, find_queue(tree, queue), name)
    if as_json:
        output.print_json(explanation_json(path, name, resolved))
    else:
        _print_chain(path, name, resolved.effective, "", set())
        for assumption in sorted(resolved.effective.assumed):
            output.print_line(f"Assumed: {assumption.text}")
    if (verdict := tree.verdict()).cannot_tell:
        output.print_if_unsure(verdict, loaded.scheduler.title)
        sys.exit(verdict.exit_status)


def _find_value(tree: Tree, queue: Queue, name: str) -> tuple[str, Resolved]:
    """Returns the queue's path and value. A root also answers for scheduler-wide settings, whose path is empty."""
    own, wide = ([field.name for field in holder.fields()] for holder in (queue, tree.settings))
    try:
        resolved = queue.value(name)
    except KeyError:
        if name in wide and queue.parent is None:
            return "", tree.settings.value(name)
        hint = did_you_mean(name, own + wide)
        if name in wide:
            hint = f" For the scheduler-wide one, ask {tree.roots[0].path}."
        raise InputError(f"{queue.path} is a {queue.kind}, and has no value {name}.{hint}") from None
    if name not in own and not resolved.source.is_own and (hint := did_you_mean(name, own)):
        output.print_line(f"Note: {name} is none of the values that {queue.path} lists.{hint}", err=True)
    return queue.path, resolved


def _print_chain(queue: str, name: str, resolved: Resolved, indent: str, seen: set[tuple[str, str]]) -> None:
    """Prints a value with its candidates, and then, indented, each input of its formula."""
    output.print_line(
        f"{indent}{queue or 'scheduler-wide'} {name} = {resolved.text}  ({output.format_source(resolved)})"
    )
    if (queue, name) in seen:
        return
    seen.add((queue, name))
    output.print_table(
        [row for candidate in resolved.candidates for row in _candidate_rows(candidate)], indent + "    "
    )
    for formula_input in resolved.inputs:
        _print_chain(*formula_input, indent + "  ", seen)


def _candidate_rows(candidate: Candidate) -> Iterator[tuple[str, ...]]:
    origin = candidate.origin
    place = f"{origin.file}:{origin.line}" if origin and origin.line else ""
    text = f'"{candidate.text}"' if origin else candidate.text or ""
    is_unset = candidate.status is CandidateStatus.UNSET
    yield candidate.status, candidate.where, "" if is_unset else text, "  ".join(filter(None, [place, candidate.why]))
    recipe = origin.recipe if origin else Recipe()
    if recipe.preset or recipe.expression:
        yield "", f"← preset {recipe.preset}" if recipe.preset else "← written as", recipe.expression, ""
    for variable in recipe.all_variables():
        yield "", f"← variable {variable.name}", variable.text, f"← layer {variable.layer}  {variable.expression}"
