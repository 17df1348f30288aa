"""Edits are values: a change is a base spec and a list of them."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from queueconf.core.spec import Address, Document, LiveQueue, NodeGroup, QueueSpec, Section, Site, Spec, Waiver


class SetValue(Document):
    op: Literal["set"] = "set"
    at: Address
    value: str

    def apply(self, spec: Spec) -> Spec:
        return _with_values(spec, self.at, spec.values_in(self.at.section, self.at.queue) | {self.at.name: self.value})


class UnsetValue(Document):
    op: Literal["unset"] = "unset"
    at: Address

    def apply(self, spec: Spec) -> Spec:
        values = dict(spec.values_in(self.at.section, self.at.queue))
        return spec if values.pop(self.at.name, None) is None else _with_values(spec, self.at, values)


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
    """Gives a queue exactly these children, in this order. One that is left out goes with its subtree."""

    op: Literal["set-children"] = "set-children"
    queue: str
    children: tuple[str, ...]

    def apply(self, spec: Spec) -> Spec:
        prefix = f"{self.queue}."
        subtrees: dict[str, dict[str, QueueSpec]] = {name: {prefix + name: QueueSpec()} for name in self.children}
        for path, queue in spec.queues.items():
            if path.startswith(prefix) and (name := path.removeprefix(prefix).partition(".")[0]) in subtrees:
                subtrees[name][path] = queue
        queues = {}
        for path, queue in (spec.queues | {self.queue: spec.queues.get(self.queue, QueueSpec())}).items():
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


def _with_values(spec: Spec, at: Address, values: dict[str, str]) -> Spec:
    match at.section:
        case Section.QUEUE:
            queue = spec.queues.get(at.queue, QueueSpec()).model_copy(update={"set": values})
            return spec.model_copy(update={"queues": spec.queues | {at.queue: queue}})
        case Section.SITE:
            return spec.model_copy(update={"site": (spec.site or Site()).model_copy(update={"set": values})})
        case _:
            return spec.model_copy(update={at.section.value: values})
