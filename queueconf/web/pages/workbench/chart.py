"""Who gets the cluster: each level of the tree as a row of slices, as wide as their guarantees."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from queueconf.core.protocols.tree import Queue, Tree, lineage
from queueconf.core.results.provenance import format_percent
from queueconf.web.common.locations import Location

LEVELS = 4
ROW_HEIGHT = 24
# In percent of the chart's width. Narrower siblings are drawn as one slice.
NARROWEST = 1.5
WIDTH_OF_A_LETTER = 1.9


@dataclass(frozen=True)
class Slice:
    x: float
    width: float
    y: int
    name: str
    description: str
    # "queue", "selected", "dynamic" or "rest".
    kind: str
    url: str = ""

    @property
    def label(self) -> str:
        room = int(self.width / WIDTH_OF_A_LETTER) - 1
        return self.name if len(self.name) <= room else self.name[: room - 1] + "…" if room >= 3 else ""


class Chart:
    def __init__(self, tree: Tree, selected: Queue | None, partition: str, here: Location) -> None:
        self._partition, self._here = partition, here
        self._selected = selected.path if selected else None
        self.top = self._zoom(lineage(selected))
        tops = [self.top] if self.top else tree.roots
        self.slices = list(self._level(tops, sum(map(self._fraction, tops)), 0, 100, 0))
        self.height = max((each.y for each in self.slices), default=0) + ROW_HEIGHT

    def _zoom(self, line: Sequence[Queue]) -> Queue | None:
        """The ancestor to start from where the selected queue would be too deep or too thin to see."""
        wanted = self._fraction(line[-1]) if line else 0
        for depth, ancestor in enumerate(line[:-1]):
            wide_enough = not wanted or wanted * 100 >= self._fraction(ancestor) * NARROWEST
            if (len(line) - depth <= LEVELS and wide_enough) or depth == len(line) - 2:
                return ancestor if depth and self._fraction(ancestor) else None
        return None

    def _level(self, queues: Sequence[Queue], whole: float, x: float, width: float, level: int) -> Iterator[Slice]:
        shares = [(queue, fraction) for queue in queues if (fraction := self._fraction(queue))]
        # In a broken file the children can add up to more than their parent.
        whole = max(whole, sum(fraction for _, fraction in shares))
        y, narrow = level * ROW_HEIGHT, []
        for queue, fraction in shares:
            own = width * fraction / whole
            if own < NARROWEST:
                narrow.append(fraction)
                continue
            kind = "selected" if queue.path == self._selected else "dynamic" if queue.dynamic else "queue"
            url = self._here.with_query(queue=queue.path, open="")
            yield Slice(
                round(x, 2), round(own, 2), y, queue.name, f"{queue.path}: {format_percent(fraction)}", kind, url
            )
            if level + 1 < LEVELS:
                yield from self._level(queue.children, fraction, x, own, level + 1)
            x += own
        if narrow:
            name, rest = f"{len(narrow):,} small", sum(narrow)
            yield Slice(round(x, 2), round(width * rest / whole, 2), y, name, f"{name}: {format_percent(rest)}", "rest")

    def _fraction(self, queue: Queue) -> float:
        return queue.share(self._partition).fraction
