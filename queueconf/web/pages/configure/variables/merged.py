"""The merged variables: which layer won, and what reads each."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from queueconf.core.compose import Composition
from queueconf.core.edits.preset_refactoring import values_in_force
from queueconf.core.results.provenance import Recipe
from queueconf.core.spec.model import Address, Section
from queueconf.core.variables.layers import Variable
from queueconf.web.pages.workbench.scope import Scope


class VariableUse(NamedTuple):
    # None for a preset's value that no queue takes.
    address: Address | None
    preset: str
    name: str


@dataclass
class VariableRow:
    name: str
    # None where a later layer replaced what held it, or the draft removed it.
    winner: Variable | None
    # The winner first.
    definitions: list[Variable] = field(default_factory=list)
    # Also through other variables.
    readers: list[VariableUse] = field(default_factory=list)
    read_by: list[Variable] = field(default_factory=list)
    changed: bool = False
    before: str | None = None

    @property
    def queues(self) -> list[str]:
        return list(dict.fromkeys(each.address.queue for each in self.readers if each.address and each.address.queue))


def merged_rows(scope: Scope) -> list[VariableRow]:
    composition = scope.content.tree.composition
    rows = {each.name: VariableRow(each.name, each) for each in composition.variables.merged()}
    for variable in reversed(composition.variables.definitions):
        if variable.written != {}:
            rows.setdefault(variable.name, VariableRow(variable.name, None)).definitions.append(variable)
        for read in variable.reads:
            rows.setdefault(read.name, VariableRow(read.name, None)).read_by.append(variable)
    for recipe, readers in _uses_by_recipe(composition).items():
        for name in {each.name for each in recipe.all_variables()}:
            rows[name].readers += readers
    if scope.base:
        before = {each.name: each.text for each in scope.base.tree.composition.variables.merged()}
        for name in rows | before:
            row = rows.setdefault(name, VariableRow(name, None))
            row.before = before.get(name)
            row.changed = row.before != (row.winner.text if row.winner else None)
    return list(rows.values())


def _uses_by_recipe(composition: Composition) -> dict[Recipe, list[VariableUse]]:
    readers: dict[Recipe, list[VariableUse]] = {}
    for address, evaluation in composition.own_expressions():
        readers.setdefault(Recipe(variables=evaluation.reads), []).append(VariableUse(address, "", address.name))
    for preset in composition.spec.presets:
        for recipe, reader in _uses_in_preset(composition, preset):
            readers.setdefault(recipe, []).append(reader)
    return readers


def _uses_in_preset(composition: Composition, preset: str) -> Iterator[tuple[Recipe, VariableUse]]:
    recipes = {name: composition.expand(text).recipe for name, text in composition.spec.presets[preset].items()}
    recipes = {name: recipe for name, recipe in recipes.items() if recipe.variables}
    taken = {
        path: values_in_force(composition.spec, path, preset)
        for path in composition.queues_by_preset[preset]
        if recipes
    }
    for name, recipe in recipes.items():
        addresses = [Address(section=Section.QUEUE, queue=path, name=name) for path in taken if name in taken[path]]
        yield from ((recipe, VariableUse(address, preset, name)) for address in addresses)
        if not addresses:
            yield recipe, VariableUse(None, preset, name)
