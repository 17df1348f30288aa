"""Reads the settings that declare the objects which queues name and a spec does not hold, such as projects.
Until a kind of object is declared, any object of that kind is assumed to exist.
"""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from queueconf.core.compose import Composition
from queueconf.core.protocols.tree import Field
from queueconf.core.results.provenance import Candidate, CandidateStatus, Origin, Resolved, Source
from queueconf.schedulers.gridengine import keys
from queueconf.schedulers.gridengine.resolve.complexes import STOCK, Complex, parse_complex
from queueconf.schedulers.gridengine.values.parsers import split_items

HOSTS, COMPLEXES = "hosts", "complexes"
# The setting that says whether the spec has all of the cell's queues and host groups, and its values.
CELL, WHOLE, PARTIAL = "cell", "whole", "partial"
_CELL_HELP = (
    "Whether every queue and host group of the cell is here. If only some are, any other that they name is assumed "
    "to exist. In a whole cell, such a name is an error."
)
HOST_NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,254}")


class ObjectKind(NamedTuple):
    """A kind of object that queues name, and that one setting declares."""

    noun: str
    # The qconf option that lists them.
    option: str
    # Those that every cell has.
    stock: tuple[str, ...] = ()
    hint: str = "names with spaces between them, or NONE"


OBJECT_KINDS = {
    HOSTS: ObjectKind("host", "-sel", hint="names, each with any aliases: node1.example.org=node1"),
    "parallel_environments": ObjectKind("parallel environment", "-spl", ("make",)),
    "user_sets": ObjectKind("user set", "-sul", ("arusers", "deadlineusers", "defaultdepartment")),
    "projects": ObjectKind("project", "-sprjl"),
    "checkpoints": ObjectKind("checkpointing environment", "-sckptl"),
    "calendars": ObjectKind("calendar", "-scall"),
    COMPLEXES: ObjectKind("complex attribute", "-sc", tuple(STOCK), "your own, each as name or name:shortcut:type"),
}
SETTINGS = (CELL, *OBJECT_KINDS)


class DeclaredObjects:
    """The spec's settings: which hosts, projects and so on exist, and whether the spec is the whole cell."""

    address = staticmethod(keys.setting_address)

    def __init__(self, composition: Composition) -> None:
        self._composition = composition
        # The declared names, for each kind that has its setting.
        self.lists = {
            name: () if keys.is_none(text) else tuple(split_items(text))
            for name, text in composition.plain.settings.items()
            if name in OBJECT_KINDS
        }
        self.cell = composition.plain.settings.get(CELL, "")

    def fields(self) -> Sequence[Field]:
        what = "Every {0.noun} that queues may name, from qconf {0.option}. Until this is set, any is assumed to exist."
        group = "Objects outside the queues"
        return [
            Field(CELL, group, _CELL_HELP, f"{WHOLE} or {PARTIAL}", (WHOLE, PARTIAL)),
            *(Field(name, group, what.format(kind), kind.hint) for name, kind in OBJECT_KINDS.items()),
        ]

    def value(self, name: str) -> Resolved:
        if name not in SETTINGS:
            raise KeyError(name)
        if name == CELL and not self.cell:
            return Resolved("not declared", Source.DEFAULT, "whole, unless it has no host group or only one queue")
        if name in OBJECT_KINDS and name not in self.lists:
            return Resolved("not declared", Source.DEFAULT, "any is assumed to exist")
        offer = self._composition.texts_for(self.address(name))[0]
        origin = Origin(self.address(name), name, recipe=offer.recipe)
        candidate = Candidate("settings", offer.text, CandidateStatus.WINS, origin=origin)
        return Resolved(self.lists.get(name, self.cell), Source.OWN, candidates=(candidate,))

    def canonical_host(self, name: str) -> str:
        return self._hosts.get(name.lower(), name.lower())

    def can_resolve(self, host: str) -> bool:
        if HOSTS in self.lists:
            return host.lower() in self._hosts
        return bool(HOST_NAME.fullmatch(host)) and not keys.is_none(host)

    def is_missing(self, kind: str, name: str) -> bool:
        return keys.is_none(name) or (kind in self.lists and name not in self.known[kind])

    @cached_property
    def known(self) -> dict[str, set[str]]:
        listed = {name: {*kind.stock, *self.lists.get(name, ())} for name, kind in OBJECT_KINDS.items()}
        return listed | {HOSTS: set(self._hosts), COMPLEXES: set(self.complexes)}

    @cached_property
    def complexes(self) -> dict[str, Complex]:
        """The stock and the declared complex attributes, by name and by shortcut."""
        own = [parse_complex(text) for text in self.lists.get(COMPLEXES, ())]
        return STOCK | {name: attribute for attribute in own for name in (attribute.name, attribute.shortcut)}

    @cached_property
    def _hosts(self) -> dict[str, str]:
        spellings = [text.split("=") for text in self.lists.get(HOSTS, ())]
        return {name.lower(): names[0] for names in spellings for name in names}
