"""Defines the editor that adds, moves and removes queues, and updates whatever names them."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, runtime_checkable

from queueconf.core.edits import Edit
from queueconf.core.protocols.tree import Field, Queue
from queueconf.core.spec.model import Spec


class HierarchyPlan(NamedTuple):
    """The edits for one change to the tree's shape, and what to tell the user about them."""

    edits: Sequence[Edit]
    # Sentences on what else was edited so that it keeps its meaning, such as a rule that names a renamed queue.
    followed: Sequence[str] = ()
    # Sentences on what could not be kept as it was, for the user to check.
    flagged: Sequence[str] = ()


class HierarchyEditor(Protocol):
    """Changes the tree's shape. An impossible change raises InputError. `to` is always a full path."""

    @property
    def share(self) -> Field | None:
        """Describes the value that gives a queue its part of its parent, or is None if there is no such value."""

    @property
    def naming_help(self) -> str:
        """Returns a sentence for the form that adds queues, if a name decides what kind of thing is added."""

    @property
    def moving_help(self) -> str:
        """Returns a sentence for the forms that rename and move, on what becomes of the things that name the queue."""

    def can_add(self, parent: Queue | None) -> bool:
        """Tells whether a queue can be added under `parent`. None stands for the top level."""

    def can_reshape(self, queue: Queue) -> bool:
        """Tells whether the queue can be renamed, moved, copied and removed."""

    def add(self, spec: Spec, parent: str, names: Sequence[str], share: str) -> HierarchyPlan:
        """Adds queues under `parent`. If `share` is empty, each gets one that suits its siblings."""

    def move(self, spec: Spec, path: str, to: str) -> HierarchyPlan:
        """Moves or renames the queue at `path`, with its subtree."""

    def copy(self, spec: Spec, path: str, to: str) -> HierarchyPlan:
        """Copies the queue at `path`, with its subtree."""

    def remove(self, spec: Spec, path: str) -> HierarchyPlan:
        """Removes the queue at `path`, with its subtree."""


@runtime_checkable
class StopsQueues(Protocol):
    """A hierarchy editor that can also stop and start queues."""

    def stop(self, spec: Spec, path: str) -> HierarchyPlan:
        """Makes the queue and its subtree refuse new jobs."""

    def start(self, spec: Spec, path: str) -> HierarchyPlan:
        """Makes the queue and its subtree take new jobs again."""


@runtime_checkable
class MakesStatic(Protocol):
    """A hierarchy editor that can also write a dynamic queue into the spec."""

    def make_static(self, spec: Spec, queue: Queue) -> HierarchyPlan:
        """Returns the edits that list `queue`, which is a dynamic queue from a simulation of `spec`."""

    def can_make_static(self, queue: Queue) -> bool:
        """Tells whether the queue is of a kind that `make_static` takes."""
