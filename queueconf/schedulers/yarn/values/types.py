"""Defines the value types of the property tables, and Hadoop's resource units.

Each type parses text as Hadoop's getter for that type does.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from queueconf.core.resources.amounts import MEMORY, Resources
from queueconf.schedulers.yarn import java
from queueconf.schedulers.yarn.releases import RELEASES, Release

# YARN accepts these other names for resources only in maximum-allocation.
RESOURCE_ALIASES = {"memory": MEMORY, "gpu": "yarn.io/gpu", "fpga": "yarn.io/fpga"}

UNITS = {unit: Fraction(1000) ** power for power, unit in enumerate(["p", "n", "u", "m", "", *"kMGTP"], -4)} | {
    unit + "i": Fraction(1024) ** power for power, unit in enumerate("KMGTP", 1)
}


class BadValue(Exception):
    """Hadoop would throw on reading this text."""

    def __init__(self, message: str, code: str = "bad-value") -> None:
        super().__init__(message)
        self.code = code


class IgnoredValue(Exception):
    """Hadoop reads this text and then carries on as if the key were not set."""


class ParseContext(NamedTuple):
    resource_names: tuple[str, ...] = ()
    root: bool = False
    label: str = ""
    # Which of a capacity's two parsers run. At a start, YARN parses a v1 template only in part.
    reads_amounts: bool = True
    reads_vector: bool = True
    release: Release = RELEASES["3.4"]


@dataclass(frozen=True)
class ValueType:
    """A parser, with what a form should show for it."""

    parse: Callable[[str, ParseContext], object]
    hint: str
    choices: tuple[str, ...] = ()
    unit: str = ""
    names_class: bool = False


class AmountsWithUnits(Resources):
    """The amounts of a capacity. Hadoop converts each to Mi, yet labels a custom resource with the unit as written."""

    __slots__ = ("units",)

    def __init__(self, amounts: Mapping[str, int], units: Mapping[str, str]) -> None:
        super().__init__(amounts)
        self.units = units


def convert_unit(amount: int, unit: str, into: str) -> int:
    return int(amount * UNITS[unit] / UNITS[into])


def quoted(text: str) -> str:
    """Quotes a user's text for a message, on one line and cut to 80 characters."""
    text = re.sub(r"[\r\n\t]", lambda found: found[0].encode("unicode_escape").decode(), text)
    return f"“{text if len(text) <= 80 else text[:80] + '…'}”"


def parse_int(text: str, limit: int = java.INT_MAX) -> int:
    """Parses as Configuration.getInt does, which trims spaces and allows hexadecimal."""
    digits = java.trim(text)
    if hexadecimal := re.fullmatch(r"(-?)0[xX](.*)", digits):
        number = java.parse_integer(hexadecimal[1] + hexadecimal[2], limit, base=16)
    else:
        number = java.parse_integer(digits, limit)
    if number is None:
        raise BadValue(f"{quoted(text)} is not a whole number of at most {limit:,}.")
    return number


def parse_number(text: str) -> float:
    if (single := java.parse_float(text)) is not None:
        return java.shortest_decimal(single)
    if "%" in text:
        raise BadValue(f"{quoted(text)} is not a number. Leave out the % sign.")
    advice = " Use a decimal point." if "," in text else ""
    raise BadValue(f"{quoted(text)} is not a number.{advice}")


def _parse_untrimmed_int(text: str, _: ParseContext) -> int:
    if (parsed := java.parse_integer(text)) is None:
        raise BadValue(f"{quoted(text)} is not a whole number. Not even spaces may stand around this one.")
    return parsed


def _parser_ignoring_negatives(limit: int) -> Callable[[str, ParseContext], int]:
    def parse(text: str, context: ParseContext) -> int:
        if (parsed := parse_int(text, limit)) < 0 and (parsed == -1 or not context.root):
            raise IgnoredValue("a negative number means not set")
        return parsed

    return parse


def _parse_int_ignoring_minus_one(text: str, _: ParseContext) -> int:
    if (parsed := parse_int(text)) == -1:
        raise IgnoredValue("-1 means not set")
    return parsed


def _parse_boolean(text: str, _: ParseContext) -> bool:
    word = java.trim(text).lower()
    if word not in ("true", "false"):
        raise IgnoredValue("neither true nor false, so YARN ignores it")
    return word == "true"


def _parse_state(text: str, _: ParseContext) -> str:
    if text.upper() not in ("RUNNING", "STOPPED"):
        raise BadValue(f"{quoted(text)} is neither RUNNING nor STOPPED. No spaces may stand around it.", "bad-state")
    return text.upper()


