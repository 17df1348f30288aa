"""Divides a partition among queues with legacy queue mode off, resource by resource.

Absolute amounts are served first, percentages apply to what they leave, and weights share the rest. As in Hadoop,
amounts are 64-bit floats, and fractions and scale factors 32-bit. Consecutive dynamic siblings that ask for the same
form a "run" and are served together, so a thousand cost what one does.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, repeat
from typing import TYPE_CHECKING

from queueconf.core.resources.amounts import MEMORY, Resources
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.java import divide, f32, round_half_up, truncate
from queueconf.schedulers.yarn.resolve import calculator, v1_parents
from queueconf.schedulers.yarn.resolve.legacy_shares import (
    AS_CONFIGURED,
    EffectiveShare,
    fractions_at_parse,
    whole_partition,
    zero_if_infinite,
)
from queueconf.schedulers.yarn.values.capacity import Mode, Vector, uniform_vector
from queueconf.schedulers.yarn.values.types import convert_unit

if TYPE_CHECKING:
    from queueconf.schedulers.yarn.resolve.queue import YarnQueue

_CUT_SHORT = "cut short, since earlier siblings left too little"


@dataclass
class _Portion:
    """What each of `count` consecutive siblings asks for, and what it has been given so far."""

    asked: Vector
    asked_maximum: Vector
    guaranteed: dict[str, int]
    maximum: dict[str, int]
    remarks: list[str] = field(default_factory=list)
    count: int = 1

    def split_off(self, count: int) -> "_Portion":
        self.count -= count
        return replace(
            self, guaranteed=dict(self.guaranteed), maximum=dict(self.maximum), remarks=[*self.remarks], count=count
        )


@dataclass
class _SiblingRuns:
    """A parent's children, grouped into runs that ask for the same. A run is identified by its first queue."""

    in_order: list["YarnQueue"] = field(default_factory=list)
    lengths: dict["YarnQueue", int] = field(default_factory=dict)
    # Each child's run, and its place in it.
    positions: dict["YarnQueue", tuple["YarnQueue", int]] = field(default_factory=dict)


def vectors_of(queue: "YarnQueue", label: str) -> tuple[Vector, Vector]:
    """Returns the queue's capacity and maximum-capacity vectors. A maximum of 0 stands for the parent's."""
    if queue.is_v1_leaf and queue.parent and label in queue.parent.partitions:
        is_applied = label in queue.tree.config.index.labels_by_path.get(queue.parent.path, {""})
        if queue.name in queue.parent.ledger.zeroed or not is_applied:
            return _percent_vector(queue, 0), _percent_vector(queue, queue.configured_share(label).maximum_fraction)
        return v1_parents.template_vectors(queue.parent, label)
    if queue.is_plan or queue.is_reservation:
        configured = queue.configured_share(label)
        return _percent_vector(queue, configured.fraction), _percent_vector(queue, configured.maximum_fraction)
    capacity, maximum = (queue.get(keys.with_label(label, name)).vector for name in ("capacity", "maximum-capacity"))
    return capacity, maximum or uniform_vector(Mode.ABSOLUTE, 0, queue.tree.parse_context)


def _percent_vector(queue: "YarnQueue", fraction: float) -> Vector:
    return uniform_vector(Mode.PERCENT, f32(fraction * 100), queue.tree.parse_context)


def compute_share(queue: "YarnQueue", label: str) -> EffectiveShare:
    """Returns the queue's effective share of the partition. The rest of this module serves this function."""
    if queue.parent is None:
        return whole_partition(queue, label)
    if label not in queue.labels:
        return EffectiveShare()
    tree, parent_share = queue.tree, queue.parent.effective_share(label)
    portion = _find_portion(queue, queue.parent, label) or _initial_portion(queue, label)
    guaranteed, maximum = Resources(portion.guaranteed), Resources(portion.maximum)
    if not tree.total(label) and (queue.is_plan or queue.is_reservation):
        configured = queue.configured_share(label)
        return EffectiveShare(
            *fractions_at_parse(queue, label),
            relative=configured.fraction,
            relative_maximum=configured.maximum_fraction,
        )
    relative = zero_if_infinite(tree.calculator.ratio(guaranteed, parent_share.guaranteed, tree.total(label)))
    relative_maximum = zero_if_infinite(tree.calculator.ratio(maximum, parent_share.maximum, tree.total(label)))
    maximum_fraction = (
        f32(relative_maximum * parent_share.maximum_fraction)
        if relative_maximum > 0
        else _initial_maximum(queue, label)
    )
    remark = "; ".join(dict.fromkeys(portion.remarks)) or "it asks for nothing that YARN can divide"
    return EffectiveShare(
        f32(relative * parent_share.fraction),
        maximum_fraction,
        guaranteed,
        maximum,
        relative,
        from_amounts=True,
        remark=remark,
        relative_maximum=relative_maximum,
    )


