"""The way from what a cluster runs to a change."""

from queueconf.core.bundle import Carried
from queueconf.core.results.rollout import Plan
from queueconf.evaluation.plans import plan_between
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.rollout.deployed import carried_after, deployed_revision


class Route:
    def __init__(self, change: Change) -> None:
        deployed = deployed_revision(change.cluster)
        self.change, self.start, self.is_assumed = change, deployed or change.base, deployed is None

    @property
    def carried(self) -> Carried:
        return carried_after(self.start, self.change.base.number, self.plan)

    @property
    def plan(self) -> Plan:
        return plan_between(self.start.content, self.change.content)

    @property
    def way_back(self) -> Plan:
        return plan_between(self.change.content, self.start.content)
