"""Works out the most that one user may hold, as Hadoop's UsersManager does while only that user asks for more."""

import bisect
import math
from collections.abc import Callable

from queueconf.core.protocols.lookups import AppDemand, AppLimit, LimitOutcome
from queueconf.core.resources.amounts import Resources
from queueconf.core.results.provenance import format_value
from queueconf.schedulers.yarn.java import INT_MAX, f32
from queueconf.schedulers.yarn.lookups.addresses import address_to_edit
from queueconf.schedulers.yarn.lookups.container_sizes import format_size, round_up, total_size
from queueconf.schedulers.yarn.resolve.calculator import multiply
from queueconf.schedulers.yarn.resolve.queue import YarnQueue

FACTOR = "user-limit-factor"
_MAX_CONTAINERS_TRIED = 1000


def user_weight(leaf: YarnQueue, user: str) -> float:
    return f32(leaf.get(f"user-settings.{user}.weight")) if user in leaf.weighted_users else 1.0


def has_unlimited_factor(leaf: YarnQueue) -> bool:
    return bool(leaf.get(FACTOR) == -1 and leaf.tree.release.has_unlimited_factor)


def user_limit(leaf: YarnQueue, demand: AppDemand) -> AppLimit:
    tree, formula, weight = leaf.tree, _UserLimitFormula(leaf, demand.label), user_weight(leaf, demand.user)
    whole = tree.calculator.ratio(total_size(demand, 1, demand.count), formula.total, formula.total)

    def before_last_container(count: int) -> Resources:
        masters, containers = (count, count * demand.count - 1) if demand.count else (count - 1, 0)
        return total_size(demand, masters, containers)

    one = _most_allowed(lambda count: formula.refuses(before_last_container(count), weight, others=0))
    if tree.calculator.dominant and demand.count and (stalled := _first_to_stall(formula, demand, weight, one)):
        one = stalled - 1
    everyone = _most_allowed(lambda count: formula.refuses(before_last_container(1), 1, others=(count - 1) * whole))
    detail = formula.description
    if weight != 1:
        detail += f" × weight {format_value(leaf.get(f'user-settings.{demand.user}.weight'))}"
    detail += "; the last container may go past it"
    value, address = (format_size(tree, formula.weighted(formula.ceiling, weight)), address_to_edit(leaf, FACTOR))
    return AppLimit("User limit", value, one, everyone, LimitOutcome.SHORT, address, detail, tree.size_assumed)


def _most_allowed(is_refused: Callable[[int], bool]) -> int | None:
    """Bisects for the highest number of applications that is not refused. None means any number."""
    if is_refused(1):
        return 0
    return bisect.bisect_left(range(1, INT_MAX), True, key=is_refused) if is_refused(INT_MAX) else None


def _first_to_stall(formula: "_UserLimitFormula", demand: AppDemand, weight: float, most: int | None) -> int | None:
    """Returns the first application that is refused a container, or None.

    With several resources the limit can refuse a smaller holding and allow a larger one, so each is tried.
    """
    containers = _MAX_CONTAINERS_TRIED if most is None else min(most * demand.count, _MAX_CONTAINERS_TRIED)
    for held in range(containers):
        if formula.refuses(total_size(demand, held // demand.count + 1, held), weight, others=0):
            return held // demand.count + 1
    return None


class _UserLimitFormula:
    """The user limit of one leaf on one label. `ceiling` is the most that it can come to."""

    def __init__(self, leaf: YarnQueue, label: str) -> None:
        self._tree = tree = leaf.tree
        self.total = tree.total(label)
        own, factor, step = leaf.effective_share(label), leaf.get(FACTOR), tree.minimum_allocation
        self._capacity = self._larger(own.guaranteed, step)
        self._percent = f32(leaf.get("minimum-user-limit-percent"))
        if has_unlimited_factor(leaf) or (not own.guaranteed and tree.release.has_unlimited_factor):
            self.ceiling, self.description = tree.calculator.round_down(own.maximum, step), "the queue's maximum"
        else:
            self.ceiling = multiply(self._capacity, f32(factor))
            self.description = f"factor {format_value(factor)} × {format_size(tree, self._capacity)}"

    def refuses(self, held: Resources, weight: float, *, others: float) -> bool:
        """A user gets a container unless already past the limit. `others` is the other users' share of the partition.

        The limit is chosen by shares of the partition and applied by shares of the cluster, so with several resources
        the ceiling alone does not decide.
        """
        tree, calculator, step = self._tree, self._tree.calculator, self._tree.minimum_allocation
        share = f32(others + calculator.ratio(held, self.total, self.total))
        consumed = calculator.times_rounded_up(self.total, share, step)
        is_within = calculator.exceeds(self._capacity, consumed, self.total)
        current = self._capacity if is_within else Resources.total([consumed, step])
        own = _divided(Resources.total([held, step]), weight)
        wanted = self._larger(own, _divided(multiply(current, self._percent), 100))
        limit = self.weighted(calculator.smaller(wanted, self.ceiling, self.total), weight)
        return calculator.exceeds(held, limit, tree.whole_cluster)

    def weighted(self, limit: Resources, weight: float) -> Resources:
        tree = self._tree
        return tree.calculator.round_down(multiply(round_up(tree, limit), weight), tree.minimum_allocation)

    def _larger(self, first: Resources, second: Resources) -> Resources:
        return second if self._tree.calculator.exceeds(second, first, self.total) else first


def _divided(amounts: Resources, divisor: float) -> Resources:
    return Resources({name: math.ceil(amount / divisor) for name, amount in amounts.items()} if divisor else {})
