"""Represents quantities of resources, in the master's fixed point of three decimals."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

USUAL_RESOURCES = ("cpus", "mem", "disk", "gpus")
IN_MEGABYTES = ("mem", "disk")


class Number(Decimal):
    """A decimal that is shown, and written to JSON, without trailing zeros."""

    def plain(self) -> int | float:
        return int(self) if self == self.to_integral_value() and abs(self) < 2**53 else float(self)

    def __str__(self) -> str:
        return str(self.plain())


@dataclass(frozen=True)
class NoNumber:
    """Stands in for a number that is not there. People see a word such as “unlimited”, and JSON has null."""

    word: str

    def plain(self) -> None:
        return None

    def __str__(self) -> str:
        return self.word


UNLIMITED, UNKNOWN, NO_PLAN = NoNumber("unlimited"), NoNumber("unknown"), NoNumber("no plan")


def to_fixed_point(number: Decimal) -> Number:
    """Rounds to three decimals as the master does. It multiplies a double, so 1.0005 goes down and 2.0005 goes up."""
    return Number(Decimal(float(number) * 1000).to_integral_value(ROUND_HALF_UP) / 1000)


def format_amount(resource: str, amount: Decimal) -> str:
    return f"{amount.normalize():,f}{' MB' if resource in IN_MEGABYTES else ''}"


def in_usual_order(resources: Iterable[str]) -> list[str]:
    found = set(resources)
    return [name for name in USUAL_RESOURCES if name in found] + sorted(found.difference(USUAL_RESOURCES))


class Quantities(Mapping[str, Decimal]):
    """Amounts by resource name.
    A sum drops its zeros. A set of limits keeps them, since a limit of 0 allows nothing and a missing one allows all.
    """

    __slots__ = ("_amounts",)

    def __init__(self, amounts: Mapping[str, Decimal] = {}) -> None:
        self._amounts = amounts

    @classmethod
    def total(cls, parts: Iterable[Mapping[str, Decimal]]) -> "Quantities":
        sums: dict[str, Decimal] = {}
        for part in parts:
            for resource, amount in part.items():
                sums[resource] = sums.get(resource, 0) + amount
        return cls({resource: amount for resource, amount in sums.items() if amount})

    def minus(self, other: Mapping[str, Decimal]) -> "Quantities":
        """Subtracts `other`, and keeps only the amounts that stay above zero."""
        left = {resource: amount - other.get(resource, 0) for resource, amount in self.items()}
        return Quantities({resource: amount for resource, amount in left.items() if amount > 0})

    def amount_of(self, resource: str) -> Decimal:
        return self._amounts.get(resource, Decimal(0))

    def __getitem__(self, resource: str) -> Decimal:
        return self._amounts[resource]

    def __iter__(self) -> Iterator[str]:
        return iter(self._amounts)

    def __len__(self) -> int:
        return len(self._amounts)

    def plain(self) -> dict[str, int | float]:
        return {resource: Number(self[resource]).plain() for resource in in_usual_order(self)}

    def stored(self) -> dict[str, Decimal]:
        """Returns the amounts with one spelling for each, so that equal snapshots have equal digests."""
        return {resource: Decimal(f"{self[resource].normalize():f}") for resource in in_usual_order(self)}

    def __str__(self) -> str:
        return ", ".join(f"{name} {format_amount(name, self[name])}" for name in in_usual_order(self)) or "nothing"
