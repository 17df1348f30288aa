"""Divides an amount into parts that can be written down, and that add up to it exactly."""

from collections.abc import Sequence
from decimal import Context
from fractions import Fraction

from queueconf.core.resources.amounts import MEMORY, VCORES, Resources

_MOST_PLACES = 8
_EXACT = Context(prec=60)


def split_integer(total: int, proportions: Sequence[Fraction] | Sequence[int]) -> list[int]:
    """What rounding down leaves goes to the parts that lost most, the earlier ones first."""
    whole = sum(proportions)
    if not whole:
        return [0] * len(proportions)
    divided = [divmod(total * each, whole) for each in proportions]
    parts = [part for part, _ in divided]
    for index in sorted(range(len(parts)), key=lambda index: -divided[index][1])[: total - sum(parts)]:
        parts[index] += 1
    return parts


def split_decimal(total: Fraction, proportions: Sequence[Fraction], digits: int) -> list[Fraction]:
    """The smallest part has about so many digits. `total` must itself be a decimal."""
    smallest = total * min(filter(None, proportions), default=0) / (sum(proportions) or 1)
    unit = _unit(smallest, digits)
    while total % unit:
        unit /= 10
    return [part * unit for part in split_integer(int(total / unit), proportions)]


def split_resources(total: Resources, proportions: Sequence[Resources]) -> list[Resources]:
    columns = {name: split_integer(amount, [each[name] for each in proportions]) for name, amount in total.items()}
    return [Resources({name: parts[index] for name, parts in columns.items()}) for index in range(len(proportions))]


def round_to_digits(number: Fraction, digits: int) -> Fraction:
    unit = _unit(number, digits)
    return round(number / unit) * unit


def _unit(number: Fraction, digits: int) -> Fraction:
    places = next((each for each in range(2, _MOST_PLACES) if number * 10**each >= 10 ** (digits - 1)), _MOST_PLACES)
    return Fraction(1, 10**places)


def format_decimal(number: Fraction) -> str:
    return f"{_EXACT.divide(number.numerator, number.denominator):f}"


def format_amounts(amounts: Resources) -> str:
    others = "".join(f",{name}={amounts[name]}" for name in sorted(amounts.keys() - {MEMORY, VCORES}))
    return f"[memory={amounts[MEMORY]},vcores={amounts[VCORES]}{others}]"
