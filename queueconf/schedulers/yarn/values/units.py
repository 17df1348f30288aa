"""Converts between Hadoop's resource units, such as Gi and M."""

from collections.abc import Mapping
from fractions import Fraction

from queueconf.core.resources.amounts import Resources

UNITS = {unit: Fraction(1000) ** power for power, unit in enumerate(["p", "n", "u", "m", "", *"kMGTP"], -4)} | {
    unit + "i": Fraction(1024) ** power for power, unit in enumerate("KMGTP", 1)
}


def convert(amount: int, unit: str, into: str) -> int:
    return int(amount * UNITS[unit] / UNITS[into])


class AmountsWithUnits(Resources):
    """The amounts of a capacity. Hadoop converts each to Mi, yet labels a custom resource with the unit as written."""

    __slots__ = ("units",)

    def __init__(self, amounts: Mapping[str, int], units: Mapping[str, str]) -> None:
        super().__init__(amounts)
        self.units = units
