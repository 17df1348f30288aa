"""Finds the parents, static or yet to be created, whose new children a template applies to."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve.key_parser import PARENT_TEMPLATE
from queueconf.schedulers.yarn.resolve.property_row import QueueKind, QueueScope
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.templates import wildcard_paths
from queueconf.schedulers.yarn.warn.common.base import TreeFacts

# In a path, these stand for a dynamic queue with any name that no key mentions.
NEW_PARENT, NEW_LEAF = "<parent>", "<leaf>"


class CreatingParent(NamedTuple):
    """A parent of dynamic queues at `path`, and the static queue that it is, or that it would be created under."""

    static_queue: YarnQueue
    path: str
    # Whether the depth limit lets its children be parents too.
    may_have_subparents: bool


class TemplateParents:
    """Looks up the parents for a template's path, which may end in wildcards."""

    def __init__(self, facts: TreeFacts) -> None:
        self._facts = facts
        self._by_pattern: dict[str, list[CreatingParent]] = {}

    def parents_for(self, path: str, template: str) -> list[CreatingParent]:
        """Returns the parents that this kind of template at this path applies under."""
        if template == keys.V1_TEMPLATE:
            queue = self._facts.queues.get(path)
            return [CreatingParent(queue, queue.path, False)] if queue and queue.kind is QueueKind.MANAGED else []
        return [
            parent for parent in self.v2_parents_at(path) if parent.may_have_subparents or template != PARENT_TEMPLATE
        ]

    def parents_below(self, queue: YarnQueue) -> Iterator[tuple[str, CreatingParent]]:
        """Yields each kind of template that applies to the children of a static queue, or of its dynamic ones."""
        for above in reversed([*queue.lineage()]):
            for path, template in dict.fromkeys(self._templates_of(above)):
                if template == keys.V1_TEMPLATE or above is queue:
                    parents = self.parents_for(path, template)
                    yield from ((template, parent) for parent in parents if parent.static_queue is queue)
                elif path.startswith(above.path + ".*") and queue.is_in_scope(QueueScope.V2_PARENTS):
                    parent = self._match(queue, path)
                    if parent and (parent.may_have_subparents or template != PARENT_TEMPLATE):
                        yield template, parent

    def _templates_of(self, queue: YarnQueue) -> Iterator[tuple[str, str]]:
        return ((entry.path, entry.template) for entry in self._facts.keys_of(queue.path).in_use if entry.template)

    def v2_parents_at(self, pattern: str) -> list[CreatingParent]:
        if pattern not in self._by_pattern:
            fixed = pattern.partition(".*")[0]
            starts = self._v2_below.get(fixed, []) if fixed != pattern else []
            above = self._facts.nearest_static(fixed)
            if above and above.is_in_scope(QueueScope.V2_PARENTS) and above not in starts[:1]:
                starts = [above, *starts]
            self._by_pattern[pattern] = [parent for start in starts if (parent := self._match(start, pattern))]
        return self._by_pattern[pattern]

    @cached_property
    def _v2_below(self) -> dict[str, list[YarnQueue]]:
        """By path, the static v2 parents at or below it."""
        below: dict[str, list[YarnQueue]] = {}
        for queue in self._facts.tree.switched_queues:
            if queue.is_in_scope(QueueScope.V2_PARENTS):
                for above in queue.lineage():
                    below.setdefault(above.path, []).append(queue)
        return below

    def _match(self, start: YarnQueue, pattern: str) -> CreatingParent | None:
        extra = [NEW_PARENT if part == "*" else part for part in pattern.split(".")[start.path.count(".") + 1 :]]
        path, spare = ".".join([start.path, *extra]), self._facts.creatable_levels(start) - len(extra)
        if spare < 1 or not self._facts.may_exist(path) or pattern not in wildcard_paths(start.tree.config, path):
            return None
        return CreatingParent(start, path, spare > 1)
