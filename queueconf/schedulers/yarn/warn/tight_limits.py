"""Warns of AM limits and user limits that keep a leaf from using its resources."""

import math
from collections.abc import Iterator

from queueconf.core.resources.amounts import MEMORY, VCORES, Resources, format_amount
from queueconf.core.results.provenance import format_value
from queueconf.core.text.words import format_count
from queueconf.schedulers.yarn.check import fixes
from queueconf.schedulers.yarn.keys import with_label
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.simulate.container_fit import default_minimum_condition
from queueconf.schedulers.yarn.warn.common.base import DraftWarning, TreeFacts, for_each_queue
from queueconf.schedulers.yarn.warn.common.job_probe import user_limit_factor
from queueconf.schedulers.yarn.warn.unusable_capacity import format_share, is_maximum_known

FACTOR, USER_SHARE = "user-limit-factor", "minimum-user-limit-percent"
AM_FRACTION = "maximum-am-resource-percent"
# The fraction of its maximum that a leaf's users should be able to reach. It is higher if someone set that maximum.
REACH_OF_OWN_MAXIMUM, REACH_OF_DEFAULT_MAXIMUM = 0.5, 0.25
# No fix suggests a higher AM fraction than this.
_MAX_SUGGESTED_AM_FRACTION = 0.5


@for_each_queue
def tight_am_limits(facts: TreeFacts, leaf: YarnQueue) -> Iterator[DraftWarning]:
    if not facts.is_running_leaf(leaf):
        return
    label = (leaf.get("default-node-label-expression") if len(leaf.labels) > 1 else "") or ""
    if label not in leaf.labels or leaf.get("max-parallel-apps") <= 1:
        return
    name = with_label(label, AM_FRACTION)
    fraction = leaf.get(name)
    if fraction <= 0 and not facts.probe.obstacle(leaf):
        message = f"{leaf.path} runs one application at a time, since its {AM_FRACTION} is {format_value(fraction)}."
        yield DraftWarning("tight-am-limit", message, leaf.path, leaf.key(name), cause="nothing")
    elif fraction > 0 and not facts.tree.size_assumed and facts.tree.total(label):
        yield from _tight_am_limit(facts, leaf, label, fraction)


def _count_smallest_containers(facts: TreeFacts, room: Resources) -> float:
    step = facts.tree.minimum_allocation
    names = (MEMORY, VCORES) if facts.tree.calculator.dominant else (MEMORY,)
    return min(room[name] / max(step[name], 1) for name in names)


def _tight_am_limit(facts: TreeFacts, leaf: YarnQueue, label: str, fraction: float) -> Iterator[DraftWarning]:
    own, name = leaf.effective_share(label), with_label(label, AM_FRACTION)
    factor = user_limit_factor(leaf.tree, leaf.get(FACTOR))
    guaranteed = _count_smallest_containers(facts, own.guaranteed)
    # The number of containers that the AM fraction applies to, for the queue's limit or the user's, whichever is lower.
    base = _count_smallest_containers(facts, own.guaranteed if label else own.maximum)
    if guaranteed:
        base = min(base, guaranteed * (1 if factor == math.inf else factor))
    if not factor > 0 or base * fraction >= 2:
        return
    limit = leaf.value(with_label(label, "am-resource-limit"))
    is_per_user = _count_smallest_containers(facts, limit.value) >= 2 and guaranteed
    if is_per_user:
        limit = leaf.value(with_label(label, "user-am-resource-limit"))
    who = f"Each user of {leaf.path}" if is_per_user else leaf.path
    if _count_smallest_containers(facts, limit.value) >= 2 or not facts.is_reliable(leaf) or facts.probe.obstacle(leaf):
        return
    step = facts.tree.minimum_allocation
    smallest = step if facts.tree.calculator.dominant else format_amount(MEMORY, step[MEMORY])
    room = limit.value if facts.tree.calculator.dominant else format_amount(MEMORY, limit.value[MEMORY])
    message = (
        f"{who} runs one application at a time, while the rest wait{default_minimum_condition(facts.tree)}: "
        f"application masters may use {room} ({limit.note}), and the smallest container is {smallest}."
    )
    fix = None
    if base and (enough := math.ceil(200 / base) / 100) <= _MAX_SUGGESTED_AM_FRACTION:
        fix = fixes.change_keys(
            facts.tree, f"Raise the AM fraction to {format_value(enough)}", put={leaf.key(name): format_value(enough)}
        )
    yield DraftWarning("tight-am-limit", message, leaf.path, leaf.key(name), fix, "user" if is_per_user else "queue")


@for_each_queue
def tight_user_limits(facts: TreeFacts, leaf: YarnQueue) -> Iterator[DraftWarning]:
    if not facts.is_running_leaf(leaf):
        return
    tree = facts.tree
    total = 0 if tree.size_assumed else tree.total("")[MEMORY]
    own, share = leaf.effective_share(""), leaf.get(USER_SHARE)
    factor = user_limit_factor(tree, leaf.get(FACTOR))
    if not (own.fraction > 0 and 0 < factor < math.inf and share > 0):
        return
    # YARN counts a guarantee as one container at least.
    guarantee = max(own.fraction, tree.minimum_allocation[MEMORY] / total if total else 0)
    # A user limit of 25% says that the queue is for four users at once.
    users = math.ceil(100 / min(share, 100))
    chosen = leaf.key("maximum-capacity") in facts.raw
    most = min(own.maximum_fraction, 1)
    reach = REACH_OF_OWN_MAXIMUM if chosen else REACH_OF_DEFAULT_MAXIMUM
    if not guarantee * factor * users * 1.001 < most * reach:
        return
    if not is_maximum_known(leaf, "") or facts.needs_environment(leaf.key(FACTOR)):
        return
    if not facts.is_reliable(leaf) or facts.probe.obstacle(leaf):
        return
    condition = default_minimum_condition(tree) if guarantee > own.fraction else ""
    message = (
        f"{leaf.path} may grow to {format_share(leaf, '', most)}, but one user stops at "
        f"{format_share(leaf, '', guarantee * factor)}, however idle the rest is{condition}: "
        f"{format_value(factor)} × the guarantee. "
        f"It takes {format_count(math.ceil(round(most / guarantee / factor, 3)), 'user')} to fill it."
    )
    enough = math.ceil(round(most / guarantee, 3))
    fix = fixes.change_keys(tree, f"Raise {FACTOR} to {enough}", put={leaf.key(FACTOR): str(enough)})
    yield DraftWarning("user-limit-strands", message, leaf.path, leaf.key(FACTOR), fix, "")
