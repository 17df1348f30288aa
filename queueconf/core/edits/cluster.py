"""Defines the edits of facts about the cluster, such as its nodes and version, and of scenarios and waivers."""

from typing import Literal

from queueconf.core.spec.document import Document
from queueconf.core.spec.model import MAX_SCENARIOS, LiveQueue, NodeGroup, SaltState, Scenario, Site, Spec, Waiver
from queueconf.core.spec.usage import Usage
from queueconf.core.text.inputs import InputError


class _ReplaceField(Document):
    """An edit that has one field besides `op`, and replaces the spec's field of the same name."""

    def apply(self, spec: Spec) -> Spec:
        return spec.model_copy(update={name: value for name, value in self if name != "op"})


class SetNodes(_ReplaceField):
    op: Literal["set-nodes"] = "set-nodes"
    nodes: tuple[NodeGroup, ...]


class SetSite(_ReplaceField):
    op: Literal["set-site"] = "set-site"
    site: Site | None


class SetVersion(_ReplaceField):
    op: Literal["set-version"] = "set-version"
    version: str


class SetLive(_ReplaceField):
    """Sets or removes the scheduler snapshot."""

    op: Literal["set-live"] = "set-live"
    live: tuple[LiveQueue, ...] | None


class SetUsage(_ReplaceField):
    op: Literal["set-usage"] = "set-usage"
    usage: Usage | None


class SetSalt(_ReplaceField):
    op: Literal["set-salt"] = "set-salt"
    salt: SaltState | None


class SetScenario(Document):
    """Adds a scenario, or replaces the one with the same name and keeps its position."""

    op: Literal["set-scenario"] = "set-scenario"
    scenario: Scenario

    def apply(self, spec: Spec) -> Spec:
        by_name = {scenario.name: scenario for scenario in (*spec.scenarios, self.scenario)}
        if len(by_name) > MAX_SCENARIOS:
            raise InputError(f"The limit is {MAX_SCENARIOS} scenarios.")
        return spec.model_copy(update={"scenarios": tuple(by_name.values())})


class RemoveScenario(Document):
    op: Literal["remove-scenario"] = "remove-scenario"
    name: str

    def apply(self, spec: Spec) -> Spec:
        return spec.model_copy(update={"scenarios": tuple(kept for kept in spec.scenarios if kept.name != self.name)})


class Waive(Document):
    """Adds a waiver, in place of any other for the same warning."""

    op: Literal["waive"] = "waive"
    waiver: Waiver

    def apply(self, spec: Spec) -> Spec:
        return spec.model_copy(update={"waivers": (*_other_waivers(spec, self.waiver), self.waiver)})


class Unwaive(Document):
    op: Literal["unwaive"] = "unwaive"
    waiver: Waiver

    def apply(self, spec: Spec) -> Spec:
        return spec.model_copy(update={"waivers": _other_waivers(spec, self.waiver)})


def _other_waivers(spec: Spec, waiver: Waiver) -> tuple[Waiver, ...]:
    return tuple(other for other in spec.waivers if other.subject != waiver.subject)
