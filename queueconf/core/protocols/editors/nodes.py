"""Defines the editor that reads a cluster's nodes from a file. A scheduler without one has no use for nodes."""

from dataclasses import dataclass
from typing import Protocol

from queueconf.core.spec.model import NodeGroup
from queueconf.core.text.inputs import InputFile


@dataclass(frozen=True)
class ImportedNodes:
    groups: tuple[NodeGroup, ...]
    # What was read, in a sentence.
    summary: str
    # What was left out, or is still to be supplied.
    notes: tuple[str, ...] = ()


class NodesEditor(Protocol):
    """Serves the Nodes page. Its columns come from `Scheduler.resources`."""

    # The address at which the running scheduler lists its nodes.
    source: str
    # A sentence on what to do about a resource that the nodes have and the scheduler does not count.
    how_to_count: str

    def read(self, file: InputFile) -> ImportedNodes:
        """Reads a saved reply of `source`, or Docker's daemon.json. Raises InputError for anything else."""
