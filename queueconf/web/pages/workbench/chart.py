"""Lays out the "Who gets the cluster" chart: each level of the tree is a row of slices, as wide as their guarantees."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from queueconf.core.protocols.tree import Queue, Tree, lineage
from queueconf.core.results.provenance import format_percent
from queueconf.web.common.locations import Location

LEVELS = 4
ROW_HEIGHT = 24
# Widths are in percent of the chart. Siblings below MIN_WIDTH are drawn together, as one slice.
MIN_WIDTH = 1.5
LETTER_WIDTH = 1.9


class Slice(NamedTuple):
    """One rectangle of the chart."""

    x: float
    width: float
    y: int
    name: str
    description: str
    # "queue", "selected", "dynamic", or "rest" for the siblings that are too narrow.
    css_class: str
    url: str = ""

    @property
    def label(self) -> str:
        """As much of the name as fits."""
        letters = int(self.width / LETTER_WIDTH) - 1
        if len(self.name) <= letters:
            return self.name
        return self.name[: letters - 1] + "…" if letters >= 3 else ""


class Chart:
    """The slices of one partition. They start at `top`, or at the roots where that is None."""

    def __init__(self, tree: Tree, selected: Queue | None, partition: str, here: Location) -> None:
        self._partition, self._here = partition, here
        self._selected = selected.path if selected else None
        self.top = self._ancestor_to_zoom_to(lineage(selected))
        tops = [self.top] if self.top else tree.roots
        self.slices = list(self._slices(tops, sum(map(self._fraction, tops)), 0, 100, 0))
        self.height = max((piece.y for piece in self.slices), default=0) + ROW_HEIGHT

    def _ancestor_to_zoom_to(self, line: Sequence[Queue]) -> Queue | None:
        """`line` runs from a root to the selected queue. Returns None unless that is too deep or too thin to see."""
        selected_fraction = self._fraction(line[-1]) if line else 0
        for depth, ancestor in enumerate(line[:-1]):
            is_wide_enough = not selected_fraction or selected_fraction * 100 >= self._fraction(ancestor) * MIN_WIDTH
            if (len(line) - depth <= LEVELS and is_wide_enough) or depth == len(line) - 2:
                return ancestor if depth and self._fraction(ancestor) else None
        return None

    def _slices(self, queues: Sequence[Queue], whole: float, x: float, width: float, level: int) -> Iterator[Slice]:
        """Divides `width` among siblings whose parent has the fraction `whole`, and goes on with their children."""
        shares = [(queue, fraction) for queue in queues if (fraction := self._fraction(queue))]
        # In a broken file the children can add up to more than their parent.
        whole = max(whole, sum(fraction for _, fraction in shares))
        y, narrow = level * ROW_HEIGHT, []
        for queue, fraction in shares:
            own_width = width * fraction / whole
            if own_width < MIN_WIDTH:
                narrow.append(fraction)
                continue
            css_class = "dynamic" if queue.dynamic else "queue"
            yield Slice(
                round(x, 2),
                round(own_width, 2),
                y,
                queue.name,
                description=f"{queue.path}: {format_percent(fraction)}",
                css_class="selected" if queue.path == self._selected else css_class,
                url=self._here.with_query(queue=queue.path, open=""),
            )
            if level + 1 < LEVELS:
                yield from self._slices(queue.children, fraction, x, own_width, level + 1)
            x += own_width
        if narrow:
            name, rest = f"{len(narrow):,} small", sum(narrow)
            yield Slice(round(x, 2), round(width * rest / whole, 2), y, name, f"{name}: {format_percent(rest)}", "rest")

    def _fraction(self, queue: Queue) -> float:
        return queue.share(self._partition).fraction
