"""Edits of the tree's shape."""

from typing import Literal

from pydantic import Field

from queueconf.core.document import Document
from queueconf.core.edits.values import home, queues_with, require_queue
from queueconf.core.inputs import InputError
from queueconf.core.spec import Address, QueueSpec, Section, Spec, is_within


class SetChildren(Document):
    """Gives a queue exactly these children, in this order. One that is left out goes with its subtree.

    A child that is added takes the stray keys that name it, so that no key has two addresses.
    """

    op: Literal["set-children"] = "set-children"
    queue: str
    children: tuple[str, ...]

    def apply(self, spec: Spec) -> Spec:
        require_queue(spec, self.queue, "change the children of")
        prefix = f"{self.queue}."
        own: dict[str, str] = {}
        strays: dict[str, dict[str, str]] = {name: {} for name in self.children if prefix + name not in spec.queues}
        for key, text in spec.values_in(Section.QUEUE, self.queue).items():
            name, dot, rest = key.partition(".")
            if dot and name in strays:
                strays[name][rest] = text
            else:
                own[key] = text
        subtrees = {name: {prefix + name: QueueSpec(set=strays.get(name, {}))} for name in self.children}
        for path, queue in spec.queues.items():
            if path.startswith(prefix) and (name := path.removeprefix(prefix).partition(".")[0]) in subtrees:
                subtrees[name][path] = queue
        queues = {}
        for path, queue in queues_with(spec, self.queue, own).items():
            if not path.startswith(prefix):
                queues[path] = queue
            for subtree in subtrees.values() if path == self.queue else ():
                queues |= subtree
        return spec.model_copy(update={"queues": queues})


class AddQueue(Document):
    """As its parent's last child."""

    op: Literal["add-queue"] = "add-queue"
    queue: str

    def apply(self, spec: Spec) -> Spec:
        return _grafted(spec, self.queue, {self.queue: QueueSpec()})


class RemoveQueue(Document):
    """With its subtree."""

    op: Literal["remove-queue"] = "remove-queue"
    queue: str

    def apply(self, spec: Spec) -> Spec:
        require_queue(spec, self.queue, "remove")
        kept = {path: queue for path, queue in spec.queues.items() if not is_within(path, self.queue)}
        return spec.model_copy(update={"queues": kept})


class CopyQueue(Document):
    """With its subtree. `to` is the copy's full path."""

    op: Literal["copy-queue"] = "copy-queue"
    queue: str
    to: str

    def apply(self, spec: Spec) -> Spec:
        require_queue(spec, self.queue, "copy")
        return _grafted(spec, self.to, _subtree_at(spec, self.queue, self.to))


class MoveQueue(Document):
    """With its subtree. Under the same parent this is a renaming, and the queue keeps its place."""

    op: Literal["move-queue"] = "move-queue"
    queue: str
    to: str

    @property
    def is_renaming(self) -> bool:
        return _parent(self.queue) == _parent(self.to)

    def apply(self, spec: Spec) -> Spec:
        require_queue(spec, self.queue, "move")
        if is_within(self.to, self.queue):
            raise InputError(f"{self.queue} cannot be moved into itself.")
        moved = _grafted(RemoveQueue(queue=self.queue).apply(spec), self.to, _subtree_at(spec, self.queue, self.to))
        if not self.is_renaming:
            return moved
        return PlaceQueue(queue=self.to, position=siblings_of(spec, self.queue).index(self.queue)).apply(moved)


class PlaceQueue(Document):
    """Puts a queue at a position among its siblings, counted from 0."""

    op: Literal["place-queue"] = "place-queue"
    queue: str
    position: int = Field(ge=0)

    def apply(self, spec: Spec) -> Spec:
        require_queue(spec, self.queue, "reorder")
        paths = [path for path in siblings_of(spec, self.queue) if path != self.queue]
        paths.insert(self.position, self.queue)
        names = tuple(path.rpartition(".")[2] for path in paths)
        return SetChildren(queue=_parent(self.queue), children=names).apply(spec)


def siblings_of(spec: Spec, path: str) -> list[str]:
    """In order, and with the queue itself."""
    parent = _parent(path)
    return [each for each in spec.queues if _parent(each) == parent]


def rebased(path: str, old: str, new: str) -> str:
    """Where a path is after the subtree at `old` has moved to `new`."""
    return new + path.removeprefix(old) if is_within(path, old) else path


def _parent(path: str) -> str:
    return path.rpartition(".")[0]


def _subtree_at(spec: Spec, path: str, to: str) -> dict[str, QueueSpec]:
    return {rebased(each, path, to): spec.queues[each] for each in spec.subtree(path)}


def _grafted(spec: Spec, top: str, subtree: dict[str, QueueSpec]) -> Spec:
    """The parent's stray keys that name the new queue move into it, where it has no such key of its own."""
    parent, _, name = top.rpartition(".")
    require_queue(spec, parent, "add a queue to")
    if top in spec.queues:
        raise InputError(f"There is already a queue {top}.")
    keys = spec.values_in(Section.QUEUE, parent)
    strays = {key: text for key, text in keys.items() if key.startswith(f"{name}.")}
    listed = list(queues_with(spec, parent, {key: keys[key] for key in keys if key not in strays}).items())
    end = max(index for index, (path, _) in enumerate(listed) if is_within(path, parent)) + 1
    spec = spec.model_copy(update={"queues": dict([*listed[:end], *subtree.items(), *listed[end:]])})
    for key, text in strays.items():
        at = home(spec, Address(section=Section.QUEUE, queue=parent, name=key))
        own = {at.name: text} | spec.values_in(Section.QUEUE, at.queue)
        spec = spec.model_copy(update={"queues": queues_with(spec, at.queue, own)})
    return spec
