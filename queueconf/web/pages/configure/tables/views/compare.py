"""Serves the page that shows the values of two queues side by side."""

from itertools import islice
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from queueconf.core.protocols.tree import Field, Queue, Tree
from queueconf.core.spec.model import Section
from queueconf.web.common.locations import Location, requested_page
from queueconf.web.pages.configure.tables.cells import ValueCell, make_cell, texts_or_values_differ
from queueconf.web.pages.workbench.row_filters import RowFilters, apply_filters
from queueconf.web.pages.workbench.scope import Scope
from queueconf.web.pages.workbench.value_table import KEY_GROUPS

SIDES = ("left", "right")
PER_PAGE = 200
MAX_SUGGESTIONS = 20


class PropertyPair(NamedTuple):
    """One property, with its value on the left queue and on the right one."""

    field: Field
    cells: tuple[ValueCell, ValueCell]

    @property
    def values_differ(self) -> bool:
        return texts_or_values_differ(*(cell.resolved for cell in self.cells))

    @property
    def sources_differ(self) -> bool:
        left, right = (
            value and (value.source, value.recipe.preset, value.recipe.expression)
            for value in (cell.resolved for cell in self.cells)
        )
        return left != right


FILTERS: RowFilters[PropertyPair] = {
    "": ("Different values", lambda pair: pair.values_differ),
    "sources": ("Different values or sources", lambda pair: pair.values_differ or pair.sources_differ),
    "all": ("All", lambda pair: True),
}


@require_safe
def compare(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at)
    here = Location.from_request(request, *SIDES, "show")
    for side in SIDES:
        if request.headers.get("HX-Target") == f"{side}-paths":
            paths = _suggest_paths(scope.content.tree, here[side])
            return scope.render("configure/tables/compare.html#paths", {"paths": paths})
    left, right = sides = [_side_context(scope, here, side) for side in SIDES]
    context: dict[str, object] = {"here": here, "sides": sides}
    if left["queue"] and right["queue"]:
        pairs, chips = apply_filters(FILTERS, _property_pairs(scope, left["queue"], right["queue"]), here["show"])
        context |= {"chips": chips, "page": requested_page(request, pairs, per_page=PER_PAGE)}
    return scope.render("configure/tables/compare.html", context, section="table")


def _side_context(scope: Scope, here: Location, side: str) -> dict[str, Any]:
    tree, typed = scope.content.tree, here[side].strip()
    queue = tree.find(typed)
    paths = _suggest_paths(tree, queue.parent.path if queue and queue.parent else typed)
    presets = scope.content.spec.presets_of(typed)
    old_presets = scope.base.spec.presets_of(scope.moves.before(typed)) if scope.base else presets
    return {
        "name": side,
        "typed": typed,
        "queue": queue,
        "paths": paths,
        "near_matches": [(path, here.with_query(**{side: path})) for path in paths] if typed and not queue else [],
        "presets": ", ".join(presets) or "none",
        "old_presets": "" if old_presets == presets else ", ".join(old_presets) or "none",
    }


def _property_pairs(scope: Scope, left: Queue, right: Queue) -> list[PropertyPair]:
    """Pairs every property and every other key that either queue has, group by group."""
    fields = {field.name: field for queue in (right, left) for field in queue.fields()}
    for queue in (left, right):
        for name in scope.content.tree.composition.plain.values_in(Section.QUEUE, queue.path):
            fields.setdefault(name, Field(name, KEY_GROUPS[Section.QUEUE], help=""))
    groups = list(dict.fromkeys(field.group for field in fields.values()))
    return [
        PropertyPair(field, (make_cell(scope, left, field.name), make_cell(scope, right, field.name)))
        for field in sorted(fields.values(), key=lambda field: groups.index(field.group))
    ]


def _suggest_paths(tree: Tree, typed: str) -> list[str]:
    wanted = typed.strip().lower()
    return list(islice((queue.path for queue in tree.walk() if wanted in queue.path.lower()), MAX_SUGGESTIONS))
