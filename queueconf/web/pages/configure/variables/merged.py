"""Builds the table of merged variables: which layer wins each, and which values and variables read it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from queueconf.core.compose import Composition
from queueconf.core.edits.preset_refactoring import values_in_force
from queueconf.core.results.provenance import Recipe
from queueconf.core.spec.model import Address, Section
from queueconf.core.variables.layers import Variable
from queueconf.web.pages.workbench.scope import Scope


class VariableUse(NamedTuple):
    """A key whose expression reads a variable. `preset` is "" unless the key comes from one."""

    # None for a preset's value that no queue takes.
    address: Address | None
    preset: str
    name: str


@dataclass
class VariableRow:
    name: str
    # None where a later layer replaced the mapping that held it, or the draft removed it.
    winner: Variable | None = None
    # From every layer that sets it, the winner first.
    definitions: list[Variable] = field(default_factory=list)
    # The keys that read it, directly or through other variables, and the variables that read it.
    uses: list[VariableUse] = field(default_factory=list)
    read_by: list[Variable] = field(default_factory=list)
    # Whether the draft changes its text, and what that was.
    changed: bool = False
    before: str | None = None

    @property
    def queue_count(self) -> int:
        return len({use.address.queue for use in self.uses if use.address and use.address.queue})


def merged_rows(scope: Scope) -> list[VariableRow]:
    composition = scope.content.tree.composition
    rows = {winner.name: VariableRow(winner.name, winner) for winner in composition.variables.merged()}
    for variable in reversed(composition.variables.definitions):
        if variable.written != {}:
            rows.setdefault(variable.name, VariableRow(variable.name)).definitions.append(variable)
        for read in variable.reads:
            rows.setdefault(read.name, VariableRow(read.name)).read_by.append(variable)
    for recipe, uses in _uses_by_recipe(composition).items():
        for name in {variable.name for variable in recipe.all_variables()}:
            rows[name].uses += uses
    if scope.base:
        old_texts = {old.name: old.text for old in scope.base.tree.composition.variables.merged()}
        for name in rows | old_texts:
            row = rows.setdefault(name, VariableRow(name))
            row.before = old_texts.get(name)
            row.changed = row.before != (row.winner.text if row.winner else None)
    return list(rows.values())


def _uses_by_recipe(composition: Composition) -> dict[Recipe, list[VariableUse]]:
    """Groups the keys that read the same variables, so that each group's variables are followed only once."""
    uses: dict[Recipe, list[VariableUse]] = {}
    for address, evaluation in composition.own_expressions():
        uses.setdefault(Recipe(variables=evaluation.reads), []).append(VariableUse(address, "", address.name))
    for preset, texts in composition.spec.presets.items():
        recipes = {name: composition.expand(text).recipe for name, text in texts.items()}
        recipes = {name: recipe for name, recipe in recipes.items() if recipe.variables}
        paths = composition.queues_by_preset[preset] if recipes else ()
        in_force = {path: values_in_force(composition.spec, path, preset) for path in paths}
        for name, recipe in recipes.items():
            addresses = [
                Address(section=Section.QUEUE, queue=path, name=name) for path in paths if name in in_force[path]
            ]
            preset_uses = [VariableUse(address, preset, name) for address in addresses]
            uses.setdefault(recipe, []).extend(preset_uses or [VariableUse(None, preset, name)])
    return uses
