"""Splits an amount into parts with few digits that add up to it exactly, and formats them for a capacity key."""

from collections.abc import Sequence
from decimal import Context
from fractions import Fraction

from queueconf.core.resources.amounts import MEMORY, VCORES, Resources

_MAX_DECIMAL_PLACES = 8
_EXACT = Context(prec=60)


def split_integer(total: int, proportions: Sequence[Fraction] | Sequence[int]) -> list[int]:
    """Splits `total` by largest remainder. Of two parts with the same remainder, the earlier is rounded up."""
    whole = sum(proportions)
    if not whole:
        return [0] * len(proportions)
    divided = [divmod(total * proportion, whole) for proportion in proportions]
    parts = [part for part, _ in divided]
    for index in sorted(range(len(parts)), key=lambda index: -divided[index][1])[: total - sum(parts)]:
        parts[index] += 1
    return parts


def split_decimal(total: Fraction, proportions: Sequence[Fraction], digits: int) -> list[Fraction]:
    """Splits `total`, which must be a finite decimal, so that the smallest part has about `digits` digits."""
    smallest = total * min(filter(None, proportions), default=0) / (sum(proportions) or 1)
    unit = _last_digit_unit(smallest, digits)
    while total % unit:
        unit /= 10
    return [part * unit for part in split_integer(int(total / unit), proportions)]


def split_resources(total: Resources, proportions: Sequence[Resources]) -> list[Resources]:
    columns = {
        name: split_integer(amount, [proportion[name] for proportion in proportions]) for name, amount in total.items()
    }
    return [Resources({name: parts[index] for name, parts in columns.items()}) for index in range(len(proportions))]


def round_to_digits(number: Fraction, digits: int) -> Fraction:
    unit = _last_digit_unit(number, digits)
    return round(number / unit) * unit


def _last_digit_unit(number: Fraction, digits: int) -> Fraction:
    """Returns the power of ten, 0.01 at most, to which `number` is rounded to keep `digits` significant digits."""
    enough = (places for places in range(2, _MAX_DECIMAL_PLACES) if number * 10**places >= 10 ** (digits - 1))
    return Fraction(1, 10 ** next(enough, _MAX_DECIMAL_PLACES))


def format_decimal(number: Fraction) -> str:
    return f"{_EXACT.divide(number.numerator, number.denominator):f}"


def format_amounts(amounts: Resources) -> str:
    others = "".join(f",{name}={amounts[name]}" for name in sorted(amounts.keys() - {MEMORY, VCORES}))
    return f"[memory={amounts[MEMORY]},vcores={amounts[VCORES]}{others}]"
