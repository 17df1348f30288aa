"""Finds an effect's cause by undoing one changed key, or the version, nodes or usage, at a time.

Whatever gives another result when it is undone is a cause. This is the fallback for effects that provenance does not
explain. Each trial resolves a whole tree, so no key is tried if many have changed.
"""

from collections.abc import Callable, Sequence
from functools import cached_property

from queueconf.core.changes.impact.changed_keys import ChangedKey
from queueconf.core.changes.readable_diff import SpecDifference
from queueconf.core.edits import set_or_unset
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.protocols.tree import Tree
from queueconf.core.spec.model import Section, Spec
from queueconf.core.variables.expressions import escape_jinja

_MAX_KEYS_TRIED = 8
# The spec's facts about the cluster that a trial can undo.
UNDOABLE_FIELDS = ("version", "nodes", "usage")

# Tells whether a tree with one thing undone has a different result from the new tree.
Differs = Callable[[Tree], bool]


class UndoTrials:
    """Resolves the new spec with each fact or key undone in turn. The trees are built on first use, and kept."""

    def __init__(
        self, scheduler: Scheduler, old: Spec, new: Spec, facts: Sequence[SpecDifference], keys: Sequence[ChangedKey]
    ) -> None:
        self._scheduler, self._old, self._new, self._facts, self._keys = scheduler, old, new, facts, keys

    def causes_among_fields(self, differs: Differs) -> list[SpecDifference]:
        """Returns the changes of version, nodes or usage without which the result differs."""
        return [fact for fact, tree in self._without_facts if differs(tree)]

    def causes_among_keys(self, differs: Differs) -> list[SpecDifference]:
        """Returns the causes of each changed key without which the result differs."""
        return [cause for key, tree in self._without_keys if differs(tree) for cause in key.causes]

    @cached_property
    def _without_facts(self) -> list[tuple[SpecDifference, Tree]]:
        return [(fact, self._without_field(fact.field)) for fact in self._facts]

    def _without_field(self, name: str) -> Tree:
        return self._scheduler.resolve(self._new.model_copy(update={name: getattr(self._old, name)}))

    @cached_property
    def _without_keys(self) -> list[tuple[ChangedKey, Tree]]:
        kept = [key for key in self._keys if key.new.section is not Section.QUEUE or key.new.queue in self._new.queues]
        return [(key, self._without_key(key)) for key in kept] if len(kept) <= _MAX_KEYS_TRIED else []

    def _without_key(self, key: ChangedKey) -> Tree:
        return self._scheduler.resolve(set_or_unset(key.new, key.before and escape_jinja(key.before)).apply(self._new))
