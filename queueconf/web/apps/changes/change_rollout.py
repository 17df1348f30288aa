"""Plans the rollout of a change from the revision that the cluster runs, and the way back."""

from queueconf.core.bundle import IntermediateRevisions
from queueconf.core.results.rollout import RolloutPlan
from queueconf.evaluation.plans import plan_between
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.rollout.actions import carried_revisions, deployed_revision


class ChangeRollout:
    """The rollout starts from the deployed revision. If none is marked, the change's base is assumed to be running."""

    def __init__(self, change: Change) -> None:
        deployed = deployed_revision(change.cluster)
        self.change = change
        self.start = deployed or change.base
        self.is_assumed = deployed is None

    @property
    def carried(self) -> IntermediateRevisions:
        """Returns the published, undeployed revisions that this rollout would deploy along with the change."""
        return carried_revisions(self.start, self.change.base.number, self.plan)

    @property
    def plan(self) -> RolloutPlan:
        return plan_between(self.start.content, self.change.content)

    @property
    def way_back(self) -> RolloutPlan:
        return plan_between(self.change.content, self.start.content)
