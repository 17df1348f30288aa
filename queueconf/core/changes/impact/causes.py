"""Traces a value that differs back to what was authored, along its provenance on both sides."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from functools import cached_property, partial
from itertools import islice

from queueconf.core.changes import readable_diff
from queueconf.core.changes.diff import same_value
from queueconf.core.changes.impact.changed_keys import ChangedKeys, arrival, removal
from queueconf.core.changes.impact.model import MoveKind
from queueconf.core.changes.impact.pairing import QueuePair, QueuePairing
from queueconf.core.changes.impact.undo_trials import FACTS, Differs, UndoTrials
from queueconf.core.changes.readable_diff import SpecDifference
from queueconf.core.edits import phrases
from queueconf.core.protocols.editors import require_editor
from queueconf.core.protocols.editors.comparer import TreeComparer
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.protocols.tree import Tree, lineage
from queueconf.core.results.provenance import CandidateStatus, Resolved
from queueconf.core.results.traces import StepResult

# One more than is ever shown, which tells that there are others.
MOST_CAUSES = 4

Causes = tuple[SpecDifference, ...]


def first_few(causes: Iterable[SpecDifference]) -> Causes:
    return tuple(islice({each.subject: each for each in causes}.values(), MOST_CAUSES))


def _is_in_reply(tree: Tree, path: str) -> bool:
    return any(each.path == path for each in tree.composition.spec.live or ())


class CauseFinder:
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
        self._facts = [each for each in premises if each.subject in FACTS]
        self._reply = tuple(each for each in premises if each.subject == phrases.LIVE)
        self._files = [readable_diff.file_change(name) for name in files]
        old, new = pairing.old.composition.spec, pairing.new.composition.spec
        self._trials = UndoTrials(scheduler, old, new, self._facts, keys.every)
        self._found: dict[tuple[QueuePair, str], Causes] = {}
        self._among: dict[tuple[QueuePair | None, str], list[tuple[QueuePair, Causes]]] = {}
        self._creations: dict[str, Causes] = {}
        # The leaf that is being tried out in both trees, if any.
        self.trying = ""

    def of(self, pair: QueuePair, name: str) -> Causes:
        if (pair, name) not in self._found:
            # Two values can each be the other's input, on different sides.
            self._found[pair, name] = ()
            self._found[pair, name] = self._trace(pair, name)
        return self._found[pair, name]

    def of_setting(self, name: str) -> Causes:
        try:
            before, after = self._pairing.old.settings.value(name), self._pairing.new.settings.value(name)
        except KeyError:
            return ()
        if same_value(before, after):
            return ()
        version = (each for each in self._facts if each.subject == phrases.VERSION)
        return first_few(self._winners(before, after)) or tuple(version)

    def of_presence(self, pair: QueuePair) -> Causes:
        """Why only one side has the queue."""
        if not self._pairing.has(pair.either):
            host = next(x for x in reversed(lineage(pair.either)) if self._pairing.has(x))
            return self._reshaping(self._pairing.of(host)) or self.of_creation(is_possible=True)
        if pair.either.dynamic:
            old, new, path = self._pairing.old, self._pairing.new, pair.either.path
            is_from_reply = self._reply and _is_in_reply(old, path) != _is_in_reply(new, path)
            return self._reply if is_from_reply else self.only_difference
        if not self._pairing.is_listed(pair):
            above = self._pairing.of(pair.either.parent) if pair.either.parent else None
            if above and not all(above):
                return self.of_presence(above)
            if above and len(set(above.paths)) > 1:
                return (self._move(above),)
            path, is_there = pair.either.path, pair.new is not None
            found = self.only_difference or first_few(self._grounds(pair))
            return found or self._by_trial(lambda tree: (tree.find(path) is not None) != is_there)
        return (arrival(pair.new.path) if pair.new else removal(pair.either.path, self._pairing.paths),)

    def of_kind(self, pair: QueuePair) -> Causes:
        """Why a queue is of another kind, such as a leaf that becomes a parent."""
        path, kind = pair.either.path, pair.either.kind
        children = (self._pairing.of(child) for each in pair if each for child in each.children)
        reshaped = (self._reshaping(each) for each in children if self._pairing.is_listed(each))
        found = self.only_difference or first_few(cause for causes in reshaped for cause in causes)
        return found or self._by_trial(lambda tree: (queue := tree.find(path)) is not None and queue.kind != kind)

    def of_creation(self, *, is_possible: bool) -> Causes:
        """Why the leaf that is being tried out can be created on only one side."""
        if self.trying not in self._creations:
            found = self.only_difference or self._by_trial(lambda tree: self._can_create(tree) != is_possible)
            self._creations[self.trying] = found
        return self._creations[self.trying]

    @cached_property
    def only_difference(self) -> Causes:
        """Where there is just one, it is the cause of everything."""
        reshaped = (pair for pair in self._pairing.pairs if len(set(pair.paths)) > 1)
        every = [*self._facts, *self._reply, *self._files, *(cause for key in self._keys.every for cause in key.causes)]
        for pair in filter(self._pairing.is_listed, reshaped):
            every += [self._move(pair)] if all(pair) else self.of_presence(pair)
        found = first_few(every)
        return found if len(found) == 1 else ()

    def _trace(self, pair: QueuePair, name: str) -> Causes:
        old, new = pair
        if not (old and new):
            return self.of_presence(pair)
        before, after = self._tree_comparer.value(old, name), self._tree_comparer.value(new, name)
        if same_value(before, after):
            return ()
        if self.only_difference:
            return self.only_difference
        found = [*self._winners(before, after), *self._inputs(pair, before, after)]
        if self._pairing.is_reparented(pair):
            if not found or any(each.queue not in ("", new.path) for each in (after.inputs if after else ())):
                found.append(self._move(pair))
        elif rival := self._tree_comparer.competing_property(old, new, name):
            found += self._siblings(pair, rival)
        differs = partial(self._has_another_value, new.path, name, after)
        found += self._trials.facts(differs)
        traced = first_few(found or self._moves_above(pair) or self._trials.keys(differs))
        return traced or (self.of_kind(pair) if old.kind != new.kind else ())

    def _grounds(self, pair: QueuePair) -> Iterator[SpecDifference]:
        """What a node that is not listed, and that only one side has, follows from."""
        for name in self._tree_comparer.headline_values:
            before, after = (self._tree_comparer.value(each, name) if each else None for each in pair)
            yield from self._inputs(pair, before, after)

    def _winners(self, before: Resolved | None, after: Resolved | None) -> Iterator[SpecDifference]:
        for resolved, changed in ((after, self._keys.in_new), (before, self._keys.in_old)):
            for each in resolved.candidates if resolved else ():
                if (
                    each.origin
                    and each.status in (CandidateStatus.WINS, CandidateStatus.INVALID)
                    and each.origin.address in changed
                ):
                    yield from changed[each.origin.address].causes

    def _inputs(self, pair: QueuePair, before: Resolved | None, after: Resolved | None) -> Iterator[SpecDifference]:
        is_reparented = self._pairing.is_reparented(pair)
        for resolved, tree in ((after, self._pairing.new), (before, self._pairing.old)):
            for each in resolved.inputs if resolved else ():
                if not each.queue:
                    yield from self.of_setting(each.name)
                elif (queue := tree.find(each.queue)) and (queue in pair or not is_reparented):
                    yield from self.of(self._pairing.of(queue), each.name)

    def _siblings(self, pair: QueuePair, name: str) -> list[SpecDifference]:
        parents = self._pairing.of(pair.either.parent) if pair.either.parent else None
        if (parents, name) not in self._among:
            traced = (
                (each, (self._move(each),) if self._pairing.is_reparented(each) else self.of(each, name))
                for each in self._pairing.siblings(pair)
            )
            self._among[parents, name] = list(islice((each for each in traced if each[1]), MOST_CAUSES + 1))
        return [cause for sibling, causes in self._among[parents, name] if sibling != pair for cause in causes]

    def _moves_above(self, pair: QueuePair) -> list[SpecDifference]:
        if self._pairing.is_reparented(pair):
            return [self._move(pair)]
        return self._moves_above(self._pairing.of(parent)) if (parent := pair.either.parent) else []

    def _reshaping(self, pair: QueuePair) -> Causes:
        if not all(pair):
            return self.of_presence(pair)
        return (self._move(pair),) if self._pairing.is_reparented(pair) else ()

    def _by_trial(self, differs: Differs) -> Causes:
        return first_few([*self._trials.facts(differs), *self._trials.keys(differs)])

    def _move(self, pair: QueuePair) -> SpecDifference:
        """The move that takes the queue along, or that leaves it behind under another parent."""
        while pair.old and pair.old.parent and self._pairing.move(pair) in (None, MoveKind.CARRIED):
            pair = self._pairing.of(pair.old.parent)
        before, after = pair.paths
        if not after:
            return removal(before, self._pairing.paths)
        return readable_diff.queue_change(f"moving {before} to {after}", after)

    def _has_another_value(self, path: str, name: str, value: Resolved | None, tree: Tree) -> bool:
        is_missing = self.trying and not tree.find(path)
        with (
            require_editor(self._scheduler.editors.templates).trial(tree, self.trying) if is_missing else nullcontext()
        ):
            queue = tree.find(path)
            return queue is not None and not same_value(self._tree_comparer.value(queue, name), value)

    def _can_create(self, tree: Tree) -> bool:
        with require_editor(self._scheduler.editors.templates).trial(tree, self.trying) as preview:
            return preview.result is StepResult.CREATED
