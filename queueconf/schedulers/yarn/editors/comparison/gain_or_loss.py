"""Which way of moving is a loss, for each property where that can be told."""

import math
from collections.abc import Callable
from typing import Any

from queueconf.core.protocols.editors.comparer import Direction
from queueconf.core.resources.amounts import MEMORY, Resources
from queueconf.core.results.provenance import Resolved, Source, to_json_value
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.editors.comparison import effective_values
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.templates import MAX_QUEUE_DEPTH
from queueconf.schedulers.yarn.values.acl import Acl
from queueconf.schedulers.yarn.values.capacity import Capacity

# A 32-bit float has seven digits, and each level of the tree can spoil the last.
_NOISE = 2e-6
_GUARANTEES, _MAXIMA = ("absolute-capacity", "guaranteed-resources"), ("absolute-maximum-capacity", "maximum-resources")
SHARES = (*_GUARANTEES, *_MAXIMA)


def _more(before: float, after: float) -> bool:
    return after >= before


def _more_of_each(before: Resources, after: Resources) -> bool:
    return all(after[name] >= amount for name, amount in before.items())


def _asks_more(before: Capacity, after: Capacity) -> bool | None:
    if before.brackets or after.brackets:
        return _more_of_each(before.amounts, after.amounts) if before.amounts and after.amounts else None
    if (before.weight is None) != (after.weight is None):
        return None
    return (after.weight or 0) >= (before.weight or 0) and after.percent >= before.percent


def _longer(before: int, after: int) -> bool:
    return after <= 0 or 0 < before <= after


def _admits_all_of(before: Acl, after: Acl) -> bool:
    is_within = {*before.users} <= {*after.users} and {*before.groups} <= {*after.groups}
    return after.everyone or (is_within and not before.everyone)


# Whether the value after gives all that the value before did. None where the two cannot be compared.
# fmt: off
_KEEPS_ALL: dict[str, Callable[[Any, Any], bool | None]] = {
    **dict.fromkeys(("capacity", "maximum-capacity"), _asks_more),
    **dict.fromkeys((
        "absolute-capacity", "absolute-maximum-capacity", "user-limit-factor", "maximum-applications",
        "maximum-applications-per-user", "max-parallel-apps", effective_values.EFFECTIVE_PARALLEL_APPS, "maximum-am-resource-percent",
        "maximum-allocation-mb", "maximum-allocation-vcores", "priority", "disable_preemption", "average-capacity",
        "instantaneous-max-capacity", keys.V2 + "enabled", keys.V2 + "max-queues", MAX_QUEUE_DEPTH, keys.V1 + "max-queues",
    ), _more),
    **dict.fromkeys((
        "guaranteed-resources", "maximum-resources", "am-resource-limit", "user-am-resource-limit",
        "maximum-allocation",
    ), _more_of_each),
    **dict.fromkeys(("maximum-application-lifetime", "default-application-lifetime"), _longer),
    **dict.fromkeys((
        "acl_submit_applications", "acl_administer_queue", effective_values.SUBMITTERS, effective_values.ADMINISTRATORS,
    ), _admits_all_of),
    effective_values.PRIORITY_RANK: lambda before, after: after <= before,
    "state": lambda _, after: after == "RUNNING",
    keys.LABELS: lambda before, after: "*" in after or {*before} <= {*after},
}
# fmt: on


def split_label(name: str) -> tuple[str, str]:
    label, _, rest = name.removeprefix(keys.LABELS + ".").partition(".")
    return (label, rest) if name.startswith(keys.LABELS + ".") else ("", name)


def change_direction(
    old: YarnQueue, new: YarnQueue, name: str, before: Resolved | None, after: Resolved | None
) -> Direction:
    label, bare = split_label(name)
    if before is None or after is None:
        if not label:
            return Direction.UNCLEAR
        return Direction.GAIN if after else Direction.LOSS
    if _is_rounding(old, new, name, before, after):
        return Direction.ROUNDING
    ends = [_comparable(queue, bare, each.value) for queue, each in ((old, before), (new, after))]
    keeps_all = _KEEPS_ALL[bare](*ends) if bare in _KEEPS_ALL else None
    return Direction.UNCLEAR if keeps_all is None else Direction.GAIN if keeps_all else Direction.LOSS


def _comparable(queue: YarnQueue, name: str, value: object) -> object:
    is_unlimited = name == "user-limit-factor" and value == -1 and queue.tree.release.has_unlimited_factor
    return math.inf if is_unlimited else value


def _is_rounding(old: YarnQueue, new: YarnQueue, name: str, before: Resolved, after: Resolved) -> bool:
    """A share that is the same but for its last digits, or a figure that nothing else has moved."""
    label, bare = split_label(name)
    if bare in SHARES:
        return _is_same_share(old, new, label, bare)
    if not (before.source is after.source is Source.DERIVED and _footing(old) == _footing(new)):
        return False
    if [each.name for each in before.inputs] != [each.name for each in after.inputs]:
        return False
    pairs = zip(before.inputs, after.inputs, strict=True)
    moved = [(a, b) for a, b in pairs if to_json_value(a.resolved.value) != to_json_value(b.resolved.value)]
    return bool(moved) and all(
        b.queue == new.path and _is_rounding(old, new, b.name, a.resolved, b.resolved) for a, b in moved
    )


def _footing(queue: YarnQueue) -> object:
    return queue.tree.spec.version, queue.tree.calculator.dominant, queue.tree.minimum_allocation


def _is_same_share(old: YarnQueue, new: YarnQueue, label: str, name: str) -> bool:
    before, after = old.effective_share(label), new.effective_share(label)
    is_guarantee, is_same_total = name in _GUARANTEES, old.tree.total(label) == new.tree.total(label)
    fractions = [each.fraction if is_guarantee else each.maximum_fraction for each in (before, after)]
    is_close = math.isclose(*fractions, rel_tol=_NOISE)
    if is_close and name.startswith("absolute-"):
        return True
    was, becomes = (each.guaranteed if is_guarantee else each.maximum for each in (before, after))
    if not (before.from_amounts or after.from_amounts):
        return is_close and is_same_total and bool(was) == bool(becomes)
    # Here the fractions follow from amounts, which are cut to whole MiB.
    is_near = abs(was[MEMORY] - becomes[MEMORY]) <= min(max(1, _NOISE * was[MEMORY]), was[MEMORY] / 1000)
    return is_same_total and is_near and {**was, MEMORY: 0} == {**becomes, MEMORY: 0} and was != becomes
