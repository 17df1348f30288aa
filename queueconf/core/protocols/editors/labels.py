"""Defines the editor that says which queues may use which node labels, and switches that on and off."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from queueconf.core.edits import SetValue, UnsetValue
from queueconf.core.protocols.tree import Queue, Tree
from queueconf.core.results.provenance import Resolved


class LabelProblem(StrEnum):
    """A mismatch between a queue's access to a label and its capacity on it."""

    NO_ACCESS = "capacity without access"
    NO_GUARANTEE = "nothing guaranteed"


@dataclass(frozen=True)
class LabelAccess:
    """One queue's access to one label, as a cell of the Labels page shows it."""

    allowed: bool
    # The value that decides. None for the default partition, which is open to all.
    decided_by: Resolved | None
    is_switchable: bool
    is_default: bool
    fault: LabelProblem | None
    # The names of the values that set its labels, its capacity on this one, and its default label. Pages link to them.
    access_name: str
    capacity_name: str
    default_name: str


@dataclass(frozen=True)
class LabelSwitch:
    """The edits that give a queue a label or take it away."""

    edits: Sequence[SetValue | UnsetValue]
    # Sentences on what else the edits do, and on what they leave to be done.
    notes: Sequence[str]


class LabelsEditor(Protocol):
    """Serves the Labels page."""

    def labels(self, tree: Tree) -> Sequence[str]:
        """Returns the labels that nodes have or that keys name, without the default partition."""

    def access(self, queue: Queue, label: str) -> LabelAccess:
        """Tells whether the queue may use the label, and which value decides that."""

    def switch(self, queue: Queue, label: str, *, allowed: bool) -> LabelSwitch:
        """Gives or takes the label. Raises InputError if that is impossible, or the scheduler would refuse it."""
