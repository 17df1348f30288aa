"""Blame for the values on a page: the key or preset that wins, and the variables that it reads."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from queueconf.core.edits import wording
from queueconf.core.results.provenance import Origin
from queueconf.core.spec.model import Address
from queueconf.core.spec.paths import Paths
from queueconf.web.apps.history import blame, places
from queueconf.web.apps.history.blame import Credit
from queueconf.web.apps.history.places import Place
from queueconf.web.pages.workbench.scope import Scope

MOST_VARIABLES = 20


class Credited(NamedTuple):
    # The place, in words, and its address if it is a key.
    subject: str
    address: Address | None
    credit: Credit


def credits_for(scope: Scope, origins: Sequence[Origin]) -> list[list[Credited]]:
    """For each origin. They are looked up together, so that no revision is read twice."""
    if not origins:
        return []
    spec = scope.content.spec
    parts = [
        [part for part in _parts(each, spec.paths) if places.text_at(spec, part[0]) is not places.MISSING]
        for each in origins
    ]
    wanted = {place for each in parts for place, _, _ in each}
    found = blame.in_change(scope.change, wanted) if scope.change else blame.in_revision(scope.revision, wanted)
    return [[Credited(subject, address, found[place]) for place, subject, address in each] for each in parts]


def _parts(origin: Origin, paths: Paths) -> Iterator[tuple[Place, str, Address | None]]:
    address, recipe = origin.address, origin.recipe
    if recipe.preset:
        yield places.of_preset(recipe.preset, address.name), wording.preset_named(recipe.preset, address.name), None
    else:
        yield places.of_key(address, paths), wording.subject(address), address
    for variable in recipe.every_variable()[:MOST_VARIABLES]:
        yield places.of_variable(variable), wording.layer_named(variable.layer, variable.path), None
