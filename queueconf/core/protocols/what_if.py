"""The one question that a scheduler without a simulator of jobs can rehearse, such as a host joining a group."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from queueconf.core.edits import Edit
from queueconf.core.results.traces import TraceStep
from queueconf.core.spec.model import Spec

if TYPE_CHECKING:
    from queueconf.core.protocols.tree import Field, Queue, Tree


@dataclass(frozen=True)
class WhatIfResult:
    # As it would be afterwards.
    tree: "Tree"
    trace: tuple[TraceStep, ...]
    is_accepted: bool
    # The paths that appear, parents first, and those that were there and whose values move.
    created: tuple[str, ...] = ()
    altered: tuple[str, ...] = ()
    # What would make it so, where that is a matter of configuration.
    edits: tuple[Edit, ...] = ()
    # The path to show first, where that is not the last one that appears.
    focus: str = ""

    @property
    def queues(self) -> list["Queue"]:
        """Those that appear or are altered."""
        return list(filter(None, map(self.tree.find, dict.fromkeys([*self.created, *self.altered]))))

    @property
    def subject(self) -> str:
        return self.focus or next(iter((*reversed(self.created), *self.altered)), "")


class WhatIf(Protocol):
    # Such as "If this host joins this group, which queue instances appear?"
    question: str

    def fields(self, tree: "Tree") -> Sequence["Field"]:
        """What must be said. Each name is a parameter of the page, and goes with the command's --given."""

    def try_out(self, spec: Spec, given: Mapping[str, str]) -> WhatIfResult:
        """Raises InputError where `given` makes no sense."""
