"""Parses the simple types of value: numbers, times, amounts of memory, words and lists of them.
Each parser raises RefusedValue for a text that qmaster would refuse. qmaster reads every number with C's strtod.
"""

import math
import re
from typing import Self

from queueconf.schedulers.gridengine.keys import is_none

MAX_SLOTS = 9_999_999
_MAX_UNSIGNED = 2**32 - 1
_NUMBER = r"\s*[+-]?(?:0x[0-9a-f]{1,32}|(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[+-]?[0-9]+)?|infinity|inf|nan)"
_PLAIN = re.compile(_NUMBER, re.I)
_SCALED = re.compile(f"({_NUMBER})([kmgt]?)", re.I)
_CLOCK = re.compile(":".join([f"({_NUMBER})?"] * 3), re.I)
QUEUE_TYPES = ("BATCH", "INTERACTIVE")
_BOOLEANS = dict.fromkeys(["true", "t", "yes", "y", "1"], True) | dict.fromkeys(["false", "f", "no", "n", "0"], False)
_PAIR = re.compile(r"""([^\s,=;]+)\s*=\s*("[^"]*"|[^\s,=;"]+)(?:[\s,]+|\Z)""")
_PROCESSORS = re.compile(r"[0-9][^:-]*(-[0-9]*)?|-[0-9]+")


class RefusedValue(ValueError):
    """qmaster would refuse this text. The message says why, without a capital or a full stop."""

    def __init__(self, why: str, code: str = "bad-value") -> None:
        super().__init__(why)
        self.code = code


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


def parse_quantity(refusal: str, text: str) -> Quantity:
    if (quantity := Quantity.read(text)) is None:
        raise RefusedValue(refusal)
    return quantity


def parse_count(text: str) -> int:
    number = _strtod(text) if _PLAIN.fullmatch(text) else math.nan
    if not (0 <= number <= _MAX_UNSIGNED and number.is_integer()):
        raise RefusedValue(f"it takes a whole number from 0 to {_MAX_UNSIGNED}")
    return int(number)


def parse_slots(text: str) -> int:
    if (number := parse_count(text)) > MAX_SLOTS:
        raise RefusedValue(f"the most is {MAX_SLOTS}", "out-of-range")
    return number


def parse_priority(text: str) -> Priority:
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


def split_items(text: str) -> list[str]:
    return text.replace(",", " ").split()


def parse_names(text: str) -> tuple[str, ...]:
    """Parses a list of names. qmaster reads no further than a leading NONE."""
    if not (found := split_items(text)):
        raise RefusedValue("an empty list is written NONE")
    return () if is_none(found[0]) else tuple(dict.fromkeys(found))


def parse_pairs(text: str) -> tuple[str, ...]:
    if not parse_names(text):
        return ()
    found, rest, position = [], text.strip(), 0
    while position < len(rest):
        if not (pair := _PAIR.match(rest, position)):
            raise RefusedValue("it takes name=value items with commas between them")
        found.append(f"{pair[1]}={pair[2]}")
        position = pair.end()
    return tuple(found)


def parse_boolean(text: str) -> bool:
    if text.lower() not in _BOOLEANS:
        raise RefusedValue("it takes TRUE or FALSE")
    return _BOOLEANS[text.lower()]


def parse_queue_types(text: str) -> tuple[str, ...]:
    found = [] if text.upper() == "NONE" else split_items(text.upper())
    if not text.strip() or len(set(found).intersection(QUEUE_TYPES)) < len(found):
        raise RefusedValue("it takes BATCH, INTERACTIVE, each of the two once, or NONE")
    return tuple(sorted(found))


def parse_choice(choices: tuple[str, ...], text: str) -> str:
    if text.lower() not in choices:
        raise RefusedValue(f"it takes one of {', '.join(choices)}")
    return text


def parse_absolute_path(text: str) -> str:
    if not text.startswith("/"):
        raise RefusedValue("it takes a path that starts with /")
    return text.strip()


def parse_processors(text: str) -> str:
    if text.upper() != "UNDEFINED" and not all(map(_PROCESSORS.fullmatch, split_items(text))):
        raise RefusedValue("it takes UNDEFINED, or numbers and ranges such as 1-4,8")
    return text.strip()
