"""Finds which change last set each value on a page: the key or preset that wins, and the variables that it reads."""

from collections.abc import Sequence
from typing import NamedTuple

from queueconf.core.edits import phrases
from queueconf.core.results.provenance import Origin
from queueconf.core.spec.model import Address, Spec
from queueconf.web.apps.history import blame, places
from queueconf.web.apps.history.blame import Attribution
from queueconf.web.apps.history.places import Place
from queueconf.web.pages.workbench.scope import Scope

MAX_VARIABLES = 20


class BlameLine(NamedTuple):
    """Who last set one key, preset value or variable."""

    subject: str
    # None for a preset's value or a variable.
    address: Address | None
    attribution: Attribution


def blame_lines(scope: Scope, origins: Sequence[Origin]) -> list[list[BlameLine]]:
    """Returns the lines of each origin. They are looked up together, so that no revision is read twice."""
    if not origins:
        return []
    sources = [_sources(origin, scope.content.spec) for origin in origins]
    wanted = {place for source in sources for place, _, _ in source}
    found = (
        blame.blame_in_change(scope.change, wanted) if scope.change else blame.blame_in_revision(scope.revision, wanted)
    )
    return [[BlameLine(subject, address, found[place]) for place, subject, address in source] for source in sources]


def _sources(origin: Origin, spec: Spec) -> list[tuple[Place, str, Address | None]]:
    """Lists the places in the spec that a value is made from, each with its name and any address."""
    address, preset = origin.address, origin.recipe.preset
    sources: list[tuple[Place, str, Address | None]]
    if preset:
        sources = [(places.preset_place(preset, address.name), phrases.preset_named(preset, address.name), None)]
    else:
        sources = [(places.key_place(address, spec.paths), phrases.key_named(address), address)]
    for variable in origin.recipe.all_variables()[:MAX_VARIABLES]:
        sources.append((places.variable_place(variable), phrases.layer_named(variable.layer, variable.path), None))
    return [source for source in sources if places.text_at(spec, source[0]) is not places.MISSING]
