"""Which parents, listed or yet to be created, a template applies under."""

from functools import cached_property
from typing import NamedTuple

from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve.key_parser import PARENT_TEMPLATE
from queueconf.schedulers.yarn.resolve.property_row import QueueKind, QueueScope
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.templates import wildcard_paths
from queueconf.schedulers.yarn.warn.common.tree_facts import TreeFacts

# They stand for any name that no key mentions.
NEW_PARENT, NEW_LEAF = "<parent>", "<leaf>"


class CreatingParent(NamedTuple):
    """A parent of dynamic queues, and the listed queue that it is, or is created under."""

    child_queues: YarnQueue
    path: str
    # Whether its children can be parents too.
    has_parents: bool


class TemplateParents:
    def __init__(self, survey: TreeFacts) -> None:
        self._survey = survey
        self._by_form: dict[str, list[CreatingParent]] = {}

    def hosts(self, path: str, template: str) -> list[CreatingParent]:
        if template == keys.V1_TEMPLATE:
            queue = self._survey.queues.get(path)
            return [CreatingParent(queue, queue.path, False)] if queue and queue.kind is QueueKind.MANAGED else []
        hosts = self.of_form(path)
        return [each for each in hosts if each.has_parents] if template == PARENT_TEMPLATE else hosts

    def of_form(self, form: str) -> list[CreatingParent]:
        if form not in self._by_form:
            fixed = form.partition(".*")[0]
            starts = self._v2_below.get(fixed, []) if fixed != form else []
            if (
                (above := self._survey.nearest(fixed))
                and above.is_in_scope(QueueScope.V2_PARENTS)
                and above not in starts[:1]
            ):
                starts = [above, *starts]
            self._by_form[form] = [host for start in starts if (host := self._host(start, form))]
        return self._by_form[form]

    @cached_property
    def _v2_below(self) -> dict[str, list[YarnQueue]]:
        below: dict[str, list[YarnQueue]] = {}
        for queue in self._survey.queues.values():
            for above in queue.lineage() if queue.is_in_scope(QueueScope.V2_PARENTS) else ():
                below.setdefault(above.path, []).append(queue)
        return below

    def _host(self, start: YarnQueue, form: str) -> CreatingParent | None:
        extra = [NEW_PARENT if part == "*" else part for part in form.split(".")[start.path.count(".") + 1 :]]
        path, spare = ".".join([start.path, *extra]), self._survey.levels_created(start) - len(extra)
        if spare < 1 or not self._survey.may_exist(path) or form not in wildcard_paths(start.tree.config, path):
            return None
        return CreatingParent(start, path, spare > 1)
