"""Edits are values: a change is a base spec and a list of them."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from queueconf.core.inputs import InputError
from queueconf.core.spec import Address, Document, LiveQueue, NodeGroup, QueueSpec, Section, Site, Spec, Waiver


class SetValue(Document):
    op: Literal["set"] = "set"
    at: Address
    value: str

    def apply(self, spec: Spec) -> Spec:
        _require_queue(spec, self.at.queue, f"set {self.at.name} on")
        at = _home(spec, self.at)
        return _with_values(spec, at, spec.values_in(at.section, at.queue) | {at.name: self.value})


class UnsetValue(Document):
    op: Literal["unset"] = "unset"
    at: Address

    def apply(self, spec: Spec) -> Spec:
        at = _home(spec, self.at)
        values = dict(spec.values_in(at.section, at.queue))
        return spec if values.pop(at.name, None) is None else _with_values(spec, at, values)


class SetNodes(Document):
    op: Literal["set-nodes"] = "set-nodes"
    nodes: tuple[NodeGroup, ...]

    def apply(self, spec: Spec) -> Spec:
        return spec.model_copy(update={"nodes": self.nodes})


class SetSite(Document):
    op: Literal["set-site"] = "set-site"
    site: Site

    def apply(self, spec: Spec) -> Spec:
        return spec.model_copy(update={"site": self.site})


class SetVersion(Document):
    op: Literal["set-version"] = "set-version"
    version: str

    def apply(self, spec: Spec) -> Spec:
        return spec.model_copy(update={"version": self.version})


class SetLive(Document):
    op: Literal["set-live"] = "set-live"
    live: tuple[LiveQueue, ...] | None

    def apply(self, spec: Spec) -> Spec:
        return spec.model_copy(update={"live": self.live})


class SetChildren(Document):
    """Gives a queue exactly these children, in this order. One that is left out goes with its subtree.

    A child that is added takes the stray keys that name it, so that no key has two addresses.
    """

    op: Literal["set-children"] = "set-children"
    queue: str
    children: tuple[str, ...]

    def apply(self, spec: Spec) -> Spec:
        _require_queue(spec, self.queue, "change the children of")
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
        for path, queue in _queues_with(spec, self.queue, own).items():
            if not path.startswith(prefix):
                queues[path] = queue
            for subtree in subtrees.values() if path == self.queue else ():
                queues |= subtree
        return spec.model_copy(update={"queues": queues})


class Waive(Document):
    op: Literal["waive"] = "waive"
    waiver: Waiver

    def apply(self, spec: Spec) -> Spec:
        others = [each for each in spec.waivers if each.subject != self.waiver.subject]
        return spec.model_copy(update={"waivers": (*others, self.waiver)})


class Unwaive(Document):
    op: Literal["unwaive"] = "unwaive"
    waiver: Waiver

    def apply(self, spec: Spec) -> Spec:
        others = tuple(each for each in spec.waivers if each.subject != self.waiver.subject)
        return spec.model_copy(update={"waivers": others})


Edit = Annotated[
    SetValue | UnsetValue | SetChildren | SetNodes | SetSite | SetVersion | SetLive | Waive | Unwaive,
    Field(discriminator="op"),
]
_EDIT_LIST = TypeAdapter(list[Edit])


def apply_edits(spec: Spec, edits: Iterable[Edit]) -> Spec:
    for edit in edits:
        spec = edit.apply(spec)
    return spec


def edits_to_json(edits: Iterable[Edit]) -> str:
    return _EDIT_LIST.dump_json(list(edits)).decode()


def edits_from_json(text: str) -> list[Edit]:
    return _EDIT_LIST.validate_json(text)


def _require_queue(spec: Spec, path: str, action: str) -> None:
    """Only a root may go unlisted. Edits are replayed on later revisions, which may have dropped their queue."""
    if "." in path and path not in spec.queues:
        raise InputError(f"An edit would {action} {path}, but that queue is no longer there.")


def _home(spec: Spec, at: Address) -> Address:
    """A key that was a stray when the edit was made may name a queue that a later revision has."""
    while at.section is Section.QUEUE:
        child, dot, name = at.name.partition(".")
        if not dot or (path := f"{at.queue}.{child}") not in spec.queues:
            break
        at = Address(section=Section.QUEUE, queue=path, name=name)
    return at


def _queues_with(spec: Spec, path: str, values: dict[str, str]) -> dict[str, QueueSpec]:
    return spec.queues | {path: spec.queues.get(path, QueueSpec()).model_copy(update={"set": values})}


def _with_values(spec: Spec, at: Address, values: dict[str, str]) -> Spec:
    match at.section:
        case Section.QUEUE:
            return spec.model_copy(update={"queues": _queues_with(spec, at.queue, values)})
        case Section.SITE:
            return spec.model_copy(update={"site": (spec.site or Site()).model_copy(update={"set": values})})
        case _:
            return spec.model_copy(update={at.section.value: values})
