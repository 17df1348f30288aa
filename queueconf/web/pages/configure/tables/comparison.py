"""Two queues side by side."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from queueconf.core.protocols.tree import Field, Queue, Tree
from queueconf.core.spec.model import Section
from queueconf.web.pages.configure.tables.cells import ValueCell, differ, make_cell
from queueconf.web.pages.workbench.scope import Scope
from queueconf.web.pages.workbench.value_table import KEY_GROUPS

MOST_SUGGESTIONS = 20


@dataclass(frozen=True)
class PropertyPair:
    field: Field
    cells: tuple[ValueCell, ValueCell]

    @property
    def values_differ(self) -> bool:
        return differ(*(cell.resolved for cell in self.cells))

    @property
    def sources_differ(self) -> bool:
        left, right = (each.resolved and (each.resolved.source, each.resolved.recipe[:2]) for each in self.cells)
        return left != right


FILTERS: dict[str, tuple[str, Callable[[PropertyPair], bool]]] = {
    "": ("Different values", lambda pair: pair.values_differ),
    "sources": ("Different values or sources", lambda pair: pair.values_differ or pair.sources_differ),
    "all": ("All", lambda pair: True),
}


def compare_queues(scope: Scope, left: Queue, right: Queue) -> Iterator[PropertyPair]:
    fields = {field.name: field for queue in (right, left) for field in queue.fields()}
    for queue in (left, right):
        for name in scope.content.tree.composition.plain.values_in(Section.QUEUE, queue.path):
            fields.setdefault(name, Field(name, KEY_GROUPS[Section.QUEUE], help=""))
    groups = list(dict.fromkeys(field.group for field in fields.values()))
    for field in sorted(fields.values(), key=lambda field: groups.index(field.group)):
        yield PropertyPair(field, (make_cell(scope, left, field.name), make_cell(scope, right, field.name)))


def suggest_paths(tree: Tree, typed: str) -> list[str]:
    wanted = typed.strip().lower()
    return list(islice((queue.path for queue in tree.walk() if wanted in queue.path.lower()), MOST_SUGGESTIONS))
