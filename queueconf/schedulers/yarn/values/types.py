"""The types that the property tables use. Each reads text as Hadoop's getter for it does."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from queueconf.core.resources.amounts import MEMORY, Resources
from queueconf.schedulers.yarn import java
from queueconf.schedulers.yarn.releases import RELEASES, Release

# Only a maximum allocation has these.
RESOURCE_ALIASES = {"memory": MEMORY, "gpu": "yarn.io/gpu", "fpga": "yarn.io/fpga"}


class BadValue(Exception):
    """Hadoop would throw on reading this text."""

    def __init__(self, message: str, code: str = "bad-value") -> None:
        super().__init__(message)
        self.code = code


class Ignored(Exception):
    """Hadoop reads this text and then carries on as if the key were not set."""


class Reading(NamedTuple):
    """What a parser may need besides the text."""

    resource_names: tuple[str, ...] = ()
    root: bool = False
    label: str = ""
    # Which of a capacity's readers run. YARN only skims a v1 template at start.
    reads_amounts: bool = True
    reads_vector: bool = True
    release: Release = RELEASES["3.4"]


@dataclass(frozen=True)
class ValueType:
    parse: Callable[[str, Reading], object]
    hint: str
    choices: tuple[str, ...] = ()
    unit: str = ""
    names_class: bool = False


def quoted(text: str) -> str:
    text = re.sub(r"[\r\n\t]", lambda found: found[0].encode("unicode_escape").decode(), text)
    return f"“{text if len(text) <= 80 else text[:80] + '…'}”"


def whole(text: str, limit: int = java.INT_MAX) -> int:
    digits = java.trim(text)
    if hexadecimal := re.fullmatch(r"(-?)0[xX](.*)", digits):
        number = java.parse_whole(hexadecimal[1] + hexadecimal[2], limit, base=16)
    else:
        number = java.parse_whole(digits, limit)
    if number is None:
        raise BadValue(f"{quoted(text)} is not a whole number of at most {limit:,}.")
    return number


def number(text: str) -> float:
    single = java.parse_float(text)
    if single is None:
        advice = " Leave out the % sign." if "%" in text else " Use a decimal point." if "," in text else ""
        raise BadValue(f"{quoted(text)} is not a number.{advice}")
    return java.shortest(single)


def _bare_whole(text: str, _: Reading) -> int:
    if (parsed := java.parse_whole(text)) is None:
        raise BadValue(f"{quoted(text)} is not a whole number. Not even spaces may stand around this one.")
    return parsed


def _unless_negative(limit: int) -> Callable[[str, Reading], int]:
    def parse(text: str, reading: Reading) -> int:
        if (parsed := whole(text, limit)) < 0 and (parsed == -1 or not reading.root):
            raise Ignored("a negative number means not set")
        return parsed

    return parse


def _unless_minus_one(text: str, _: Reading) -> int:
    if (parsed := whole(text)) == -1:
        raise Ignored("-1 means not set")
    return parsed


def _boolean(text: str, _: Reading) -> bool:
    word = java.trim(text).lower()
    if word not in ("true", "false"):
        raise Ignored("neither true nor false, so YARN ignores it")
    return word == "true"


def _state(text: str, _: Reading) -> str:
    if text.upper() not in ("RUNNING", "STOPPED"):
        raise BadValue(f"{quoted(text)} is neither RUNNING nor STOPPED. No spaces may stand around it.", "bad-state")
    return text.upper()


def _labels(text: str, reading: Reading) -> tuple[str, ...]:
    if reading.root:
        raise Ignored("root can always use every label")
    labels = {java.trim(label) for label in text.split(",")} - {""}
    return ("*",) if "*" in labels else tuple(sorted(labels))


def _allocation(text: str, reading: Reading) -> Resources:
    if not text:
        raise Ignored("empty")
    amounts = {}
    for term in java.split(java.trim(text), ","):
        match = re.fullmatch(r"([^=]+)=([0-9]{1,18})\s?([MmGg]?)", java.trim(term), re.A)
        if not match:
            raise BadValue(f"{quoted(term)} is not a name and an amount, as in memory-mb=4096,vcores=2 or memory=4G.")
        name = RESOURCE_ALIASES.get(match[1], match[1])
        if name not in reading.resource_names:
            known = ", ".join(reading.resource_names)
            raise BadValue(f"The cluster has no resource {quoted(name)}, only {known}.", "unknown-resource")
        amounts[name] = int(match[2]) * (1024 if name == MEMORY and match[3] in ("G", "g") else 1)
        if match[1] == "memory" and not match[3]:
            amounts[name] >>= 20  # Under this name, and only this one, a bare number is bytes.
    return Resources(amounts)


def is_foreign_class(name: str) -> bool:
    """A site's own plug-in. We cannot know whether it is on the ResourceManager's class path."""
    return bool(re.fullmatch(r"[\w$]+(\.[\w$]+)+", name)) and not name.startswith("org.apache.hadoop.")


def plug_in(what: str, built_in: Mapping[str, str], *, trimmed: bool = True) -> ValueType:
    """One of Hadoop's classes, by any of the names in `built_in`, or a class of the site's own."""
    choices = tuple(dict.fromkeys(built_in.values()))

    def parse(text: str, _: Reading) -> str:
        name = java.trim(text) if trimmed or (java.trim(text) in choices and "." not in text) else text
        if name in built_in or name in choices or is_foreign_class(name):
            return built_in.get(name, name)
        raise BadValue(f"{quoted(text)} is not {what}. YARN has {', '.join(choices)}.", "unknown-policy")

    return ValueType(parse, "a built-in choice or a class name", choices, names_class=True)


def one_of(*choices: str) -> ValueType:
    def parse(text: str, _: Reading) -> str:
        if text not in choices:
            raise BadValue(f"{quoted(text)} is not one of {', '.join(choices)}. Case and spaces count.")
        return text

    return ValueType(parse, " or ".join(choices), choices)


BOOLEAN = ValueType(_boolean, "true or false", ("true", "false"))
EXACT_BOOLEAN = ValueType(lambda text, _: text.lower() == "true", "true or false", ("true", "false"))
NUMBER = ValueType(lambda text, _: number(text), "a number")
WHOLE = ValueType(lambda text, _: whole(text), "a whole number")
LONG = ValueType(lambda text, _: whole(text, java.LONG_MAX), "a whole number")
BARE_WHOLE = ValueType(_bare_whole, "a whole number")
COUNT = ValueType(_unless_negative(java.INT_MAX), "a whole number; -1 is not set")
LIFETIME = ValueType(_unless_negative(java.LONG_MAX), "seconds; 0 is no limit, -1 is not set", unit="seconds")
SECONDS = ValueType(LONG.parse, "seconds", unit="seconds")
MEBIBYTES = ValueType(WHOLE.parse, "MiB", unit="MiB")
OPTIONAL_MEBIBYTES = ValueType(_unless_minus_one, "MiB; -1 is not set", unit="MiB")
OPTIONAL_WHOLE = ValueType(_unless_minus_one, "a whole number; -1 is not set")
TEXT = ValueType(lambda text, _: text, "text")
NAME = ValueType(lambda text, _: java.trim(text), "a name")
NAMES = ValueType(lambda text, _: tuple(java.entries(text)), "names, with commas between")
EXACT_NAMES = ValueType(lambda text, _: tuple(java.tokens(text, ",")), "names, with commas and no spaces between")
STATE = ValueType(_state, "RUNNING or STOPPED", ("RUNNING", "STOPPED"))
LABEL_SET = ValueType(_labels, "labels with commas between, * for all, or one space for none")
ALLOCATION = ValueType(_allocation, "memory-mb=4096,vcores=2; a resource left out becomes 0")
