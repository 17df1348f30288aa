"""Defines the edits that add, remove, copy, move and reorder queues.

Where keys are flat, as in YARN, a parent can hold stray keys such as "a.capacity" for a child that it does not have. A
queue that arrives under that name takes them over, so that no key has two addresses.
"""

from typing import Any, Literal

from pydantic import Field, ValidationInfo, model_validator

from queueconf.core.edits.values import canonical_address, queues_with, require_queue
from queueconf.core.spec.document import Document
from queueconf.core.spec.model import Address, QueueSpec, Section, Spec
from queueconf.core.text.inputs import InputError


class SetChildren(Document):
    """Gives a queue exactly these children, in this order. A child that is left out is removed with its subtree."""

    op: Literal["set-children"] = "set-children"
    queue: str
    children: tuple[str, ...]

    def apply(self, spec: Spec) -> Spec:
        require_queue(spec, self.queue, "change the children of")
        paths = spec.paths
        prefix = paths.join(self.queue, "")
        own: dict[str, str] = {}
        strays: dict[str, dict[str, str]] = {name: {} for name in self.children if prefix + name not in spec.queues}
        for key, text in spec.values_in(Section.QUEUE, self.queue).items():
            name, dot, rest = key.partition(".")
            if dot and name in strays and paths.has_flat_keys:
                strays[name][rest] = text
            else:
                own[key] = text
        subtrees = {name: {prefix + name: QueueSpec(set=strays.get(name, {}))} for name in self.children}
        for path, queue in spec.queues.items():
            name = path.removeprefix(prefix).partition(paths.separator)[0]
            if path.startswith(prefix) and name in subtrees:
                subtrees[name][path] = queue
        below = {path: queue for subtree in subtrees.values() for path, queue in subtree.items()}
        queues = {} if self.queue else below
        for path, queue in queues_with(spec, self.queue, own).items():
            if not path.startswith(prefix):
                queues[path] = queue
            if path == self.queue:
                queues |= below
        return spec.model_copy(update={"queues": queues})


class AddQueue(Document):
    """Adds an empty queue as its parent's last child."""

    op: Literal["add-queue"] = "add-queue"
    queue: str

    def apply(self, spec: Spec) -> Spec:
        return _insert_subtree(spec, self.queue, {self.queue: QueueSpec()})


class RemoveQueue(Document):
    """Removes a queue and its subtree."""

    op: Literal["remove-queue"] = "remove-queue"
    queue: str

    def apply(self, spec: Spec) -> Spec:
        require_queue(spec, self.queue, "remove")
        kept = {path: queue for path, queue in spec.queues.items() if not spec.paths.is_within(path, self.queue)}
        return spec.model_copy(update={"queues": kept})


class CopyQueue(Document):
    """Copies a queue and its subtree. `to` is the copy's full path."""

    op: Literal["copy-queue"] = "copy-queue"
    queue: str
    to: str

    def apply(self, spec: Spec) -> Spec:
        require_queue(spec, self.queue, "copy")
        return _insert_subtree(spec, self.to, _copy_subtree(spec, self.queue, self.to))


class MoveQueue(Document):
    """Moves a queue and its subtree. Under the same parent this is a rename, and the queue keeps its position."""

    op: Literal["move-queue"] = "move-queue"
    queue: str
    to: str
    # Whether the export renames the queue's keys where they stand in the files, rather than append them.
    in_place: bool = True

    @model_validator(mode="before")
    @classmethod
    def _default_for_stored_edits(cls, data: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        """Makes `in_place` False for a stored edit that lacks the field.

        Such an edit was stored before the field existed. It must still give the spec that it gave then, whose digest
        may have been approved. Only stored edits are parsed from JSON, and newer ones always have the field.
        """
        return {"in_place": False} | data if info.mode == "json" else data

    def apply(self, spec: Spec) -> Spec:
        require_queue(spec, self.queue, "move")
        if spec.paths.is_within(self.to, self.queue):
            raise InputError(f"{self.queue} cannot be moved into itself.")
        moved = _insert_subtree(
            RemoveQueue(queue=self.queue).apply(spec), self.to, _copy_subtree(spec, self.queue, self.to)
        )
        if self.in_place and spec.files:
            renamed = spec.renamed.moved({self.queue: self.to}, spec.paths, self._stray_keys_taken_over(spec))
            moved = moved.model_copy(update={"renamed": renamed})
        if spec.paths.parent(self.queue) != spec.paths.parent(self.to):
            return moved
        return PlaceQueue(queue=self.to, position=siblings_of(spec, self.queue).index(self.queue)).apply(moved)

    def _stray_keys_taken_over(self, spec: Spec) -> list[str]:
        parent, name = spec.paths.split(self.to)
        taken = []
        for key in _stray_keys_for(spec, parent, name):
            own = Address(section=Section.QUEUE, queue=self.queue, name=key.removeprefix(f"{name}."))
            if spec.text_at(canonical_address(spec, own)) is None:
                taken.append(spec.paths.join(parent, key))
        return taken


class PlaceQueue(Document):
    """Puts a queue at a position among its siblings, counted from 0."""

    op: Literal["place-queue"] = "place-queue"
    queue: str
    position: int = Field(ge=0)

    def apply(self, spec: Spec) -> Spec:
        require_queue(spec, self.queue, "reorder")
        paths = [path for path in siblings_of(spec, self.queue) if path != self.queue]
        paths.insert(self.position, self.queue)
        names = tuple(map(spec.paths.name, paths))
        return SetChildren(queue=spec.paths.parent(self.queue), children=names).apply(spec)


def siblings_of(spec: Spec, path: str) -> list[str]:
    """Returns the paths of the queue and its siblings, in order."""
    paths, parent = spec.paths, spec.paths.parent(path)
    return [other for other in spec.queues if paths.parent(other) == parent]


def _copy_subtree(spec: Spec, path: str, to: str) -> dict[str, QueueSpec]:
    return {spec.paths.rebased(below, path, to): spec.queues[below] for below in spec.subtree(path)}


def _stray_keys_for(spec: Spec, parent: str, child: str) -> dict[str, str]:
    keys = spec.values_in(Section.QUEUE, parent) if spec.paths.has_flat_keys else {}
    return {key: text for key, text in keys.items() if key.startswith(f"{child}.")}


def _insert_subtree(spec: Spec, top: str, subtree: dict[str, QueueSpec]) -> Spec:
    """Adds a subtree as its parent's last child. The parent's stray keys for it move in, unless it sets them itself."""
    paths = spec.paths
    parent, name = paths.split(top)
    require_queue(spec, parent, "add a queue to")
    if top in spec.queues:
        raise InputError(f"There is already a queue {top}.")
    keys, strays = spec.values_in(Section.QUEUE, parent), _stray_keys_for(spec, parent, name)
    listed = list(queues_with(spec, parent, {key: keys[key] for key in keys if key not in strays}).items())
    end = max((at for at, (path, _) in enumerate(listed, 1) if paths.is_within(path, parent)), default=len(listed))
    spec = spec.model_copy(update={"queues": dict([*listed[:end], *subtree.items(), *listed[end:]])})
    for key, text in strays.items():
        at = canonical_address(spec, Address(section=Section.QUEUE, queue=parent, name=key))
        own = {at.name: text} | spec.values_in(Section.QUEUE, at.queue)
        spec = spec.model_copy(update={"queues": queues_with(spec, at.queue, own)})
    return spec
