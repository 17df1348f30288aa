"""Defines the one question that a scheduler can answer in place of simulating jobs.

Grid Engine's is what happens if a host joins a group, and Mesos's is what happens if a framework subscribes to a role.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from queueconf.core.edits import Edit
from queueconf.core.protocols.tree import Field, Queue, Tree
from queueconf.core.results.traces import TraceStep
from queueconf.core.spec.model import Spec


@dataclass(frozen=True)
class WhatIfResult:
    # The tree as it would be afterwards.
    tree: Tree
    trace: tuple[TraceStep, ...]
    is_accepted: bool
    # The paths of the new queues, parents first, and of the existing queues whose values change.
    created: tuple[str, ...] = ()
    altered: tuple[str, ...] = ()
    # The edits that would bring this about, if it is a matter of configuration.
    edits: tuple[Edit, ...] = ()
    # The path to show first, if that is not the last one that appears.
    focus: str = ""

    @property
    def queues(self) -> list[Queue]:
        """Returns the queues that appear or change."""
        return list(filter(None, map(self.tree.find, dict.fromkeys([*self.created, *self.altered]))))

    @property
    def subject(self) -> str:
        """Returns the path to show first."""
        return self.focus or next(iter((*reversed(self.created), *self.altered)), "")


class WhatIf(Protocol):
    """A scheduler's question, and the way to answer it."""

    # Such as "If this host joins this group, which queue instances appear?"
    question: str

    def fields(self, tree: Tree) -> Sequence[Field]:
        """Describes what the user must give. Each name is a parameter of the page, and a name for `--given`."""

    def try_out(self, spec: Spec, given: Mapping[str, str]) -> WhatIfResult:
        """Answers the question. Raises InputError if `given` makes no sense."""
