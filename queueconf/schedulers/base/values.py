"""Resolves a key by the simplest rule: its own text, or else its last preset's, or else the default."""

from queueconf.core.compose import Composition
from queueconf.core.protocols.scheduler import ValueType
from queueconf.core.results.provenance import Candidate, CandidateStatus, Origin, Resolved, Source, format_value
from queueconf.core.spec.model import Address


def resolve_key(composition: Composition, at: Address, value_type: ValueType, *, key: str, title: str) -> Resolved:
    """Returns the value with each place that was tried. `key` and `title` are the scheduler's full key and its name."""
    place, texts = at.queue or "settings", composition.texts_for(at)
    default = Candidate(f"{title} default", format_value(value_type.default), CandidateStatus.WINS)
    if not texts:
        unset = Candidate(place, None, CandidateStatus.UNSET)
        return Resolved(value_type.default, Source.DEFAULT, "", (unset, default))
    first, *others = (
        Candidate(
            f"preset {recipe.preset}" if recipe.preset else place,
            text,
            CandidateStatus.WINS,
            origin=Origin(at, key, recipe=recipe),
        )
        for text, recipe in texts
    )
    losers = [
        loser._replace(status=CandidateStatus.LOSES, why=f"{first.where} comes first") for loser in (*others, default)
    ]
    text, recipe = texts[0]
    try:
        if recipe.error:
            raise ValueError(recipe.error)
        value = value_type.parse(text)
    except ValueError as error:
        invalid = first._replace(status=CandidateStatus.INVALID, why=str(error))
        candidates = (invalid, *losers[:-1], default._replace(why="stands in for the value above"))
        return Resolved(value_type.default, Source.INVALID, "", candidates, spelling=text or "empty")
    return Resolved(value, Source.PRESET if recipe.preset else Source.OWN, recipe.preset, (first, *losers))


def invalid_candidate(resolved: Resolved) -> Candidate | None:
    """Returns the text that `resolve_key` could not parse, if any. A broken expression has its own finding."""
    first = resolved.candidates[0]
    return first if first.status is CandidateStatus.INVALID and first.origin and not first.origin.recipe.error else None
