"""Splits and joins a default with its overrides for hosts and groups, as in 1,[@gpu=4],[node1=8]."""

import re
from collections.abc import Iterable

from queueconf.schedulers.gridengine.keys import HOSTLIST
from queueconf.schedulers.gridengine.values.parsers import RefusedValue

_OVERRIDE = re.compile(r"\[([^\[\]=]+)=([^\[\]]*)\]\s*(?:,\s*(?=\[)|\Z)")
_FORM = "overrides follow the default, each in brackets and after a comma: 1,[@gpu=4],[node1=8]"


# The default, and each host or group with its text.
Parts = tuple[str, list[tuple[str, str]]]


def split_overrides(text: str) -> Parts:
    text = text.strip()
    head = text.partition("[")[0]
    default, position, overrides = head.rstrip(), len(head), []
    if default and position < len(text):
        if not default.endswith(","):
            raise RefusedValue(_FORM, "bad-syntax")
        default = default[:-1].rstrip()
    elif default.endswith(","):
        raise RefusedValue("it ends in a comma", "bad-syntax")
    if "]" in default:
        raise RefusedValue(_FORM, "bad-syntax")
    while position < len(text):
        if not (found := _OVERRIDE.match(text, position)):
            raise RefusedValue(_FORM, "bad-syntax")
        overrides.append((found[1], found[2]))
        position = found.end()
    return default, overrides


def split_leniently(attribute: str, text: str) -> Parts:
    """Splits off the overrides, but leaves a hostlist or a malformed text whole. That is refused when it is parsed."""
    try:
        return (text.strip(), []) if attribute == HOSTLIST else split_overrides(text)
    except RefusedValue:
        return text.strip(), []


def join_overrides(default: str, overrides: Iterable[tuple[str, str]]) -> str:
    return ",".join(filter(None, [default, *(f"[{target}={text}]" for target, text in overrides)]))
