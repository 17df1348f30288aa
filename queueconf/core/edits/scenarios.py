"""Edits of the scenarios."""

from typing import Literal

from queueconf.core.spec.document import Document
from queueconf.core.spec.model import MAX_SCENARIOS, Scenario, Spec
from queueconf.core.text.inputs import InputError


class SetScenario(Document):
    """Replaces the one with the same name, in its place."""

    op: Literal["set-scenario"] = "set-scenario"
    scenario: Scenario

    def apply(self, spec: Spec) -> Spec:
        scenarios = {each.name: each for each in (*spec.scenarios, self.scenario)}
        if len(scenarios) > MAX_SCENARIOS:
            raise InputError(f"The limit is {MAX_SCENARIOS} scenarios.")
        return spec.model_copy(update={"scenarios": tuple(scenarios.values())})


class RemoveScenario(Document):
    op: Literal["remove-scenario"] = "remove-scenario"
    name: str

    def apply(self, spec: Spec) -> Spec:
        return spec.model_copy(update={"scenarios": tuple(each for each in spec.scenarios if each.name != self.name)})
