"""Tells whether a changed value is a gain or a loss for the queue's users, or only float rounding."""

import math
import operator
from collections.abc import Callable
from typing import Any

from queueconf.core.protocols.editors.comparer import Direction
from queueconf.core.resources.amounts import MEMORY, Resources
from queueconf.core.results.provenance import Resolved, Source, to_json_value
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.editors.comparison import effective_values
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.values.acl import Acl
from queueconf.schedulers.yarn.values.capacity import Capacity
from queueconf.schedulers.yarn.warn.common.job_probe import user_limit_factor

# A 32-bit float has seven digits, and each level of the tree can spoil the last.
_FLOAT_NOISE = 2e-6
_GUARANTEES, _MAXIMA = ("absolute-capacity", "guaranteed-resources"), ("absolute-maximum-capacity", "maximum-resources")


def _keeps_resources(before: Resources, after: Resources) -> bool:
    return all(after[name] >= amount for name, amount in before.items())


def _keeps_capacity(before: Capacity, after: Capacity) -> bool | None:
    if before.brackets or after.brackets:
        return _keeps_resources(before.amounts, after.amounts) if before.amounts and after.amounts else None
    if (before.weight is None) != (after.weight is None):
        return None
    return (after.weight or 0) >= (before.weight or 0) and after.percent >= before.percent


def _keeps_lifetime(before: int, after: int) -> bool:
    return after <= 0 or 0 < before <= after


def _keeps_access(before: Acl, after: Acl) -> bool:
    is_within = {*before.users} <= {*after.users} and {*before.groups} <= {*after.groups}
    return after.everyone or (is_within and not before.everyone)


# By property, a test of (before, after): does the new value allow all that the old one did? None means "cannot tell".
# fmt: off
_GAIN_TESTS: dict[str, Callable[[Any, Any], bool | None]] = {
    **dict.fromkeys(("capacity", "maximum-capacity"), _keeps_capacity),
    **dict.fromkeys((
        "absolute-capacity", "absolute-maximum-capacity", "user-limit-factor", "maximum-applications",
        "maximum-applications-per-user", "max-parallel-apps", effective_values.EFFECTIVE_PARALLEL_APPS,
        "maximum-am-resource-percent", "maximum-allocation-mb", "maximum-allocation-vcores", "priority",
        "disable_preemption", "average-capacity", "instantaneous-max-capacity", keys.V2 + "enabled",
        keys.V2 + "max-queues", keys.MAX_QUEUE_DEPTH, keys.V1 + "max-queues",
    ), operator.le),
    **dict.fromkeys((
        "guaranteed-resources", "maximum-resources", "am-resource-limit", "user-am-resource-limit",
        "maximum-allocation",
    ), _keeps_resources),
    **dict.fromkeys(("maximum-application-lifetime", "default-application-lifetime"), _keeps_lifetime),
    **dict.fromkeys((
        "acl_submit_applications", "acl_administer_queue", effective_values.SUBMITTERS, effective_values.ADMINISTRATORS,
    ), _keeps_access),
    effective_values.PRIORITY_RANK: lambda before, after: after <= before,
    "state": lambda _, after: after == "RUNNING",
    keys.LABELS: lambda before, after: "*" in after or {*before} <= {*after},
}
# fmt: on


def split_label(name: str) -> tuple[str, str]:
    """Splits a property's name into its label, or "", and the name without it."""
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
    ends = [before.value, after.value]
    if bare == "user-limit-factor":
        ends = [user_limit_factor(old.tree, before.value), user_limit_factor(new.tree, after.value)]
    is_gain = _GAIN_TESTS[bare](*ends) if bare in _GAIN_TESTS else None
    if is_gain is None:
        return Direction.UNCLEAR
    return Direction.GAIN if is_gain else Direction.LOSS


def _is_rounding(old: YarnQueue, new: YarnQueue, name: str, before: Resolved, after: Resolved) -> bool:
    """Whether a share differs only in its last digits, or a derived figure differs only because of such shares."""
    label, bare = split_label(name)
    if bare in (*_GUARANTEES, *_MAXIMA):
        return _is_same_share(old, new, label, bare)
    if not (
        before.source is after.source is Source.DERIVED and _calculation_settings(old) == _calculation_settings(new)
    ):
        return False
    if [source.name for source in before.inputs] != [source.name for source in after.inputs]:
        return False
    pairs = zip(before.inputs, after.inputs, strict=True)
    moved = [(was, now) for was, now in pairs if to_json_value(was.resolved.value) != to_json_value(now.resolved.value)]
    return bool(moved) and all(
        now.queue == new.path and _is_rounding(old, new, now.name, was.resolved, now.resolved) for was, now in moved
    )


def _calculation_settings(queue: YarnQueue) -> object:
    return queue.tree.spec.version, queue.tree.calculator.dominant, queue.tree.minimum_allocation


def _is_same_share(old: YarnQueue, new: YarnQueue, label: str, name: str) -> bool:
    before, after = old.effective_share(label), new.effective_share(label)
    is_guarantee, is_same_total = name in _GUARANTEES, old.tree.total(label) == new.tree.total(label)
    fractions = [side.fraction if is_guarantee else side.maximum_fraction for side in (before, after)]
    is_close = math.isclose(*fractions, rel_tol=_FLOAT_NOISE)
    if is_close and name.startswith("absolute-"):
        return True
    was, becomes = (side.guaranteed if is_guarantee else side.maximum for side in (before, after))
    if not (before.from_amounts or after.from_amounts):
        return is_close and is_same_total and bool(was) == bool(becomes)
    # Here the fractions follow from amounts, which are cut to whole MiB.
    is_near = abs(was[MEMORY] - becomes[MEMORY]) <= min(max(1, _FLOAT_NOISE * was[MEMORY]), was[MEMORY] / 1000)
    return is_same_total and is_near and {**was, MEMORY: 0} == {**becomes, MEMORY: 0} and was != becomes
