from collections.abc import Iterator

import click

from queueconf.cli import output
from queueconf.cli.loading import Loaded, find_queue, json_option, suggestion, takes_file
from queueconf.core.inputs import InputError
from queueconf.core.provenance import Candidate, Recipe, Resolved, Standing


@click.command()
@takes_file
@click.argument("queue")
@click.argument("name")
@json_option
def explain(loaded: Loaded, queue: str, name: str, as_json: bool) -> None:
    """Show why one value is what it is: every place that the scheduler looks, and the formula."""
    found = find_queue(loaded.tree(), queue)
    try:
        resolved = found.value(name)
    except KeyError:
        names = [field.name for field in found.fields()]
        raise InputError(f"{found.path} is a {found.kind}, and has no value {name}.{suggestion(name, names)}") from None
    if as_json:
        output.print_json(_json(found.path, name, resolved, set()))
        return
    _print(found.path, name, resolved, "", set())
    for assumption in sorted(resolved.assumed):
        output.say(f"Assumed: {assumption.text}")


def _json(queue: str, name: str, resolved: Resolved, seen: set[tuple[str, str]]) -> dict[str, object]:
    document = {"queue": queue or None, "name": name, **output.value_json(resolved)}
    if (queue, name) in seen:
        return document
    seen.add((queue, name))
    return document | {
        "chain": [_candidate_json(each) for each in resolved.candidates],
        "inputs": [_json(*each, seen) for each in resolved.inputs],
    }


def _candidate_json(candidate: Candidate) -> dict[str, object]:
    origin = candidate.origin
    return {
        "where": candidate.where,
        "text": candidate.text,
        "standing": candidate.standing,
        "why": candidate.why,
        "key": origin and origin.key,
        "file": (origin and origin.file) or None,
        "line": origin and origin.line,
        **(output.recipe_json(origin.recipe) if origin else {}),
    }


def _print(queue: str, name: str, resolved: Resolved, indent: str, seen: set[tuple[str, str]]) -> None:
    output.say(f"{indent}{queue or 'scheduler-wide'} {name} = {resolved.text}  ({output.summary(resolved)})")
    if (queue, name) in seen:
        return
    seen.add((queue, name))
    output.print_table([row for each in resolved.candidates for row in _rows(each)], indent + "    ")
    for each in resolved.inputs:
        _print(*each, indent + "  ", seen)


def _rows(candidate: Candidate) -> Iterator[tuple[str, ...]]:
    origin = candidate.origin
    place = f"{origin.file}:{origin.line}" if origin and origin.line else ""
    text = "" if candidate.standing is Standing.UNSET else f'"{candidate.text}"' if origin else candidate.text or ""
    yield candidate.standing, candidate.where, text, "  ".join(filter(None, [place, candidate.why]))
    recipe = origin.recipe if origin else Recipe()
    if recipe.preset or recipe.expression:
        yield "", f"← preset {recipe.preset}" if recipe.preset else "← written as", recipe.expression, ""
    for each in recipe.every_variable():
        yield "", f"← variable {each.name}", each.text, f"← layer {each.layer}  {each.expression}"
