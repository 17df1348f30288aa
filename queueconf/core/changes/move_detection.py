"""Guesses which queues were renamed or moved, by matching removed subtrees with similar added ones.

An uploaded file cannot say that a queue moved. A match is only ever suggested to the user, since a wrong guess would
let one queue's owners approve changes to another.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import product

from queueconf.core.compose import Composition
from queueconf.core.edits.values import is_queue_missing
from queueconf.core.spec.model import Spec
from queueconf.core.text.inputs import InputError

# Two subtrees match if they share at least this fraction of their names and values.
_MIN_SIMILARITY = 0.5
# Beyond this many pairs only the tops of subtrees are compared, and beyond it again only those that are identical.
_MAX_PAIRS = 40_000
# Each round finds the moves inside the subtrees that the round before matched.
_MAX_ROUNDS = 10
# A value that most queues have does not help to tell them apart. With fewer queues than this, every value counts.
_MIN_QUEUES_FOR_COMMON = 4

# One feature of a subtree: a path below its top, a key and its text. The key is "" for the queue's mere existence.
_Trait = tuple[str, str, str]


def detect_moves(old: Spec, new: Spec, known: Mapping[str, str]) -> dict[str, str]:
    """Maps the old path of each likely move to its new one, except `known` moves and queues that go with a parent."""
    moves = dict(known)
    if old.queues.keys() == new.queues.keys() == moves.keys() or not all(removed_and_added(old, new, moves)):
        return {}
    before, after = _Subtrees(old), _Subtrees(new)
    for _ in range(_MAX_ROUNDS):
        best = _best_pairs(before, after, paths_after_moves(old, new, moves), *removed_and_added(old, new, moves))
        targets = set(best.values())
        outermost = {
            path: now
            for path, now in best.items()
            if best.keys().isdisjoint(before.ancestors(path)) and targets.isdisjoint(after.ancestors(now))
        }
        if not outermost:
            break
        moves |= outermost
    return {path: moves[path] for path in old.queues if path in moves and path not in known}


def paths_after_moves(old: Spec, new: Spec, moves: Mapping[str, str]) -> dict[str, str]:
    """Maps each surviving queue of `old` to its path in `new`. `moves` has only the tops of the subtrees that moved."""
    new_paths = dict(moves)
    taken = set(moves.values())
    for path in sorted(old.queues.keys() - moves.keys(), key=old.paths.depth):
        parent, name = old.paths.split(path)
        if parent in new_paths or old.paths.is_fixed(parent):
            now = old.paths.join(new_paths.get(parent, parent), name)
            if now in new.queues and now not in taken:
                new_paths[path] = now
    return new_paths


def removed_and_added(old: Spec, new: Spec, moves: Mapping[str, str]) -> tuple[list[str], list[str]]:
    """Returns the paths that are removed and the paths that are added, apart from these moves."""
    new_paths = paths_after_moves(old, new, moves)
    arrived = set(new_paths.values())
    removed = [path for path in old.queues if path not in new_paths and is_queue_missing(new, path)]
    added = [path for path in new.queues if path not in arrived and is_queue_missing(old, path)]
    return removed, added


def validate_moves(old: Spec, new: Spec, moves: Mapping[str, str]) -> None:
    """Raises InputError unless each move leads from a removed queue to a different added one."""
    removed, added = map(set, removed_and_added(old, new, {}))
    for path, now in moves.items():
        if path not in removed:
            raise InputError(f"{path} cannot have moved, since it is not among what this removes.")
        if now not in added:
            raise InputError(f"{path} cannot have moved to {now}, which is not among what this adds.")
    for now, count in Counter(moves.values()).items():
        if count > 1:
            raise InputError(f"Only one can have moved to {now}.")


class _Subtrees:
    """Describes each subtree of one spec as a set of traits that can be compared."""

    def __init__(self, spec: Spec) -> None:
        self.paths, self._queues = spec.paths, Composition(spec).plain.queues
        self._children = spec.children()
        self._traits: dict[tuple[str, bool], frozenset[_Trait]] = {}
        counts = Counter(item for queue in self._queues.values() for item in queue.set.items())
        self.common_values = {
            item for item, n in counts.items() if n >= _MIN_QUEUES_FOR_COMMON and 2 * n > len(self._queues)
        }
        self.position = {
            self.paths.join(parent, name): at
            for parent, names in self._children.items()
            for at, name in enumerate(names)
        }

    def ancestors(self, path: str) -> Iterable[str]:
        return self.paths.upward(self.paths.parent(path))

    def tops(self, among: list[str]) -> list[str]:
        known = set(among)
        return [path for path in among if self.paths.parent(path) not in known]

    def traits(self, path: str, *, by_position: bool = False) -> frozenset[_Trait]:
        """`by_position` names each child by its index, for where the children were renamed too."""
        if (path, by_position) not in self._traits:
            found = {("", key, text) for key, text in self._queues[path].set.items()}
            for at, name in enumerate(self._children.get(path, ())):
                called = str(at) if by_position else name
                if not by_position:
                    found.add((name, "", ""))
                for below, key, text in self.traits(self.paths.join(path, name), by_position=by_position):
                    found.add((self.paths.join(called, below) if below else called, key, text))
            self._traits[path, by_position] = frozenset(found)
        return self._traits[path, by_position]


def _similarities(
    before: _Subtrees, after: _Subtrees, removed: list[str], added: list[str], *, by_position: bool
) -> dict[tuple[str, str], float]:
    """Scores each pair of a removed and an added subtree, from 0 to 1."""
    old, new = (
        {path: side.traits(path, by_position=by_position) for path in paths}
        for side, paths in ((before, removed), (after, added))
    )
    distinctive = {
        path: {trait for trait in traits if trait[1:] not in before.common_values}
        for path, traits in (old | new).items()
    }
    found = {}
    for path, now in product(removed, added):
        had, has = distinctive[path], distinctive[now]
        # The name counts as one more trait of each.
        shared = len(had & has) + (1 if before.paths.name(path) == after.paths.name(now) else 0)
        found[path, now] = 1.0 if old[path] == new[now] else 2 * shared / (len(had) + len(has) + 2)
    return found


def _best_pairs(
    before: _Subtrees, after: _Subtrees, new_paths: Mapping[str, str], removed: list[str], added: list[str]
) -> dict[str, str]:
    """Returns the pairs in which each subtree is more like the other than like any third."""
    if len(removed) * len(added) > _MAX_PAIRS:
        removed, added = before.tops(removed), after.tops(added)
    if len(removed) * len(added) > _MAX_PAIRS:
        return _identical_pairs(before, after, removed, added)
    by_name, by_position = (_similarities(before, after, removed, added, by_position=flag) for flag in (False, True))
    ranks: dict[tuple[str, str], tuple[float, float, bool, bool, bool]] = {}
    for path, now in by_name:
        if (similarity := max(by_name[path, now], by_position[path, now])) >= _MIN_SIMILARITY:
            (parent, name), (new_parent, new_name) = before.paths.split(path), after.paths.split(now)
            keeps_parent = new_paths.get(parent, parent) == new_parent
            is_in_place = keeps_parent and before.position[path] == after.position[now]
            ranks[path, now] = similarity, by_name[path, now], name == new_name, keeps_parent, is_in_place
    best_of: dict[str, list[tuple[str, str]]] = {}
    for pair in sorted(ranks, key=ranks.__getitem__, reverse=True):
        for end in pair:
            best = best_of.setdefault(end, [])
            if not best or ranks[best[0]] == ranks[pair]:
                best.append(pair)
    return {path: now for path, now in ranks if best_of[path] == best_of[now] == [(path, now)]}


def _identical_pairs(before: _Subtrees, after: _Subtrees, removed: list[str], added: list[str]) -> dict[str, str]:
    """Matches a removed subtree with an added one where these two, and no others, are identical."""
    alike: dict[frozenset[_Trait], tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for path in removed:
        alike[before.traits(path)][0].append(path)
    for path in added:
        alike[after.traits(path)][1].append(path)
    return {gone[0]: come[0] for gone, come in alike.values() if len(gone) == len(come) == 1}
