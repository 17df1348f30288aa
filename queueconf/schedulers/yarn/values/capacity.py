"""Parses capacities: a percentage, a weight, or amounts in brackets.

Hadoop has two parsers. The older gives the percentage, weight or amounts that legacy queue mode
uses, and the newer gives a capacity vector. Both run in both modes, so either can refuse a value.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import lru_cache

from queueconf.core.resources.amounts import MEMORY, VCORES, Resources
from queueconf.core.results.provenance import format_value, to_json_value
from queueconf.schedulers.yarn import java
from queueconf.schedulers.yarn.values.types import (
    UNITS,
    AmountsWithUnits,
    BadValue,
    ParseContext,
    ValueType,
    convert_unit,
    parse_number,
    quoted,
)

MAX_WEIGHT = 10_000

_AMOUNTS = re.compile(r"\[([\w.,= /-]+)\]\n?", re.A)
_VECTOR = re.compile(r"\[([\w.,%/-]+=(?:[\w.,%/-]{2,}=)*[\w.,%/-]+)\]\n?", re.A)


class Mode(Enum):
    """How one resource of a capacity vector is given. Outside legacy mode, YARN serves the modes in this order."""

    ABSOLUTE = ""
    PERCENT = "%"
    WEIGHT = "w"


Vector = Mapping[str, tuple[Mode, float]]


@dataclass(frozen=True)
class Capacity:
    """What both of Hadoop's parsers make of one capacity or maximum-capacity."""

    percent: float
    weight: float | None = None
    # YARN drops amounts that include no memory, and this is then empty.
    amounts: Resources = field(default_factory=Resources)
    # Whether it is written as amounts, even if those were dropped.
    looks_absolute: bool = False
    # The text as written, if that is in brackets.
    brackets: str = ""
    vector: Vector = field(default_factory=dict)

    @property
    def fraction(self) -> float:
        return java.f32(java.f32(self.percent) / 100)

    def plain(self) -> object:
        return str(self) if self.brackets or self.weight is not None else to_json_value(self.percent)

    def __str__(self) -> str:
        return self.brackets or (format_value(self.percent) if self.weight is None else f"{format_value(self.weight)}w")


@lru_cache(maxsize=4096)
def parse_capacity(text: str, context: ParseContext) -> Capacity:
    if not context.release.has_weights:
        return _parse_before_3_4(text, context, 100.0 if context.root else 0.0, ignore_percent=context.root)
    vector = _parse_vector(text, context)
    weight = _parse_weight(text)
    weights = {amount if mode is Mode.WEIGHT else None for mode, amount in vector.values()}
    if len(weights) == 1 and None not in weights:
        weight = java.shortest_decimal(weights.pop() or 0.0)
    if context.root:
        percent = 100.0
    elif text.endswith("w") or _in_brackets(text):
        percent = 0.0
    elif java.parse_float(text) is None and not re.search("[%,]", text):
        raise BadValue(f"{quoted(text)} is not {CAPACITY.hint}.")
    else:
        percent = _check_percent(parse_number(text))
    return _build_capacity(text, context, percent, weight, vector)


@lru_cache(maxsize=4096)
def parse_maximum(text: str, context: ParseContext) -> Capacity:
    if not context.release.has_weights and (context.label or _in_brackets(text)):
        return _parse_before_3_4(text, context, 100.0, ignore_percent=context.root and bool(context.label))
    if _in_brackets(text) or (context.label and (context.root or text.endswith("w"))):
        percent = 100.0
    elif text.endswith("w"):
        raise BadValue(f"{quoted(text)} is a weight, and a maximum cannot be one.")
    elif context.label:
        percent = _check_percent(parse_number(text))
    else:
        percent = 100.0 if parse_number(text) == -1 else parse_number(text)
    return _build_capacity(text, context, percent, None, _parse_vector(text, context))


def _parse_before_3_4(text: str, context: ParseContext, percent: float, *, ignore_percent: bool) -> Capacity:
    """Parses where there are no weights or vectors. With `ignore_percent`, YARN does not read the percentage at all."""
    if not (ignore_percent or _AMOUNTS.fullmatch(text)):
        if text.endswith("w") or _in_brackets(text):
            raise BadValue(
                f"Hadoop {context.release.version} has no weights or vectors, so {quoted(text)} is no number."
            )
        percent = _check_percent(parse_number(text))
    return _build_capacity(text, context, percent, None, {})


