"""Lays out the plot of guaranteed memory against the number of users."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from queueconf.core.resources.amounts import MEMORY, format_amount
from queueconf.core.simulation.user_growth import GrowthPoint, Threshold

# Past this ratio of the largest figure to the smallest, an even scale would flatten most of the curve.
_WIDEST_EVEN_RANGE = 20
_MOST_TICKS = 6
_MARK_SPACING = 17


class Tick(NamedTuple):
    at: int
    text: str


class Dot(NamedTuple):
    x: int
    y: int
    text: str


class Line(NamedTuple):
    path: str
    dots: list[Dot]


class ThresholdMark(NamedTuple):
    x: int
    y: int
    text: str
    anchor: str


class GrowthPlot:
    width, height, left, right, bottom = 1100, 380, 92, 1076, 330

    def __init__(
        self, points: Sequence[GrowthPoint], earlier: Sequence[GrowthPoint], bites: Sequence[Threshold]
    ) -> None:
        self.top = 18 + _MARK_SPACING * len(bites)
        self._count = points[-1].users
        memory = [each.newest[MEMORY] for each in (*points, *earlier) if each.newest is not None]
        positive = [amount for amount in memory if amount] or [1024]
        self.is_logarithmic = max(positive) > _WIDEST_EVEN_RANGE * min(positive)
        self._levels = _powers(min(positive), max(positive)) if self.is_logarithmic else _multiples(max(positive))
        # A logarithmic scale has no zero, so that gets a line of its own.
        self._levels = [0] * (self.is_logarithmic and 0 in memory) + self._levels
        self.y_ticks = [Tick(self._y(level), format_amount(MEMORY, level) if level else "0") for level in self._levels]
        step = _round_step(self._count)
        self.x_ticks = [Tick(self._x(number), f"{number:,}") for number in range(0, self._count + 1, step)]
        self.line, self.earlier = self._line(points), self._line(earlier)
        self.marks = [self._mark(bite, place) for place, bite in enumerate(bites)]

    def _x(self, users: int) -> int:
        return round(self.left + (self.right - self.left) * users / self._count)

    def _y(self, memory: int) -> int:
        levels = self._levels
        part = memory / levels[-1]
        if self.is_logarithmic and memory:
            below_top = math.log(levels[-1] / memory, levels[-1] / levels[-2])
            part = 1 - below_top / (len(levels) - 1)
        return round(self.bottom - (self.bottom - self.top) * part)

    def _line(self, points: Sequence[GrowthPoint]) -> Line:
        """Rejected users leave a gap."""
        runs = [[self._dot(each) for each in run] for placed, run in groupby(points, lambda x: bool(x.queue)) if placed]
        path = " ".join("M" + " L".join(f"{dot.x} {dot.y}" for dot in run) for run in runs)
        return Line(path, [dot for run in runs for dot in run])

    def _dot(self, point: GrowthPoint) -> Dot:
        assert point.newest is not None
        return Dot(self._x(point.users), self._y(point.newest[MEMORY]), f"user{point.users}: {point.newest}")

    def _mark(self, bite: Threshold, place: int) -> ThresholdMark:
        """Later marks are lower, so that no line crosses an earlier one's words."""
        x = self._x(bite.user)
        anchor = "end" if x > self.right - 220 else "start"
        return ThresholdMark(x, 16 + _MARK_SPACING * place, f"user{bite.user} {bite.kind}", anchor)


def _multiples(most: int) -> list[int]:
    step = 2 ** max(0, math.ceil(math.log2(most / _MOST_TICKS)))
    return list(range(0, most + step, step))


def _powers(least: int, most: int) -> list[int]:
    low, high = math.floor(math.log2(least)), math.ceil(math.log2(most))
    step = math.ceil((high - low) / _MOST_TICKS)
    return [2**power for power in range(low, high + step, step)]


def _round_step(count: int) -> int:
    return next(step for power in range(9) for unit in (1, 2, 5) if count / (step := int(unit * 10**power)) <= 10)
