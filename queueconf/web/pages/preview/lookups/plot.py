"""Lays out the SVG plot of the newest user's guarantee of the main resource against the number of users."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from queueconf.core.resources.amounts import Resources
from queueconf.core.simulation.user_growth import GrowthPoint, Threshold

# Past this ratio of the largest figure to the smallest, a linear scale would flatten most of the curve.
_MAX_LINEAR_RANGE = 20
_MAX_TICKS = 6
_MARK_SPACING = 17


class Mark(NamedTuple):
    """A place with a text: a tick of an axis, a dot of a curve, or the top of a threshold's line."""

    x: int
    y: int
    text: str
    # For a threshold: the SVG `text-anchor`, which puts the text left or right of the line.
    anchor: str = ""


class Line(NamedTuple):
    """A curve, as the `d` of an SVG path and a dot for each point."""

    path: str
    dots: list[Mark]


class GrowthPlot:
    """The plot's parts, in the units of the SVG's view box. `base_points` may be empty."""

    width, height, left, right, bottom = 1100, 380, 92, 1076, 330

    def __init__(
        self,
        points: Sequence[GrowthPoint],
        base_points: Sequence[GrowthPoint],
        thresholds: Sequence[Threshold],
        resources: type[Resources],
    ) -> None:
        self.resource = resources.types[0]
        self.top = 18 + _MARK_SPACING * len(thresholds)
        self._users = points[-1].users
        amounts = [point.newest[self.resource.name] for point in (*points, *base_points) if point.newest is not None]
        positive = [amount for amount in amounts if amount] or [self.resource.scale]
        least, most = min(positive), max(positive)
        self.is_logarithmic = most > _MAX_LINEAR_RANGE * least
        self._levels = _logarithmic_levels(least, most) if self.is_logarithmic else _linear_levels(most)
        if self.is_logarithmic and 0 in amounts:
            # A logarithmic scale has no zero, so that gets a grid line of its own.
            self._levels.insert(0, 0)
        self.y_ticks = [
            Mark(self.left, self._y(level), resources.format_amount(self.resource.name, level) if level else "0")
            for level in self._levels
        ]
        self.x_ticks = [
            Mark(self._x(users), self.bottom, f"{users:,}") for users in range(0, self._users + 1, _x_step(self._users))
        ]
        self.line, self.base_line = self._line(points), self._line(base_points)
        self.thresholds = [self._threshold(threshold, index) for index, threshold in enumerate(thresholds)]

    def _x(self, users: int) -> int:
        return round(self.left + (self.right - self.left) * users / self._users)

    def _y(self, amount: int) -> int:
        fraction = amount / self._levels[-1]
        if self.is_logarithmic and amount:
            levels_below_top = math.log(self._levels[-1] / amount, self._levels[-1] / self._levels[-2])
            fraction = 1 - levels_below_top / (len(self._levels) - 1)
        return round(self.bottom - (self.bottom - self.top) * fraction)

    def _line(self, points: Sequence[GrowthPoint]) -> Line:
        """Rejected users leave a gap."""
        groups = groupby(points, lambda point: bool(point.queue))
        segments = [[self._dot(point) for point in group] for is_placed, group in groups if is_placed]
        path = " ".join("M" + " L".join(f"{dot.x} {dot.y}" for dot in segment) for segment in segments)
        return Line(path, [dot for segment in segments for dot in segment])

    def _dot(self, point: GrowthPoint) -> Mark:
        assert point.newest is not None
        return Mark(
            self._x(point.users), self._y(point.newest[self.resource.name]), f"user{point.users}: {point.newest}"
        )

    def _threshold(self, threshold: Threshold, index: int) -> Mark:
        """Marks the first user to reach a limit. Later lines start lower, so that none crosses an earlier text."""
        x = self._x(threshold.user)
        anchor = "end" if x > self.right - 220 else "start"
        return Mark(x, 16 + _MARK_SPACING * index, f"user{threshold.user} {threshold.kind}", anchor)


def _linear_levels(most: int) -> list[int]:
    """Returns the amounts of the grid lines: multiples of a power of two, from 0 to `most` or just past it."""
    step = 2 ** max(0, math.ceil(math.log2(most / _MAX_TICKS)))
    return list(range(0, most + step, step))


def _logarithmic_levels(least: int, most: int) -> list[int]:
    low, high = math.floor(math.log2(least)), math.ceil(math.log2(most))
    step = math.ceil((high - low) / _MAX_TICKS)
    return [2**power for power in range(low, high + step, step)]


def _x_step(users: int) -> int:
    """Returns the first of 1, 2, 5, 10, 20 and so on that divides the axis into at most ten parts."""
    steps = (int(digit * 10**power) for power in range(9) for digit in (1, 2, 5))
    return next(step for step in steps if users / step <= 10)
