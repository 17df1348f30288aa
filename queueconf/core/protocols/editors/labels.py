"""Which queues may use which partitions."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from queueconf.core.edits import SetValue, UnsetValue
from queueconf.core.protocols.tree import Queue, Tree
from queueconf.core.results.provenance import Resolved


class LabelProblem(StrEnum):
    NO_ACCESS = "capacity without access"
    NO_GUARANTEE = "nothing guaranteed"


@dataclass(frozen=True)
class LabelAccess:
    """How one queue stands to one partition."""

    allowed: bool
    # The value that decides. None for the default partition, which is open to all.
    decided_by: Resolved | None
    is_switchable: bool
    is_default: bool
    fault: LabelProblem | None
    # The names of the queue's values, for links.
    access_name: str
    capacity_name: str
    default_name: str


@dataclass(frozen=True)
class LabelSwitch:
    edits: Sequence[SetValue | UnsetValue]
    # Sentences on what else the edits do, and on what they leave to be done.
    notes: Sequence[str]


class LabelsEditor(Protocol):
    def labels(self, tree: Tree) -> Sequence[str]:
        """Those that nodes have or that keys name, without the default partition."""

    def access(self, queue: Queue, label: str) -> LabelAccess: ...

    def switch(self, queue: Queue, label: str, *, allowed: bool) -> LabelSwitch:
        """Raises InputError where that cannot be done, or where the scheduler would refuse the result."""