def _initial_maximum(queue: "YarnQueue", label: str) -> float:
    """Returns the maximum fraction that stays when dividing gives none above zero.

    A v1 leaf that got nothing starts at zero. Dividing the default partition restores its other labels' maximums.
    """
    is_kept_v1_leaf = queue.is_v1_leaf and queue.before_refresh
    if not label and is_kept_v1_leaf and math.isnan(queue.configured_share(label).maximum_fraction):
        return math.nan  # Copied from the template, and only a maximum above zero would replace it.
    if not label and queue.before_refresh is None and label in queue.unfunded_labels:
        return 0.0
    return fractions_at_parse(queue, label)[1]


def _initial_portion(queue: "YarnQueue", label: str) -> _Portion:
    """Before dividing, a queue keeps its amounts from before a refresh, or from its v1 creation."""
    guaranteed = maximum = Resources()
    if queue.before_refresh:
        old = queue.before_refresh.effective_share(label)
        guaranteed, maximum = old.guaranteed, old.maximum
    elif queue.parent and queue.is_v1_leaf:
        fractions = queue.parent.ledger.first_fractions.get((queue.name, label), (0.0, 0.0))
        guaranteed, maximum = (calculator.multiply(queue.tree.total(label), fraction) for fraction in fractions)
    return _Portion(*vectors_of(queue, label), dict(guaranteed), dict(maximum))


def _find_portion(queue: "YarnQueue", parent: "YarnQueue", label: str) -> _Portion | None:
    first, position = parent.fold_children(_add_to_runs, _SiblingRuns(), label).positions.get(queue, (queue, 0))
    for portion in parent.cached(_divide, label).get(first, ()):
        if position < portion.count:
            return portion
        position -= portion.count
    return None


def _add_to_runs(runs: _SiblingRuns, children: Sequence["YarnQueue"], label: str) -> _SiblingRuns:
    for child in (child for child in children if label in child.labels):
        last = runs.in_order[-1] if runs.in_order else None
        if (
            last
            and _can_join_run(last)
            and _can_join_run(child)
            and _initial_portion(last, label) == _initial_portion(child, label)
        ):
            runs.positions[child] = last, runs.lengths[last]
            runs.lengths[last] += 1
        else:
            runs.in_order.append(child)
            runs.positions[child], runs.lengths[child] = (child, 0), 1
    return runs


def _can_join_run(queue: "YarnQueue") -> bool:
    return queue.before_refresh is None and (queue.is_v2_child or (queue.is_v1_leaf and not queue.is_absolute))


def _divide(parent: "YarnQueue", label: str) -> dict["YarnQueue", list[_Portion]]:
    """Divides a parent's share, and returns each run's portions. A run splits where a resource runs out within it."""
    if label not in parent.labels:
        return {}
    runs = parent.fold_children(_add_to_runs, _SiblingRuns(), label)
    portions = {
        first: [replace(_initial_portion(first, label), count=length)] for first, length in runs.lengths.items()
    }
    in_order = [portions[first] for first in runs.in_order]
    sharing = [run[0] for first, run in portions.items() if _shares_its_guarantee(first, label)]
    for portion in sharing:
        portion.guaranteed = sharing[0].guaranteed
    scales = {} if parent.is_v1_parent else _absolute_scale_factors(parent, label, [run[0] for run in in_order])
    for resource in parent.tree.parse_context.resource_names:
        pool = _ResourcePool(parent, label, resource, scales.get(resource, 0.0) if scales else 1.0)
        asking = [run for run in in_order if resource in run[0].asked]
        for mode in Mode:
            pool.serve(mode, [run for run in asking if run[0].asked[resource][0] is mode])
    if sharing and _CUT_SHORT in sharing[-1].remarks:
        for portion in sharing[:-1]:
            portion.remarks.append("YARN keeps one guarantee for these leaves, and nothing was left for the last")
    return portions


