"""Parses subordinate_list, which names the queues that a busy queue suspends, in its queue-wise and slot-wise forms."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from queueconf.schedulers.gridengine.keys import NONE, is_none
from queueconf.schedulers.gridengine.values.parsers import RefusedValue, split_items

_QUEUE_WISE = re.compile(r"([^=]+)(?:=([+-]?[0-9]{1,10})?)?")
_SLOT_WISE = re.compile(r"slots=([0-9]{1,9})(?:\(([^)]*)(?:\).*)?)?", re.I)
_SLOT_WISE_ITEM = re.compile(r"([^:]+)(?::([0-9]{1,9})(?::(sr|lr))?)?")
_FORMS = "it takes queues such as low.q=2, or slots=4(low.q:1:sr)"


class Subordinate(NamedTuple):
    queue: str
    # Queue-wise, how many busy slots suspend it; 0 means all. Slot-wise, its place in the order of suspension.
    number: int = 0
    # Slot-wise, whether the shortest ("sr") or the longest ("lr") running job goes first.
    action: str = ""

    def __str__(self) -> str:
        if self.action:
            return f"{self.queue}:{self.number}:{self.action}"
        return f"{self.queue}={self.number}" if self.number else self.queue


@dataclass(frozen=True)
class Subordinates:
    members: tuple[Subordinate, ...] = ()
    # The threshold of the slot-wise form, or 0 for the queue-wise form.
    slots: int = 0

    @property
    def queues(self) -> list[str]:
        return [member.queue for member in self.members]

    def __str__(self) -> str:
        listed = ",".join(map(str, self.members))
        return f"slots={self.slots}({listed})" if self.slots and listed else listed or NONE

    def plain(self) -> str:
        return str(self)


def parse_subordinates(text: str) -> Subordinates:
    text = text.strip()
    if not split_items(text) or is_none(split_items(text)[0]):
        return Subordinates()
    if not text.lower().startswith("slots="):
        return Subordinates(_parse_members(text, _QUEUE_WISE))
    if not (found := _SLOT_WISE.fullmatch(text)) or not int(found[1]):
        raise RefusedValue(_FORMS)
    return Subordinates(_parse_members(found[2] or "", _SLOT_WISE_ITEM), int(found[1]))


def _parse_members(text: str, form: re.Pattern[str]) -> tuple[Subordinate, ...]:
    members = []
    for item in dict.fromkeys(split_items(text)):
        if not (found := form.fullmatch(item)):
            raise RefusedValue(_FORMS)
        action = (found[3] or "sr") if form is _SLOT_WISE_ITEM else ""
        members.append(Subordinate(found[1], int(found[2] or 0), action))
    return tuple(members)
