"""Edits are values: a change is a base spec and a list of them."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from queueconf.core.spec import Address, Document, NodeGroup, QueueSpec, Section, Site, Spec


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


Edit = Annotated[SetValue | UnsetValue | SetNodes | SetSite, Field(discriminator="op")]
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
