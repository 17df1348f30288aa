"""Parses counts, times and amounts of memory. qmaster reads them all with C's strtod."""

import math
import re
from typing import Self

from queueconf.schedulers.gridengine.values.refusal import RefusedValue

MAX_SLOTS = 9_999_999
_MAX_UNSIGNED = 2**32 - 1
_NUMBER = r"\s*[+-]?(?:0x[0-9a-f]{1,32}|(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[+-]?[0-9]+)?|infinity|inf|nan)"
_PLAIN = re.compile(_NUMBER, re.I)
_SCALED = re.compile(f"({_NUMBER})([kmgt]?)", re.I)
_CLOCK = re.compile(":".join([f"({_NUMBER})?"] * 3), re.I)


class Quantity(str):
    """A time or an amount of memory. qmaster keeps the text as it was typed; `amount` is in seconds or bytes."""

    amount: float

    @property
    def meaning(self) -> float | str:
        """What two spellings are compared by, so that 60 and 0:1:0 are the same."""
        return "nan" if math.isnan(self.amount) else self.amount

    @classmethod
    def read(cls, text: str) -> Self | None:
        if found := _SCALED.fullmatch(text):
            power = " kmgt".index(found[2].lower() or " ")
            amount = _strtod(found[1]) * (1024 if found[2].isupper() else 1000) ** power
        elif found := _CLOCK.fullmatch(text):
            amount = sum(_strtod(part or "0") * unit for part, unit in zip(found.groups(), (3600, 60, 1), strict=True))
        else:
            return None
        quantity = cls(text.strip())
        quantity.amount = amount
        return quantity


class Priority(int):
    """A nice value. qmaster reads only the leading digits, but keeps the whole text."""

    text: str

    def __str__(self) -> str:
        return self.text


def time(text: str) -> Quantity:
    if (quantity := Quantity.read(text)) is None:
        raise RefusedValue("a time is seconds, hours:minutes:seconds or INFINITY")
    return quantity


def memory(text: str) -> Quantity:
    if (quantity := Quantity.read(text)) is None:
        raise RefusedValue("an amount is a number with at most one letter of K, M, G or T, or INFINITY")
    return quantity


def count(text: str) -> int:
    number = _strtod(text) if _PLAIN.fullmatch(text) else math.nan
    if not (0 <= number <= _MAX_UNSIGNED and number.is_integer()):
        raise RefusedValue(f"it takes a whole number from 0 to {_MAX_UNSIGNED}")
    return int(number)


def slots(text: str) -> int:
    if (number := count(text)) > MAX_SLOTS:
        raise RefusedValue(f"the most is {MAX_SLOTS}", "out-of-range")
    return number


def priority(text: str) -> Priority:
    found = re.match(r"\s*([+-]?)0*([0-9]{1,9})", text)
    number = Priority(found[1] + found[2] if found else 0)
    if not number and not text.startswith("0"):
        raise RefusedValue("it takes a whole number from -20 to 20")
    if abs(number) > 20:
        raise RefusedValue("it goes from -20 to 20", "out-of-range")
    number.text = text.strip()
    return number


def _strtod(text: str) -> float:
    return float.fromhex(text) if "x" in text.lower() else float(text)