def _parse_labels(text: str, context: ParseContext) -> tuple[str, ...]:
    if context.root:
        raise IgnoredValue("root can always use every label")
    labels = {java.trim(label) for label in text.split(",")} - {""}
    return ("*",) if "*" in labels else tuple(sorted(labels))


def _parse_allocation(text: str, context: ParseContext) -> Resources:
    if not text:
        raise IgnoredValue("empty")
    amounts = {}
    for term in java.split(java.trim(text), ","):
        match = re.fullmatch(r"([^=]+)=([0-9]{1,18})\s?([MmGg]?)", java.trim(term), re.A)
        if not match:
            raise BadValue(f"{quoted(term)} is not a name and an amount, as in memory-mb=4096,vcores=2 or memory=4G.")
        name = RESOURCE_ALIASES.get(match[1], match[1])
        if name not in context.resource_names:
            known = ", ".join(context.resource_names)
            raise BadValue(f"The cluster has no resource {quoted(name)}, only {known}.", "unknown-resource")
        amounts[name] = int(match[2]) * (1024 if name == MEMORY and match[3] in ("G", "g") else 1)
        if match[1] == "memory" and not match[3]:
            amounts[name] >>= 20  # Under this name, and only this one, a bare number is bytes.
    return Resources(amounts)


def is_custom_class(name: str) -> bool:
    """Whether this names a class from outside Hadoop. We cannot know if it is on the ResourceManager's class path."""
    return bool(re.fullmatch(r"[\w$]+(\.[\w$]+)+", name)) and not name.startswith("org.apache.hadoop.")


def class_choice(what: str, built_in: Mapping[str, str], *, trimmed: bool = True) -> ValueType:
    """Makes a type for a class name. `built_in` maps Hadoop's classes to their short names; custom classes pass too."""
    choices = tuple(dict.fromkeys(built_in.values()))

    def parse(text: str, _: ParseContext) -> str:
        name = java.trim(text) if trimmed or (java.trim(text) in choices and "." not in text) else text
        if name in built_in or name in choices or is_custom_class(name):
            return built_in.get(name, name)
        raise BadValue(f"{quoted(text)} is not {what}. YARN has {', '.join(choices)}.", "unknown-policy")

    return ValueType(parse, "a built-in choice or a class name", choices, names_class=True)


def one_of(*choices: str) -> ValueType:
    def parse(text: str, _: ParseContext) -> str:
        if text not in choices:
            raise BadValue(f"{quoted(text)} is not one of {', '.join(choices)}. Case and spaces count.")
        return text

    return ValueType(parse, " or ".join(choices), choices)


BOOLEAN = ValueType(_parse_boolean, "true or false", ("true", "false"))
EXACT_BOOLEAN = ValueType(lambda text, _: text.lower() == "true", "true or false", ("true", "false"))
NUMBER = ValueType(lambda text, _: parse_number(text), "a number")
INTEGER = ValueType(lambda text, _: parse_int(text), "a whole number")
LONG = ValueType(lambda text, _: parse_int(text, java.LONG_MAX), "a whole number")
UNTRIMMED_INTEGER = ValueType(_parse_untrimmed_int, "a whole number")
COUNT = ValueType(_parser_ignoring_negatives(java.INT_MAX), "a whole number; -1 is not set")
LIFETIME = ValueType(_parser_ignoring_negatives(java.LONG_MAX), "seconds; 0 is no limit, -1 is not set", unit="seconds")
SECONDS = ValueType(LONG.parse, "seconds", unit="seconds")
MEBIBYTES = ValueType(INTEGER.parse, "MiB", unit="MiB")
OPTIONAL_MEBIBYTES = ValueType(_parse_int_ignoring_minus_one, "MiB; -1 is not set", unit="MiB")
OPTIONAL_INTEGER = ValueType(_parse_int_ignoring_minus_one, "a whole number; -1 is not set")
TEXT = ValueType(lambda text, _: text, "text")
NAME = ValueType(lambda text, _: java.trim(text), "a name")
NAMES = ValueType(lambda text, _: tuple(java.trimmed_list(text)), "names, with commas between")
EXACT_NAMES = ValueType(lambda text, _: tuple(java.tokens(text, ",")), "names, with commas and no spaces between")
STATE = ValueType(_parse_state, "RUNNING or STOPPED", ("RUNNING", "STOPPED"))
LABEL_SET = ValueType(_parse_labels, "labels with commas between, * for all, or one space for none")
ALLOCATION = ValueType(_parse_allocation, "memory-mb=4096,vcores=2; a resource left out becomes 0")
