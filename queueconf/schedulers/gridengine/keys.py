"""Defines how a spec names Grid Engine's objects and values, and which names qmaster accepts."""

import re
from typing import NamedTuple

from queueconf.core.edits import Edit, SetPresetValue, set_or_unset
from queueconf.core.spec.model import Address, Section

HOSTLIST = "hostlist"
NONE = "NONE"
_RESERVED = (NONE, "ALL", "TEMPLATE")
_KEY = re.compile(r"([^\[\]#]+)(?:\[([^\[\]=]*)\])?(?:#([0-9]{1,6}))?")


class Key(NamedTuple):
    """The name of one value: `slots`, an override such as `slots[@gpu]`, or `slots#2` for a repeat in a file."""

    attribute: str
    # The host or host group that an override is for.
    target: str | None = None
    repeat: int = 0

    @classmethod
    def parse(cls, name: str) -> "Key":
        found = _KEY.fullmatch(name)
        return cls(found[1], found[2], int(found[3] or 0)) if found else cls(name)

    def __str__(self) -> str:
        name = self.attribute if self.target is None else f"{self.attribute}[{self.target}]"
        return f"{name}#{self.repeat}" if self.repeat else name


def is_group(name: str) -> bool:
    return name.startswith("@")


def why_name_is_refused(path: str) -> str:
    """Returns why qmaster refuses this name for a queue or a host group, or "" if it accepts it."""
    name = path.removeprefix("@")
    if found := re.search(r"""[^!-~]|[/:'\\\[\]{}|()@%,"]""", name):
        return f"it holds “{found[0]}”"
    if name.upper() in _RESERVED:
        return f"{name} is a reserved word"
    if name.startswith((".", "#")):
        return "it starts with a dot" if name.startswith(".") else "# would start a comment"
    return "it is longer than 512 characters" if len(name) > 512 else ""


def show_command(name: str) -> str:
    return f"qconf {'-shgrp' if is_group(name) else '-sq'} {name}"


def is_none(text: str) -> bool:
    return text.strip().upper() == NONE


def queue_address(path: str, name: str) -> Address:
    return Address(section=Section.QUEUE, queue=path, name=name)


def setting_address(name: str) -> Address:
    return Address(section=Section.SETTINGS, name=name)


def set_key_edit(name: str, text: str | None, *, path: str = "", preset: str = "") -> Edit:
    """Returns the edit that sets a key, in the preset if one is given and else on the queue. None clears it."""
    if preset:
        return SetPresetValue(preset=preset, name=name, value=text)
    return set_or_unset(queue_address(path, name), text)


def key_of(address: Address) -> str:
    return f"{address.queue}/{address.name}" if address.queue else address.name
