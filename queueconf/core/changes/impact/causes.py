"""Finds the edits that cause each effect of a change.

It follows a value's provenance on both sides: the keys that win, and the values that it is derived from. Where that
finds nothing, `undo_trials` undoes one edit at a time.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from functools import cached_property, partial
from itertools import islice

from queueconf.core.changes.diff import same_value
from queueconf.core.changes.impact.changed_keys import ChangedKeys, queue_added, queue_removed
from queueconf.core.changes.impact.model import MoveKind
from queueconf.core.changes.impact.pairing import QueuePair, QueuePairing
from queueconf.core.changes.impact.undo_trials import UNDOABLE_FIELDS, Differs, UndoTrials
from queueconf.core.changes.readable_diff import SpecDifference, file_change, queue_change
from queueconf.core.protocols.editors import require_editor
from queueconf.core.protocols.editors.comparer import TreeComparer
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.protocols.tree import Tree, lineage
from queueconf.core.results.provenance import CandidateStatus, Resolved
from queueconf.core.results.traces import StepResult

# One more than is ever shown, so that a report can tell that there are others.
MAX_CAUSES = 4

Causes = tuple[SpecDifference, ...]


def first_causes(causes: Iterable[SpecDifference]) -> Causes:
    return tuple(islice({cause.subject: cause for cause in causes}.values(), MAX_CAUSES))


def _is_in_snapshot(tree: Tree, path: str) -> bool:
    return any(queue.path == path for queue in tree.composition.spec.live or ())


class CauseFinder:
    """Traces the effects of one change back to the differences that cause them, and caches the answers."""

    def __init__(
        self,
        scheduler: Scheduler,
        pairing: QueuePairing,
        keys: ChangedKeys,
        tree_comparer: TreeComparer,
        premises: Sequence[SpecDifference],
        files: Sequence[str],
    ) -> None:
        self._scheduler, self._pairing, self._keys, self._tree_comparer = scheduler, pairing, keys, tree_comparer
        self._facts = [premise for premise in premises if premise.field in UNDOABLE_FIELDS]
        self._snapshot = tuple(premise for premise in premises if premise.field == "live")
        self._files = [file_change(name) for name in files]
        old, new = pairing.old.composition.spec, pairing.new.composition.spec
        self._trials = UndoTrials(scheduler, old, new, self._facts, keys.all)
        self._causes_by_value: dict[tuple[QueuePair, str], Causes] = {}
        self._causes_by_parent: dict[tuple[QueuePair | None, str], list[tuple[QueuePair, Causes]]] = {}
        self._causes_by_trial_path: dict[str, Causes] = {}
        # The path of the future dynamic queue that is temporarily created in both trees, if any.
        self.trial_path = ""

    def causes_of_value(self, pair: QueuePair, name: str) -> Causes:
        """Returns why a queue's value differs, or () if it does not or no cause is found."""
        if (pair, name) not in self._causes_by_value:
            # This stops a loop: two values can each be the other's input, on different sides.
            self._causes_by_value[pair, name] = ()
            self._causes_by_value[pair, name] = self._trace(pair, name)
        return self._causes_by_value[pair, name]

    def causes_of_setting(self, name: str) -> Causes:
        try:
            before, after = self._pairing.old.settings.value(name), self._pairing.new.settings.value(name)
        except KeyError:
            return ()
        if same_value(before, after):
            return ()
        version = tuple(fact for fact in self._facts if fact.field == "version")
        return first_causes(self._changed_winning_keys(before, after)) or version

    def causes_of_presence(self, pair: QueuePair) -> Causes:
        """Returns why only one side has the queue."""
        if not self._pairing.has(pair.either):
            host = next(above for above in reversed(lineage(pair.either)) if self._pairing.has(above))
            return self._arrival_or_move(self._pairing.pair_of(host)) or self.causes_of_creation(is_possible=True)
        if pair.either.dynamic:
            old, new, path = self._pairing.old, self._pairing.new, pair.either.path
            is_from_snapshot = self._snapshot and _is_in_snapshot(old, path) != _is_in_snapshot(new, path)
            return self._snapshot if is_from_snapshot else self.sole_cause
        if not self._pairing.is_listed(pair):
            above = self._pairing.pair_of(pair.either.parent) if pair.either.parent else None
            if above and not all(above):
                return self.causes_of_presence(above)
            if above and len(set(above.paths)) > 1:
                return (self._move_of(above),)
            path, is_there = pair.either.path, pair.new is not None
            found = self.sole_cause or first_causes(self._causes_of_derived_node(pair))
            return found or self._causes_by_trial(lambda tree: (tree.find(path) is not None) != is_there)
        return (queue_added(pair.new.path) if pair.new else queue_removed(pair.either.path, self._pairing.paths),)

    def causes_of_kind(self, pair: QueuePair) -> Causes:
        """Returns why a queue changes its kind, as when a leaf becomes a parent."""
        path, kind = pair.either.path, pair.either.kind
        children = (self._pairing.pair_of(child) for side in pair if side for child in side.children)
        reshaped = (self._arrival_or_move(child) for child in children if self._pairing.is_listed(child))
        found = self.sole_cause or first_causes(cause for causes in reshaped for cause in causes)
        return found or self._causes_by_trial(
            lambda tree: (queue := tree.find(path)) is not None and queue.kind != kind
        )

    def causes_of_creation(self, *, is_possible: bool) -> Causes:
        """Returns why the queue at `trial_path` can be created on only one side. `is_possible` is for the new side."""
        if self.trial_path not in self._causes_by_trial_path:
            found = self.sole_cause or self._causes_by_trial(lambda tree: self._can_create(tree) != is_possible)
            self._causes_by_trial_path[self.trial_path] = found
        return self._causes_by_trial_path[self.trial_path]

    @cached_property
    def sole_cause(self) -> Causes:
        """The change's only difference, which is then the cause of everything. Empty if it has several."""
        reshaped = (pair for pair in self._pairing.pairs if len(set(pair.paths)) > 1)
        differences = [
            *self._facts,
            *self._snapshot,
            *self._files,
            *(cause for key in self._keys.all for cause in key.causes),
        ]
        for pair in filter(self._pairing.is_listed, reshaped):
            differences += [self._move_of(pair)] if all(pair) else self.causes_of_presence(pair)
        found = first_causes(differences)
        return found if len(found) == 1 else ()

    def _trace(self, pair: QueuePair, name: str) -> Causes:
        old, new = pair
        if not (old and new):
            return self.causes_of_presence(pair)
        before, after = self._tree_comparer.value(old, name), self._tree_comparer.value(new, name)
        if same_value(before, after):
            return ()
        if self.sole_cause:
            return self.sole_cause
        found = [*self._changed_winning_keys(before, after), *self._changed_inputs(pair, before, after)]
        if self._pairing.is_reparented(pair):
            if not found or any(used.queue not in ("", new.path) for used in (after.inputs if after else ())):
                found.append(self._move_of(pair))
        elif rival := self._tree_comparer.competing_property(old, new, name):
            found += self._changed_siblings(pair, rival)
        differs = partial(self._has_another_value, new.path, name, after)
        found += self._trials.causes_among_fields(differs)
        traced = first_causes(found or self._nearest_move(pair) or self._trials.causes_among_keys(differs))
        return traced or (self.causes_of_kind(pair) if old.kind != new.kind else ())

    def _causes_of_derived_node(self, pair: QueuePair) -> Iterator[SpecDifference]:
        """Yields why only one side has a node that no spec lists, such as a Grid Engine queue instance."""
        for name in self._tree_comparer.headline_values:
            before, after = (self._tree_comparer.value(side, name) if side else None for side in pair)
            yield from self._changed_inputs(pair, before, after)

    def _changed_winning_keys(self, before: Resolved | None, after: Resolved | None) -> Iterator[SpecDifference]:
        """Yields the causes of each changed key that decides the value on either side."""
        deciding = (CandidateStatus.WINS, CandidateStatus.INVALID)
        for resolved, changed in ((after, self._keys.in_new), (before, self._keys.in_old)):
            for candidate in resolved.candidates if resolved else ():
                if candidate.origin and candidate.status in deciding and candidate.origin.address in changed:
                    yield from changed[candidate.origin.address].causes

    def _changed_inputs(
        self, pair: QueuePair, before: Resolved | None, after: Resolved | None
    ) -> Iterator[SpecDifference]:
        """Yields the causes of each value that this one is derived from."""
        is_reparented = self._pairing.is_reparented(pair)
        for resolved, tree in ((after, self._pairing.new), (before, self._pairing.old)):
            for path, name, _ in resolved.inputs if resolved else ():
                if not path:
                    yield from self.causes_of_setting(name)
                elif (queue := tree.find(path)) and (queue in pair or not is_reparented):
                    yield from self.causes_of_value(self._pairing.pair_of(queue), name)

    def _changed_siblings(self, pair: QueuePair, name: str) -> list[SpecDifference]:
        """Returns why the siblings' value of this name differs, as when a sibling's weight grew."""
        parents = self._pairing.pair_of(pair.either.parent) if pair.either.parent else None
        if (parents, name) not in self._causes_by_parent:
            traced = ((sibling, self._move_or_causes(sibling, name)) for sibling in self._pairing.siblings(pair))
            self._causes_by_parent[parents, name] = list(islice((item for item in traced if item[1]), MAX_CAUSES + 1))
        return [
            cause for sibling, causes in self._causes_by_parent[parents, name] if sibling != pair for cause in causes
        ]

    def _move_or_causes(self, pair: QueuePair, name: str) -> Causes:
        return (self._move_of(pair),) if self._pairing.is_reparented(pair) else self.causes_of_value(pair, name)

    def _nearest_move(self, pair: QueuePair) -> list[SpecDifference]:
        if self._pairing.is_reparented(pair):
            return [self._move_of(pair)]
        return self._nearest_move(self._pairing.pair_of(pair.either.parent)) if pair.either.parent else []

    def _arrival_or_move(self, pair: QueuePair) -> Causes:
        if not all(pair):
            return self.causes_of_presence(pair)
        return (self._move_of(pair),) if self._pairing.is_reparented(pair) else ()

    def _causes_by_trial(self, differs: Differs) -> Causes:
        return first_causes([*self._trials.causes_among_fields(differs), *self._trials.causes_among_keys(differs)])

    def _move_of(self, pair: QueuePair) -> SpecDifference:
        """Returns the move that takes the queue along, or that leaves it behind under another parent."""
        while pair.old and pair.old.parent and self._pairing.move(pair) in (None, MoveKind.CARRIED):
            pair = self._pairing.pair_of(pair.old.parent)
        before, after = pair.paths
        if not after:
            return queue_removed(before, self._pairing.paths)
        return queue_change(f"moving {before} to {after}", after)

    def _has_another_value(self, path: str, name: str, value: Resolved | None, tree: Tree) -> bool:
        """Whether a tree with one edit undone gives the queue something other than `value`."""
        is_missing, templates = self.trial_path and not tree.find(path), self._scheduler.editors.templates
        with require_editor(templates).trial(tree, self.trial_path) if is_missing else nullcontext():
            queue = tree.find(path)
            return queue is not None and not same_value(self._tree_comparer.value(queue, name), value)

    def _can_create(self, tree: Tree) -> bool:
        with require_editor(self._scheduler.editors.templates).trial(tree, self.trial_path) as preview:
            return preview.result is StepResult.CREATED
