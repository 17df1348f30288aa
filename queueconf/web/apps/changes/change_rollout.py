"""The way from what a cluster runs to a change."""

from queueconf.core.bundle import IntermediateRevisions
from queueconf.core.results.rollout import RolloutPlan
from queueconf.evaluation.plans import plan_between
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.rollout.deployed import carried_revisions, deployed_revision


class ChangeRollout:
    def __init__(self, change: Change) -> None:
        deployed = deployed_revision(change.cluster)
        self.change, self.start, self.is_assumed = change, deployed or change.base, deployed is None

    @property
    def carried(self) -> IntermediateRevisions:
        return carried_revisions(self.start, self.change.base.number, self.plan)

    @property
    def plan(self) -> RolloutPlan:
        return plan_between(self.start.content, self.change.content)

    @property
    def way_back(self) -> RolloutPlan:
        return plan_between(self.change.content, self.start.content)
