"""Blame for the values on a page: the key or preset that wins, and the variables that it reads."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from queueconf.core.edits import phrases
from queueconf.core.results.provenance import Origin
from queueconf.core.spec.model import Address
from queueconf.core.spec.paths import PathStyle
from queueconf.web.apps.history import blame, places
from queueconf.web.apps.history.blame import Attribution
from queueconf.web.apps.history.places import Place
from queueconf.web.pages.workbench.scope import Scope

MOST_VARIABLES = 20


class BlameLine(NamedTuple):
    # The place, in words, and its address if it is a key.
    subject: str
    address: Address | None
    credit: Attribution


def blame_lines(scope: Scope, origins: Sequence[Origin]) -> list[list[BlameLine]]:
    """For each origin. They are looked up together, so that no revision is read twice."""
    if not origins:
        return []
    spec = scope.content.spec
    parts = [
        [part for part in _parts(each, spec.paths) if places.text_at(spec, part[0]) is not places.MISSING]
        for each in origins
    ]
    wanted = {place for each in parts for place, _, _ in each}
    found = (
        blame.blame_in_change(scope.change, wanted) if scope.change else blame.blame_in_revision(scope.revision, wanted)
    )
    return [[BlameLine(subject, address, found[place]) for place, subject, address in each] for each in parts]


def _parts(origin: Origin, paths: PathStyle) -> Iterator[tuple[Place, str, Address | None]]:
    address, recipe = origin.address, origin.recipe
    if recipe.preset:
        yield places.preset_place(recipe.preset, address.name), phrases.preset_named(recipe.preset, address.name), None
    else:
        yield places.key_place(address, paths), phrases.key_named(address), address
    for variable in recipe.all_variables()[:MOST_VARIABLES]:
        yield places.variable_place(variable), phrases.layer_named(variable.layer, variable.path), None
