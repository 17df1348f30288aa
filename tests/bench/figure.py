"""One line of the benchmark's table: two measurements from the same run, and the most that their ratio may be."""

from typing import NamedTuple

_UNITS = {"s": (1, ".2f"), "ms": (1e3, ",.1f"), "kB": (1e-3, ",.0f"), "MB": (1e-6, ",.0f")}
HEAD = "| Measure | Measured | Against | | Ratio | At most |\n|---|--:|--:|---|--:|--:|"


class Figure(NamedTuple):
    name: str
    # In seconds or bytes, as is the reference.
    measured: float
    reference: float
    against: str
    most: float
    unit: str = "s"

    @property
    def is_missed(self):
        return self.measured / self.reference > self.most

    def __str__(self):
        scale, digits = _UNITS[self.unit]
        amounts = [f"{each * scale:{digits}} {self.unit}" for each in (self.measured, self.reference)]
        ratio, most = f"{self.measured / self.reference:.3g}", f"{self.most:.3g}" + ", **missed**" * self.is_missed
        return f"| {' | '.join([self.name, *amounts, self.against, ratio, most])} |"
