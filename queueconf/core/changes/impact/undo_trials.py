"""What no chain of sources tells: an edit is a cause if the outcome would be another without it."""

from collections.abc import Callable, Sequence
from functools import cached_property

from queueconf.core.changes.impact.changed_keys import ChangedKey
from queueconf.core.changes.readable_diff import SpecDifference
from queueconf.core.edits import SetValue, UnsetValue, phrases
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.protocols.tree import Tree
from queueconf.core.spec.model import Section, Spec
from queueconf.core.variables.expressions import escape_jinja

_MOST_KEYS_TRIED = 8
# The field of a spec that each is about.
FACTS = {phrases.VERSION: "version", phrases.NODES: "nodes", phrases.USAGE: "usage"}

Differs = Callable[[Tree], bool]


class UndoTrials:
    def __init__(
        self, scheduler: Scheduler, old: Spec, new: Spec, facts: Sequence[SpecDifference], keys: Sequence[ChangedKey]
    ) -> None:
        self._scheduler, self._old, self._new, self._facts, self._keys = scheduler, old, new, facts, keys

    def facts(self, differs: Differs) -> list[SpecDifference]:
        return [fact for fact, tree in self._without_facts if differs(tree)]

    def keys(self, differs: Differs) -> list[SpecDifference]:
        return [cause for key, tree in self._without_keys if differs(tree) for cause in key.causes]

    @cached_property
    def _without_facts(self) -> list[tuple[SpecDifference, Tree]]:
        updates = [(each, {FACTS[each.subject]: getattr(self._old, FACTS[each.subject])}) for each in self._facts]
        return [(each, self._scheduler.resolve(self._new.model_copy(update=update))) for each, update in updates]

    @cached_property
    def _without_keys(self) -> list[tuple[ChangedKey, Tree]]:
        kept = [key for key in self._keys if key.new.section is not Section.QUEUE or key.new.queue in self._new.queues]
        return [(key, self._without(key)) for key in kept] if len(kept) <= _MOST_KEYS_TRIED else []

    def _without(self, key: ChangedKey) -> Tree:
        edit = UnsetValue(at=key.new) if key.before is None else SetValue(at=key.new, value=escape_jinja(key.before))
        return self._scheduler.resolve(edit.apply(self._new))
