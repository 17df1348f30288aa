"""Copies Java's arithmetic and string handling, where it differs from Python's in a way that changes a result."""

import math
import re
import struct
from collections.abc import Iterable

INT_MAX = 2**31 - 1
LONG_MAX = 2**63 - 1

_SINGLE = struct.Struct("<f")
_BLANKS = "".join(map(chr, range(33)))
_DECIMAL = re.compile(r"([+-]?(?:NaN|Infinity))|([+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)[fFdD]?")
_HEXADECIMAL = re.compile(r"([+-]?0x(?:[0-9a-f]+(?:\.[0-9a-f]*)?|\.[0-9a-f]+)p[+-]?[0-9]{1,3})[fd]?", re.I)


def f32(number: float) -> float:
    """Rounds to a 32-bit float, as Java does after every operation on floats."""
    try:
        return float(_SINGLE.unpack(_SINGLE.pack(number))[0])
    except OverflowError:
        return math.copysign(math.inf, number)


def f32_sum(numbers: Iterable[float], total: float = 0.0) -> float:
    """Adds 32-bit floats. Each addition is rounded, so the order matters."""
    for number in numbers:
        total = f32(total + number)
    return total


def shortest_decimal(single: float) -> float:
    """Returns the shortest decimal for a 32-bit float: 0.1, not 0.10000000149. `f32` gives the float back."""
    for digits in (6, 7, 8):
        if f32(decimal := float(f"{single:.{digits}g}")) == single:
            return decimal
    return float(f"{single:.9g}")


def divide(dividend: float, divisor: float) -> float:
    """Divides as Java divides floats: a divisor of 0 gives infinity or NaN."""
    if divisor:
        return dividend / divisor
    return math.copysign(math.inf, dividend) if dividend and not math.isnan(dividend) else math.nan


def truncate(number: float, limit: int = LONG_MAX) -> int:
    """Casts to a long, or to an int if `limit` is INT_MAX."""
    return 0 if math.isnan(number) else int(max(-limit - 1, min(limit, number)))


def ceiling(number: float) -> int:
    """Rounds up and casts to a long. Python's ceil raises for infinity and NaN, and Java's does not."""
    return truncate(math.ceil(number) if math.isfinite(number) else number)


def round_half_up(number: float) -> int:
    """Rounds as Math.round does. Adding 0.5 first would also round up the double just below a half."""
    if not math.isfinite(number):
        return truncate(number)
    return truncate(math.ceil(number) if number % 1 >= 0.5 else math.floor(number))


def parse_float(text: str) -> float | None:
    """Parses as Float.parseFloat does. Returns None where that throws."""
    text = trim(text)
    if match := _DECIMAL.fullmatch(text):
        return f32(float(match[1] or match[2]))
    if match := _HEXADECIMAL.fullmatch(text):
        try:
            return f32(float.fromhex(match[1]))
        except OverflowError:
            return -math.inf if text.startswith("-") else math.inf
    return None


def parse_integer(text: str, limit: int = INT_MAX, *, base: int = 10) -> int | None:
    """Parses as Integer.parseInt does, or as Long.parseLong with LONG_MAX. Returns None where that throws."""
    if not re.fullmatch(r"[+-]?\d{1,99}" if base == 10 else r"[+-]?[0-9a-fA-F]{1,99}", text):
        return None
    number = int(text, base)
    return number if -limit - 1 <= number <= limit else None


def trim(text: str) -> str:
    """Trims as String.trim does, which leaves no-break and other Unicode spaces in place."""
    return text.strip(_BLANKS)


def split(text: str, separator: str) -> list[str]:
    """Splits as String.split does, which drops empty parts at the end only."""
    stripped = text.rstrip(separator)
    return [] if text and not stripped else stripped.split(separator)


def tokens(text: str, separator: str) -> list[str]:
    """Splits as StringTokenizer does, which drops every empty part."""
    return [part for part in text.split(separator) if part]


def trimmed_list(text: str) -> list[str]:
    """Reads a list as Hadoop's getTrimmedStringCollection does: split at commas and line ends, without repeats."""
    return list(dict.fromkeys(entry for part in re.split(r"[,\n]", text) if (entry := trim(part))))


def hash_order(texts: Iterable[str]) -> list[str]:
    """Sorts texts as a HashMap filled in this order would iterate them. A few of Hadoop's results depend on that."""
    texts = list(texts)
    buckets = 16
    while len(texts) > buckets * 0.75:
        buckets *= 2
    return sorted(texts, key=lambda text: _spread_hash(text) % buckets) if len(texts) > 1 else texts


def _spread_hash(text: str) -> int:
    code = 0
    for (unit,) in struct.iter_unpack("<H", text.encode("utf-16-le")):
        code = (31 * code + unit) & 0xFFFFFFFF
    return code ^ (code >> 16)