def _build_capacity(text: str, context: ParseContext, percent: float, weight: float | None, vector: Vector) -> Capacity:
    match = _AMOUNTS.fullmatch(text)
    amounts = _parse_amounts(match[1], context) if match and context.reads_amounts else Resources()
    return Capacity(percent, weight, amounts, bool(match), text.strip() if _in_brackets(text) else "", vector)


def _in_brackets(text: str) -> bool:
    return bool(_AMOUNTS.fullmatch(text) or _VECTOR.fullmatch(text.replace(" ", "")))


def _check_percent(percent: float) -> float:
    if percent < 0 or percent > 100:
        raise BadValue(f"{format_value(percent)} is not a percentage from 0 to 100.", "out-of-range")
    return percent


def _parse_weight(text: str) -> float | None:
    if not text.endswith("w"):
        return None
    weight = parse_number(text.partition("w")[0])
    if weight != -1 and (weight < 0 or weight > MAX_WEIGHT):
        raise BadValue(f"{quoted(text)} is not a weight from 0w to {MAX_WEIGHT}w.", "out-of-range")
    return weight if weight >= 0 else None


def _split_pairs(inside: str) -> list[tuple[str, str]]:
    return [(parts[0], parts[1]) for term in java.trim(inside).split(",") if len(parts := java.split(term, "=")) > 1]


def _to_mebi(amount: int, unit: str) -> int:
    return convert_unit(amount, unit, "Mi") if unit else amount


def _parse_amounts(inside: str, context: ParseContext) -> Resources:
    amounts, units = {}, {}
    for name, text in _split_pairs(inside):
        name = MEMORY if java.trim(name) == "memory" else java.trim(name)
        digits = text.rstrip("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")
        unit = text[len(digits) :]
        if name in context.resource_names and unit not in UNITS and not context.release.has_weights:
            raise BadValue(f"{quoted(unit)} is not a unit. YARN has Mi, Gi and Ti, and the decimal M, G and T.")
        if name in context.resource_names and unit in UNITS:
            amount = java.parse_integer(digits, java.LONG_MAX)
            if amount is None:
                raise BadValue(f"{quoted(text)} is not a whole amount of {name}. No spaces may stand around it.")
            amounts[name] = _to_mebi(amount, unit)
            if name not in (MEMORY, VCORES):
                units[name] = unit
    return AmountsWithUnits(amounts, units) if amounts.get(MEMORY) else Resources()


def uniform_vector(mode: Mode, amount: float, context: ParseContext) -> Vector:
    return dict.fromkeys(context.resource_names or (MEMORY, VCORES), (mode, amount))


def _parse_vector(text: str, context: ParseContext) -> Vector:
    if not context.reads_vector:
        return {}
    if context.root:
        return uniform_vector(Mode.PERCENT, 100, context)
    text = text.replace(" ", "")
    if match := re.match(r"([0-9.]+)(w?)(?:[\r\n]|$)", text):
        return uniform_vector(Mode.WEIGHT if match[2] else Mode.PERCENT, java.f32(parse_number(match[1])), context)
    if not (match := _VECTOR.fullmatch(text)):
        return {}
    vector = dict(uniform_vector(Mode.ABSOLUTE, 0, context))
    for name, amount_text in _split_pairs(match[1]):
        suffix = re.sub(r"[0-9.]", "", amount_text)
        if amount_text.endswith(suffix):
            amount = java.f32(parse_number(amount_text.removesuffix(suffix)))
            if suffix and suffix in UNITS:
                amount = java.f32(_to_mebi(java.truncate(amount), suffix))
            vector[MEMORY if name == "memory" else name] = (Mode(suffix if suffix in ("%", "w") else ""), amount)
    return vector if vector[MEMORY][1] or context.release.keeps_zero_amounts else {}


CAPACITY = ValueType(parse_capacity, "a percentage (12.5), a weight (3w) or amounts ([memory=4096,vcores=4])")
MAXIMUM = ValueType(parse_maximum, "a percentage of the parent's maximum, or amounts ([memory=8192,vcores=8])")
