"""Amounts of memory, cores and whatever else a cluster counts."""

import re
from collections.abc import Iterable, Iterator, Mapping

from queueconf.core.inputs import InputError

MEMORY = "memory-mb"
VCORES = "vcores"


class Resources(Mapping[str, int]):
    """Whole amounts by name. A name that is absent counts as 0."""

    __slots__ = ("_amounts",)

    def __init__(self, amounts: Mapping[str, int] | None = None) -> None:
        self._amounts = {name: amount for name, amount in (amounts or {}).items() if amount}

    @classmethod
    def parse(cls, text: str) -> "Resources":
        amounts: dict[str, int] = {}
        for term in text.split(","):
            match = re.fullmatch(r"\s*([\w./-]+)\s*=\s*([0-9]{1,15})\s*", term)
            if not match:
                raise InputError(
                    f"“{term.strip()}” is not a name and a whole number. Write resources as memory-mb=32768,vcores=32."
                )
            if match[1] in amounts:
                raise InputError(f"The resource {match[1]} is given twice.")
            amounts[match[1]] = int(match[2])
        return cls(amounts)

    @classmethod
    def total(cls, parts: Iterable["Resources"]) -> "Resources":
        amounts: dict[str, int] = {}
        for part in parts:
            for name, amount in part._amounts.items():
                amounts[name] = amounts.get(name, 0) + amount
        return cls(amounts)

    def __getitem__(self, name: str) -> int:
        return self._amounts.get(name, 0)

    def __contains__(self, name: object) -> bool:
        return name in self._amounts

    def __iter__(self) -> Iterator[str]:
        return iter(self._amounts)

    def __len__(self) -> int:
        return len(self._amounts)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Resources) and self._amounts == other._amounts

    def __hash__(self) -> int:
        return hash(frozenset(self._amounts.items()))

    def __repr__(self) -> str:
        return f"Resources({self._amounts})"

    def __str__(self) -> str:
        return ", ".join(self.parts())

    def parts(self) -> list[str]:
        """Memory first, then each other resource that is present."""
        others = sorted(self._amounts.keys() - {MEMORY}, key=lambda name: (name != VCORES, name))
        return [format_amount(name, self[name]) for name in (MEMORY, *others)]

    def plain(self) -> dict[str, int]:
        return {MEMORY: 0, VCORES: 0} | self._amounts


def format_amount(name: str, amount: int) -> str:
    if name != MEMORY:
        return f"{amount:,} {'vcore' if name == VCORES and amount == 1 else name}"
    for unit, size in (("PiB", 1024**3), ("TiB", 1024**2), ("GiB", 1024)):
        if abs(amount) >= size:
            return f"{amount / size:,.2f}".rstrip("0").rstrip(".") + f" {unit}"
    return f"{amount} MiB"
