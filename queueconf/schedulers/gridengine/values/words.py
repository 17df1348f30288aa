"""Parses values that are a word, a path, or a list of them."""

import re
from collections.abc import Callable

from queueconf.schedulers.gridengine.keys import is_none
from queueconf.schedulers.gridengine.values.refusal import RefusedValue

QUEUE_TYPES = ("BATCH", "INTERACTIVE")
_BOOLEANS = dict.fromkeys(["true", "t", "yes", "y", "1"], True) | dict.fromkeys(["false", "f", "no", "n", "0"], False)
_PAIR = re.compile(r"""([^\s,=;]+)\s*=\s*("[^"]*"|[^\s,=;"]+)(?:[\s,]+|\Z)""")
_PROCESSORS = re.compile(r"[0-9][^:-]*(-[0-9]*)?|-[0-9]+")


def split_items(text: str) -> list[str]:
    return text.replace(",", " ").split()


def names(text: str) -> tuple[str, ...]:
    """Parses a list of names. qmaster reads no further than a leading NONE."""
    if not (found := split_items(text)):
        raise RefusedValue("an empty list is written NONE")
    return () if is_none(found[0]) else tuple(dict.fromkeys(found))


def pairs(text: str) -> tuple[str, ...]:
    if not names(text):
        return ()
    found, rest, position = [], text.strip(), 0
    while position < len(rest):
        if not (pair := _PAIR.match(rest, position)):
            raise RefusedValue("it takes name=value items with commas between them")
        found.append(f"{pair[1]}={pair[2]}")
        position = pair.end()
    return tuple(found)


def boolean(text: str) -> bool:
    if text.lower() not in _BOOLEANS:
        raise RefusedValue("it takes TRUE or FALSE")
    return _BOOLEANS[text.lower()]


def queue_types(text: str) -> tuple[str, ...]:
    found = [] if text.upper() == "NONE" else split_items(text.upper())
    if not text.strip() or len(set(found).intersection(QUEUE_TYPES)) < len(found):
        raise RefusedValue("it takes BATCH, INTERACTIVE, each of the two once, or NONE")
    return tuple(sorted(found))


def one_of(*choices: str) -> Callable[[str], str]:
    def choice(text: str) -> str:
        if text.lower() not in choices:
            raise RefusedValue(f"it takes one of {', '.join(choices)}")
        return text

    return choice


def absolute_path(text: str) -> str:
    if not text.startswith("/"):
        raise RefusedValue("it takes a path that starts with /")
    return text.strip()


def processors(text: str) -> str:
    if text.upper() != "UNDEFINED" and not all(map(_PROCESSORS.fullmatch, split_items(text))):
        raise RefusedValue("it takes UNDEFINED, or numbers and ranges such as 1-4,8")
    return text.strip()
