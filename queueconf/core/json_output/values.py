"""Builds the JSON for resolved values, and for the explanation of where one came from."""

from collections.abc import Iterable
from typing import cast

from queueconf.core.changes.diff import all_values
from queueconf.core.json_output import schemas
from queueconf.core.protocols.tree import Queue, Tree, Values
from queueconf.core.results.provenance import Assumption, Candidate, Recipe, Resolved, to_json_value
from queueconf.core.results.verdicts import Verdict


def value_json(resolved: Resolved) -> schemas.Value:
    document: schemas.Value = {"value": to_json_value(resolved.value), "source": resolved.source}
    if resolved.note:
        document["note"] = resolved.note
    if (winner := resolved.winner) and winner.origin:
        document |= {"key": winner.origin.key, "file": winner.origin.file or None, "line": winner.origin.line}
    document = {**document, **_recipe_json(resolved.recipe)}
    if resolved.assumed:
        document["assumed"] = sorted(assumption.subject for assumption in resolved.assumed)
    if combined := resolved.combined:
        document["effective"] = f"{combined.text}, {combined.note}" if combined.note else combined.text
    return document


def values_json(values: Values) -> dict[str, schemas.Value]:
    return {name: value_json(resolved) for name, resolved in all_values(values).items()}


def resources_json(tree: Tree, queue: Queue) -> dict[str, schemas.Resources]:
    shares = {partition: queue.share(partition) for partition in tree.partitions}
    return {
        name: {"guaranteed": share.guaranteed.plain(), "maximum": share.maximum.plain()}
        for name, share in shares.items()
    }


def queue_json(tree: Tree, queue: Queue) -> schemas.ResolvedQueue:
    return {"kind": queue.kind, "values": values_json(queue), "resources": resources_json(tree, queue)}


def assumptions_json(assumptions: Iterable[Assumption]) -> list[schemas.Assumption]:
    return [{"subject": assumption.subject, "text": assumption.text} for assumption in assumptions]


def explanation_json(queue: str, name: str, resolved: Resolved) -> schemas.Explanation:
    seen: set[tuple[str, str]] = set()

    def explain(queue: str, name: str, resolved: Resolved) -> schemas.Explanation:
        document = cast(schemas.Explanation, {"queue": queue or None, "name": name, **value_json(resolved)})
        if (queue, name) not in seen:
            seen.add((queue, name))
            document["chain"] = [_candidate_json(candidate) for candidate in resolved.effective.candidates]
            document["inputs"] = [explain(*used) for used in resolved.effective.inputs]
        return document

    return explain(queue, name, resolved)


def _candidate_json(candidate: Candidate) -> schemas.Candidate:
    origin = candidate.origin
    return {
        "where": candidate.where,
        "text": candidate.text,
        "standing": candidate.status,
        "why": candidate.why,
        "key": origin.key if origin else None,
        "file": (origin.file or None) if origin else None,
        "line": origin.line if origin else None,
        **_recipe_json(origin.recipe if origin else Recipe()),
    }


def _recipe_json(recipe: Recipe) -> schemas.Recipe:
    variables: list[schemas.Variable] = [
        {
            "name": variable.name,
            "value": None if variable.error else variable.value,
            "layer": variable.layer,
            "expression": variable.expression or None,
            "reads": [{"name": read.name, "layer": read.layer} for read in variable.reads],
        }
        for variable in recipe.all_variables()
    ]
    fields = {"preset": recipe.preset, "expression": recipe.expression, "variables": variables}
    return cast(schemas.Recipe, {name: value for name, value in fields.items() if value})


def verdict_fields(verdict: Verdict) -> schemas.Validity:
    return {"valid": verdict.accepts, "verdict": verdict.answer, "conditions": list(verdict.conditions)}
