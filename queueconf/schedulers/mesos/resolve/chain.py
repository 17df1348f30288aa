"""An authored value with its chain: its own text, the presets from the last, then the master's default."""

from collections.abc import Callable

from queueconf.core.compose import Composition
from queueconf.core.results.provenance import Candidate, CandidateStatus, Origin, Resolved, Source, format_value
from queueconf.core.spec.model import Address
from queueconf.schedulers.mesos import keys


def authored(composition: Composition, at: Address, parse: Callable[[str], object], default: object) -> Resolved:
    here, offers = at.queue or "settings", composition.texts_for(at)
    if not offers:
        unset = Candidate(here, None, CandidateStatus.UNSET)
        return Resolved(
            default,
            Source.DEFAULT,
            "",
            (unset, Candidate("Mesos default", format_value(default), CandidateStatus.WINS)),
        )
    first, *others = (
        Candidate(
            f"preset {recipe.preset}" if recipe.preset else here,
            text,
            CandidateStatus.LOSES,
            origin=Origin(at, keys.key_of(at), recipe=recipe),
        )
        for text, recipe in offers
    )
    others = [each._replace(why=f"{first.where} comes first") for each in others]
    text, recipe = offers[0]
    try:
        value, fault = (default, recipe.error) if recipe.error else (parse(text), "")
    except keys.BadValue as error:
        value, fault = default, str(error)
    if fault:
        stand_in = Candidate(
            "Mesos default", format_value(default), CandidateStatus.WINS, "stands in for the value above"
        )
        invalid = first._replace(status=CandidateStatus.INVALID, why=fault)
        return Resolved(default, Source.INVALID, "", (invalid, *others, stand_in), spelling=text or "empty")
    beaten = Candidate("Mesos default", format_value(default), CandidateStatus.LOSES, f"{first.where} comes first")
    chain = (first._replace(status=CandidateStatus.WINS), *others, beaten)
    return Resolved(value, Source.PRESET if recipe.preset else Source.OWN, recipe.preset, chain)


def fault_of(resolved: Resolved) -> Candidate | None:
    """Leaves out an expression that has no value, since composing reports that."""
    first = resolved.candidates[0]
    return first if first.status is CandidateStatus.INVALID and first.origin and not first.origin.recipe.error else None
