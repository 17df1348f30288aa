"""Edits of what is known about the cluster, and of the warnings that are set aside."""

from typing import Literal

from queueconf.core.spec.document import Document
from queueconf.core.spec.model import LiveQueue, NodeGroup, SaltState, Site, Spec, Waiver
from queueconf.core.spec.usage import Usage


class SetNodes(Document):
    op: Literal["set-nodes"] = "set-nodes"
    nodes: tuple[NodeGroup, ...]

    def apply(self, spec: Spec) -> Spec:
        return spec.model_copy(update={"nodes": self.nodes})


class SetSite(Document):
    op: Literal["set-site"] = "set-site"
    site: Site | None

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


class SetUsage(Document):
    op: Literal["set-usage"] = "set-usage"
    usage: Usage | None

    def apply(self, spec: Spec) -> Spec:
        return spec.model_copy(update={"usage": self.usage})


class SetSalt(Document):
    op: Literal["set-salt"] = "set-salt"
    salt: SaltState | None

    def apply(self, spec: Spec) -> Spec:
        return spec.model_copy(update={"salt": self.salt})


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
