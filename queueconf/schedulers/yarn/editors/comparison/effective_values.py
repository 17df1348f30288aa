"""Works out values that no single key holds, since they depend on a queue's ancestors or siblings.

They are who may submit or administer, the tightest max-parallel-apps, and the queue's rank by priority.
"""

from bisect import bisect_right

from queueconf.core.results.provenance import FormulaInput, Resolved
from queueconf.schedulers.yarn.keys import ACL_ENABLE, ACL_NAMES, AUTHORIZER, USER_WEIGHT
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.value_chain import derived_value
from queueconf.schedulers.yarn.values.acl import Acl

SUBMITTERS, ADMINISTRATORS = "who-may-submit", "who-may-administer"
EFFECTIVE_PARALLEL_APPS, PRIORITY_RANK = "max-parallel-apps-with-ancestors", "siblings-served-first"
NAMES = (SUBMITTERS, ADMINISTRATORS, EFFECTIVE_PARALLEL_APPS, PRIORITY_RANK)


def field_value(queue: YarnQueue, name: str) -> Resolved | None:
    """Returns the queue's resolved property, or None if the queue has no such property, label or user."""
    try:
        row, variant = queue.row(name)
    except KeyError:
        return None
    return queue.value(name) if variant in (queue.weighted_users if row.name == USER_WEIGHT else queue.labels) else None


class EffectiveValues:
    """Caches the values in NAMES. Unless `obeys_acl_enable`, ACLs count while they are off: they may be turned on."""

    def __init__(self, *, obeys_acl_enable: bool) -> None:
        self._obeys_acl_enable = obeys_acl_enable
        self._values: dict[tuple[YarnQueue, str], Resolved] = {}

    def value(self, queue: YarnQueue, name: str) -> Resolved:
        if (queue, name) not in self._values:
            self._values[queue, name] = self._compute(queue, name)
        return self._values[queue, name]

    def _compute(self, queue: YarnQueue, name: str) -> Resolved:
        if name == PRIORITY_RANK:
            return _priority_rank(queue)
        if name == EFFECTIVE_PARALLEL_APPS:
            inputs = [queue.input("max-parallel-apps")]
            if queue.parent:
                inputs.append(FormulaInput(queue.parent.path, name, self.value(queue.parent, name)))
            return derived_value(min(source.resolved.value for source in inputs), "with its ancestors", *inputs)
        return self._effective_acl(queue, name)

    def _effective_acl(self, queue: YarnQueue, name: str) -> Resolved:
        switch = queue.tree.input(ACL_ENABLE)
        if self._obeys_acl_enable and not switch.resolved.value:
            return derived_value(Acl(everyone=True), "ACLs are not checked", switch)
        acl_names = ACL_NAMES if name == SUBMITTERS else ACL_NAMES[1:]
        effective = queue.value(acl_names[0]).effective
        # A dynamic queue's own lists count only from the next refresh, so its row leaves them out.
        later = [above.get(acl) for above in queue.lineage() if not above.has_registered_acls for acl in acl_names]
        inputs = [*map(queue.input, acl_names), *(source for source in effective.inputs if source.name == AUTHORIZER)]
        if queue.parent:
            inputs.append(FormulaInput(queue.parent.path, name, self.value(queue.parent, name)))
        return derived_value(Acl.union([effective.value, *later]), "with its ancestors", *inputs)


def _priority_rank(queue: YarnQueue) -> Resolved:
    """Counts the siblings that are served before the queue because their priority is higher."""
    if queue.parent is None:
        return derived_value(0, "root has no siblings")
    policy = queue.parent.input("ordering-policy")
    if policy.resolved.value != "priority-utilization":
        return derived_value(0, "its parent does not go by priority", policy)
    own, priorities = queue.input("priority"), queue.parent.cached(_priorities, "")
    return derived_value(
        len(priorities) - bisect_right(priorities, own.resolved.value), "those of higher priority", policy, own
    )


def _priorities(parent: YarnQueue, _: str) -> list[int]:
    return sorted(child.get("priority") for child in parent.children)
