"""Supplies defaults for the hierarchy, properties and rules editors, and for comparing two trees."""

from collections.abc import Iterable, Sequence
from typing import NoReturn

from queueconf.core.edits import AddQueue, CopyQueue, MoveQueue, RemoveQueue
from queueconf.core.protocols.editors.comparer import ComparedValue, Direction, PlacementSummary, Reroute, TreeComparer
from queueconf.core.protocols.editors.hierarchy import HierarchyPlan
from queueconf.core.protocols.tree import Field, Queue, Tree
from queueconf.core.results.provenance import Resolved
from queueconf.core.spec.model import Address, Spec
from queueconf.core.spec.paths import PathStyle
from queueconf.core.text.inputs import InputError


class BaseHierarchyEditor:
    """Changes the tree's shape and nothing else. It suits a scheduler in which no value names a queue."""

    share: Field | None = None
    naming_help = moving_help = ""

    def __init__(self, paths: PathStyle) -> None:
        self._paths = paths

    def can_add(self, parent: Queue | None) -> bool:
        return not parent.dynamic if parent else not self._paths.has_fixed_root

    def can_reshape(self, queue: Queue) -> bool:
        return not (queue.dynamic or self._paths.is_fixed(queue.path))

    def add(self, spec: Spec, parent: str, names: Sequence[str], share: str) -> HierarchyPlan:
        return HierarchyPlan([AddQueue(queue=self._paths.join(parent, name)) for name in names])

    def move(self, spec: Spec, path: str, to: str) -> HierarchyPlan:
        return HierarchyPlan([MoveQueue(queue=path, to=to)])

    def copy(self, spec: Spec, path: str, to: str) -> HierarchyPlan:
        return HierarchyPlan([CopyQueue(queue=path, to=to)])

    def remove(self, spec: Spec, path: str) -> HierarchyPlan:
        return HierarchyPlan([RemoveQueue(queue=path)])


class BasePropertiesEditor:
    """Learns the properties from the queues' own fields. A subclass sets `default_columns`."""

    def all_fields(self, tree: Tree) -> Sequence[Field]:
        return list({field.name: field for queue in tree.walk() for field in queue.fields()}.values())

    def value(self, queue: Queue, name: str) -> Resolved | None:
        return value_or_none(queue, name)

    def why_unread(self, queue: Queue, name: str) -> str:
        return ""

    def amount(self, value: object) -> tuple[float, ...] | None:
        return None

    def fits_preset(self, name: str) -> bool:
        return True

    def tree_comparer(self, old: Tree, new: Tree) -> TreeComparer:
        return BaseComparer()


class BaseRulesEditor:
    """Suits rules that have one format, one file and no override switch.

    A subclass defines `read`, `put`, `move` and `remove`.
    """

    def suggest(self, tree: Tree, typed: str) -> Sequence[str]:
        return ()

    def _refuse(self, tree: Tree, is_on: bool = False) -> NoReturn:
        raise InputError("This scheduler's rules have no such setting.")

    set_override = inline = convert = _refuse


class BaseComparer:
    """Compares every field of a queue, and does not say whether a change is a gain or a loss."""

    non_queue_kinds: Sequence[str] = ()
    headline_values: Sequence[str] = ()

    def is_unchanged(self, path: str) -> bool:
        return False

    def names_to_compare(self, old: Queue, new: Queue) -> Sequence[str]:
        return list(dict.fromkeys(field.name for queue in (new, old) for field in queue.fields()))

    def may_differ_below(self, old: Queue, new: Queue) -> bool:
        return False

    def value(self, queue: Queue, name: str) -> Resolved | None:
        return value_or_none(queue, name)

    def sides(self, old: Queue | None, new: Queue | None, name: str) -> ComparedValue:
        return ComparedValue(self.value(old, name) if old else None, self.value(new, name) if new else None)

    def direction(self, old: Queue, new: Queue, name: str) -> Direction:
        return Direction.UNCLEAR

    def is_access(self, name: str) -> bool:
        return False

    def is_minor(self, name: str) -> bool:
        return False

    def competing_property(self, old: Queue, new: Queue, name: str) -> str:
        return ""

    def explain_key(self, address: Address) -> str:
        return ""

    def placements(self, tree: Tree) -> Sequence[PlacementSummary]:
        return ()

    def reroutes(self) -> Iterable[Reroute]:
        return ()

    def interruption(self, old: Queue, new: Queue | None) -> str:
        return ""


def value_or_none(queue: Queue, name: str) -> Resolved | None:
    """Returns None for a name that does not apply to the queue."""
    try:
        return queue.value(name)
    except KeyError:
        return None
