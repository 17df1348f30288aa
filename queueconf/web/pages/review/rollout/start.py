"""Where a rollout starts."""

from dataclasses import dataclass

from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.apps.clusters.models import Revision
from queueconf.web.apps.rollout.deployed import previously_deployed
from queueconf.web.apps.rollout.models import LiveFile
from queueconf.web.common.locations import Location, parse_whole_number
from queueconf.web.pages.workbench.scope import Scope


@dataclass(frozen=True)
class Start:
    content: EvaluatedSpec
    # One of these two.
    revision: Revision | None = None
    file: LiveFile | None = None
    # Nobody has said what the cluster runs.
    assumed: bool = False

    def __str__(self) -> str:
        return str(self.revision) if self.revision else f"the live file {self.file}"

    @property
    def state(self) -> dict[str, str]:
        """What names it in an address, whatever is marked as deployed by then."""
        return {
            "from": str(self.revision.number) if self.revision else "",
            "file": str(self.file.pk) if self.file else "",
        }


def chosen_start(scope: Scope, here: Location) -> Start | None:
    """None if the address names nothing that exists."""
    if here["file"]:
        file = scope.cluster.live_files.filter(pk=parse_whole_number(here["file"])).first()
        return Start(file.evaluate_like(scope.content), file=file) if file else None
    revision = scope.cluster.revisions.filter(number=parse_whole_number(here["from"])).first()
    return Start(revision.content, revision) if revision else None


def usual_start(scope: Scope, deployed: Revision | None) -> Start | None:
    """None for the first revision, while none is marked as deployed."""
    if deployed:
        return Start(deployed.content, deployed)
    if scope.change:
        return Start(scope.revision.content, scope.revision, assumed=True)
    return _revision_before(scope.revision)


def earlier_start(deployed: Revision) -> Start | None:
    """What the cluster ran before the deployed revision."""
    if previous := previously_deployed(deployed):
        return Start(previous.content, previous)
    return _revision_before(deployed)


def _revision_before(revision: Revision) -> Start | None:
    before = revision.cluster.revisions.filter(number=revision.number - 1).first()
    return Start(before.content, before, assumed=True) if before else None
