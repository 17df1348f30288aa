"""Compares and rounds resources as Hadoop's two calculators do: by memory alone, or by the dominant share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from queueconf.core.resources.amounts import MEMORY, VCORES, Resources
from queueconf.schedulers.yarn.java import INT_MAX, ceiling, divide, f32, truncate
from queueconf.schedulers.yarn.values.types import UNITS, AmountsWithUnits

DEFAULT = "org.apache.hadoop.yarn.util.resource.DefaultResourceCalculator"
DOMINANT = "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"


def multiply(resources: Resources, fraction: float) -> Resources:
    return _clamp_vcores({name: truncate(amount * fraction) for name, amount in resources.items()})


def _clamp_vcores(amounts: dict[str, int]) -> Resources:
    """Caps vcores, which most of Hadoop's arithmetic keeps in an int."""
    return Resources(amounts | {VCORES: min(amounts[VCORES], INT_MAX)} if VCORES in amounts else amounts)


@dataclass(frozen=True)
class ResourceCalculator:
    """Hadoop's DominantResourceCalculator if `dominant`, and otherwise its DefaultResourceCalculator."""

    dominant: bool
    names: Sequence[str]
    # The unit of each custom resource that has one.
    units: Mapping[str, str]

    def unit_of(self, amounts: Resources, name: str) -> str:
        own = self.units.get(name, "")
        return amounts.units.get(name, own) if isinstance(amounts, AmountsWithUnits) else own

    def exceeds(self, first: Resources, second: Resources, cluster: Resources) -> bool:
        if not self.dominant:
            return first[MEMORY] > second[MEMORY]
        if not cluster:
            # Only this comparison heeds units.
            gaps = [self._exact(first, name) - self._exact(second, name) for name in self.names]
            return max(gaps) > 0 and min(gaps) >= 0
        # A resource that the cluster lacks counts as an infinite share on both sides, and so never decides.
        return self._shares(first, cluster) > self._shares(second, cluster)

    def smaller(self, first: Resources, second: Resources, cluster: Resources) -> Resources:
        return second if self.exceeds(first, second, cluster) else first

    def fits(self, part: Resources, room: Resources) -> bool:
        return all(part[name] <= room[name] for name in (self.names if self.dominant else [MEMORY]))

    def ratio(self, part: Resources, whole: Resources, cluster: Resources) -> float:
        if self.dominant:
            top, bottom = (max([0.0, *self._shares(resources, cluster)]) for resources in (part, whole))
            return f32(divide(top, bottom))
        return f32(divide(f32(part[MEMORY]), f32(whole[MEMORY]))) if part[MEMORY] or whole[MEMORY] else 0.0

    def round_down(self, resources: Resources, step: Resources) -> Resources:
        return _clamp_vcores(
            self._counted({name: _round_down_to_multiple(resources[name], step[name]) for name in self.names})
        )

    def times_rounded_up(self, resources: Resources, fraction: float, step: Resources) -> Resources:
        exact = {name: resources[name] * fraction for name in self.names}
        whole = {
            name: ceiling(f32(amount)) if self.dominant else truncate(amount + 0.5) for name, amount in exact.items()
        }
        rounded = {
            name: _round_down_to_multiple(amount + max(step[name] - 1, 0), step[name]) for name, amount in whole.items()
        }
        return Resources(self._counted(rounded))

    def _exact(self, amounts: Resources, name: str) -> Fraction | int:
        return amounts[name] * UNITS[unit] if (unit := self.unit_of(amounts, name)) else amounts[name]

    def _shares(self, resources: Resources, cluster: Resources) -> list[float]:
        return sorted((resources[name] / cluster[name] for name in self.names if cluster[name]), reverse=True)

    def _counted(self, amounts: dict[str, int]) -> dict[str, int]:
        """Keeps the resources that count. The default calculator reports one nominal core beside any memory."""
        if self.dominant:
            return amounts
        return {MEMORY: amounts[MEMORY], VCORES: 1 if amounts[MEMORY] > 0 else 0}


def _round_down_to_multiple(amount: int, step: int) -> int:
    """Rounds towards zero, as Java's integer division does."""
    if step <= 0:
        return amount
    return amount // step * step if amount >= 0 else -(-amount // step * step)