def _absolute_scale_factors(parent: "YarnQueue", label: str, portions: Sequence[_Portion]) -> dict[str, float]:
    """Returns, by resource, the factor that makes absolute amounts fit. If any resource has one, those without get 0.

    Hadoop converts the children's sum as if it had no unit, which is wrong for a custom resource that has one.
    """
    scales: dict[str, float] = {}
    tree = parent.tree
    for resource in tree.parse_context.resource_names:
        asked = ((*portion.asked[resource], portion.count) for portion in portions if resource in portion.asked)
        whole = truncate(sum(truncate(amount) * count for mode, amount, count in asked if mode is Mode.ABSOLUTE))
        if converted := convert_unit(whole, "", tree.calculator.units.get(resource, "")):
            scales[resource] = f32(f32(min(parent.effective_share(label).guaranteed[resource], whole)) / f32(converted))
    return scales


def _shares_its_guarantee(queue: "YarnQueue", label: str) -> bool:
    """Whether this v1 leaf got an absolute template's amounts.

    All such leaves hold one Java object for their guarantee, so the last one served decides for all.
    """
    parent = queue.parent
    if not (parent and queue.is_v1_leaf and queue.is_absolute and label in v1_parents.template_labels(parent)):
        return False
    return label not in queue.unfunded_labels and v1_parents.template_fraction(parent, label) > 0


class _ResourcePool:
    """One resource of one parent, as it is handed out to the children.

    Hadoop converts amounts to shares of the partition and back. That shows in the rounding, so it is copied here.
    """

    def __init__(self, parent: "YarnQueue", label: str, resource: str, scale: float) -> None:
        self.parent = parent
        self.scale = scale
        self.resource = resource
        self.total = parent.tree.total(label)[resource]
        self.own = parent.effective_share(label).guaranteed[resource]
        self.own_maximum = parent.effective_share(label).maximum[resource]
        self.left = float(self.own)

    def serve(self, mode: Mode, runs: list[list[_Portion]]) -> None:
        offered = self.left
        asked = [(run[0].asked[self.resource][1], sum(portion.count for portion in run)) for run in runs]
        scale = self.scale if mode is Mode.ABSOLUTE else sum(chain(*(repeat(amount, count) for amount, count in asked)))
        for run, (amount, _) in zip(runs, asked, strict=True):
            share = self._share(mode, amount, scale, offered)
            for portion in run:
                portion.remarks.append(self._formula(mode, scale))
            run[:] = [piece for portion in run for piece in self._grant(portion, share)]

    def _formula(self, mode: Mode, scale: float) -> str:
        if mode is Mode.ABSOLUTE:
            return AS_CONFIGURED if scale == 1 else f"amounts scaled down to fit {self.parent.path}"
        if mode is Mode.PERCENT:
            return f"a percentage of what absolute siblings leave of {self.parent.path}"
        return f"by weight, of what other siblings leave of {self.parent.path}"

    def _share(self, mode: Mode, amount: float, scale: float, offered: float) -> float:
        still_there = divide(offered, self.own)
        if mode is Mode.ABSOLUTE:
            return _floor(scale * still_there * amount)
        of_partition = divide(self.own, self.total) * still_there
        if mode is Mode.PERCENT:
            return _floor(self.total * (of_partition * amount / 100))
        weight = divide(amount, scale)
        return round_half_up(offered if weight == 1 else self.total * (of_partition * weight))

    def _grant(self, portion: _Portion, amount: float) -> Iterator[_Portion]:
        mode, maximum = portion.asked_maximum.get(self.resource, (Mode.ABSOLUTE, 0))
        if mode is Mode.PERCENT:
            maximum = self.total * (divide(self.own_maximum, self.total) * maximum / 100)
        maximum = self.own_maximum if _floor(maximum) == 0 else min(_floor(maximum), self.own_maximum)
        if self.resource != MEMORY and not portion.guaranteed.get(MEMORY):
            amount = 0
        if maximum < amount:
            amount = maximum
            portion.remarks.append("cut to its maximum")
        while True:
            is_short = amount > self.left
            # A v1 leaf gets all or nothing.
            remainder = 0 if self.parent.is_v1_parent else self.left
            given = remainder if is_short else amount
            piece = portion.split_off(int(self.left // given)) if given * portion.count > self.left else portion
            if is_short:
                piece.remarks.append(_CUT_SHORT)
            self.left -= given * piece.count
            piece.guaranteed[self.resource], piece.maximum[self.resource] = truncate(given), truncate(maximum)
            yield piece
            if piece is portion:
                return


def _floor(number: float) -> float:
    """Rounds down as Java does, which lets infinity and NaN through."""
    return math.floor(number) if math.isfinite(number) else number
