"""Keeps the results of checking one configuration, and takes over those of similar ones that still hold."""

from collections.abc import Callable, Collection, Hashable, Sequence
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from queueconf.schedulers.yarn.resolve.layout import Layout
from queueconf.schedulers.yarn.resolve.reach import EVERYTHING, Reach

T = TypeVar("T")
# Each similar configuration keeps its results alive, so there are few.
MOST_SIMILAR = 3


class _Dependent(NamedTuple):
    """A result that depends on placement, and on the subtrees at `paths`."""

    value: Any
    paths: Collection[str]


class _Similar(NamedTuple):
    """Another configuration's results, and where this one differs from it."""

    reach: Reach
    by_queue: dict[Hashable, dict[str, list[Any]]]
    dependent: dict[Hashable, _Dependent]


class SavedResults:
    """Results must hold no queue or tree: those are large, and belong to one configuration."""

    def __init__(self) -> None:
        # By check, and then by the path of each queue for which it found anything.
        self._by_queue: dict[Hashable, dict[str, list[Any]]] = {}
        self._dependent: dict[Hashable, _Dependent] = {}
        self._similar: list[_Similar] = []
        # Where this configuration differs from each that it has been compared with.
        self.reaches: WeakKeyDictionary[SavedResults, Reach] = WeakKeyDictionary()

    def share_with(self, other: "SavedResults", reach: Reach) -> None:
        """Lets each take over the other's results, whichever is checked first."""
        if not reach.is_everything:
            self._add_similar(other, reach)
            other._add_similar(self, reach)

    def _add_similar(self, other: "SavedResults", reach: Reach) -> None:
        candidates = [*self._similar, _Similar(reach, other._by_queue, other._dependent)]
        candidates.sort(key=lambda similar: (not similar.by_queue, _rough_size(similar.reach)))
        self._similar = candidates[:MOST_SIMILAR]

    def by_queue(self, check: Hashable, run: Callable[[Reach], dict[str, list[T]]], layout: Layout) -> Sequence[T]:
        """Returns what a check finds, in the order of a walk. `run` gives that for each queue in a part of the tree."""
        if check not in self._by_queue:
            similar = next((other for other in self._similar if check in other.by_queue), None)
            found = similar.by_queue[check] | run(similar.reach) if similar else run(EVERYTHING)
            self._by_queue[check] = {path: found[path] for path in layout.in_order(filter(found.get, found))}
        return [result for results in self._by_queue[check].values() for result in results]

    def until_placement_changes(self, key: Hashable, work: Callable[[], tuple[T, Collection[str]]]) -> T:
        """Returns the value that `work` gives along with some paths.

        It may depend on the rules, on which queues there are and of what kind, and on the subtrees at those paths.
        """
        if key not in self._dependent:
            self._dependent[key] = self._still_holding(key) or _Dependent(*work())
        value: T = self._dependent[key].value
        return value

    def _still_holding(self, key: Hashable) -> _Dependent | None:
        for other in self._similar:
            found = None if other.reach.changes_placement else other.dependent.get(key)
            if found and not any(path in other.reach for path in found.paths):
                return found
        return None


def _rough_size(reach: Reach) -> float:
    """Guesses the reach's part of the tree, for which a subtree counts a tenth of its parent's."""
    return sum(0.1 ** path.count(".") for path in reach.subtrees)
