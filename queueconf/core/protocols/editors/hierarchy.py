"""Adding, moving and removing queues, along with whatever names them."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, runtime_checkable

from queueconf.core.edits import Edit
from queueconf.core.protocols.tree import Field, Queue
from queueconf.core.spec.model import Spec


class HierarchyPlan(NamedTuple):
    edits: Sequence[Edit]
    # In sentences: what else was changed to keep its meaning, and what could not be and wants a look.
    followed: Sequence[str] = ()
    flagged: Sequence[str] = ()


class HierarchyEditor(Protocol):
    """Each method raises InputError for what cannot be done. `to` is a full path."""

    @property
    def share(self) -> Field | None:
        """The value that gives a queue its part of its parent, if there is one."""

    @property
    def naming_help(self) -> str:
        """A sentence for the form that adds queues, where a name decides what is added."""

    @property
    def moving_help(self) -> str:
        """A sentence for the forms that rename and move, on what becomes of the things that name the queue."""

    def can_add(self, parent: Queue | None) -> bool:
        """None stands for the top level, whose path is ""."""

    def can_reshape(self, queue: Queue) -> bool:
        """Whether it can be renamed, moved, copied and removed."""

    def add(self, spec: Spec, parent: str, names: Sequence[str], share: str) -> HierarchyPlan:
        """With no `share`, each gets one that suits its siblings."""

    def move(self, spec: Spec, path: str, to: str) -> HierarchyPlan: ...

    def copy(self, spec: Spec, path: str, to: str) -> HierarchyPlan: ...

    def remove(self, spec: Spec, path: str) -> HierarchyPlan: ...


@runtime_checkable
class StopsQueues(Protocol):
    def stop(self, spec: Spec, path: str) -> HierarchyPlan: ...

    def start(self, spec: Spec, path: str) -> HierarchyPlan: ...


@runtime_checkable
class MakesStatic(Protocol):
    def make_static(self, spec: Spec, queue: Queue) -> HierarchyPlan:
        """`queue` is a dynamic one, from a simulation of `spec`."""

    def can_make_static(self, queue: Queue) -> bool: ...
