"""Finds where a rollout starts: at the deployed revision, at another one, or at an uploaded live file."""

from dataclasses import dataclass

from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.apps.clusters.models import Revision
from queueconf.web.apps.rollout.actions import previously_deployed
from queueconf.web.apps.rollout.models import LiveFile
from queueconf.web.common.locations import Location, parse_whole_number
from queueconf.web.pages.workbench.scope import Scope


@dataclass(frozen=True)
class RolloutStart:
    """The configuration that the cluster is taken to run before the rollout."""

    content: EvaluatedSpec
    # Either `revision` or `file` is set.
    revision: Revision | None = None
    file: LiveFile | None = None
    # Whether this is a guess, because no revision was marked as deployed.
    is_assumed: bool = False

    def __str__(self) -> str:
        return str(self.revision) if self.revision else f"the live file {self.file}"

    @property
    def query(self) -> dict[str, str]:
        """The query parameters that name this start, so that a link stays right when the deployed mark moves."""
        return {
            "from": str(self.revision.number) if self.revision else "",
            "file": str(self.file.pk) if self.file else "",
        }


def requested_start(scope: Scope, here: Location) -> RolloutStart | None:
    """Returns the live file or the revision that the URL names, or None if there is no such thing."""
    if here["file"]:
        file = scope.cluster.live_files.filter(pk=parse_whole_number(here["file"])).first()
        return RolloutStart(file.evaluate_like(scope.content), file=file) if file else None
    revision = scope.cluster.revisions.filter(number=parse_whole_number(here["from"])).first()
    return RolloutStart(revision.content, revision) if revision else None


def default_start(scope: Scope, deployed: Revision | None) -> RolloutStart | None:
    """Returns the deployed revision, or else the one before the scope's content. Returns None if there is neither."""
    if deployed:
        return RolloutStart(deployed.content, deployed)
    if scope.change:
        return RolloutStart(scope.revision.content, scope.revision, is_assumed=True)
    return _revision_before(scope.revision)


def earlier_start(deployed: Revision) -> RolloutStart | None:
    """Returns what the cluster ran before the deployed revision."""
    if previous := previously_deployed(deployed):
        return RolloutStart(previous.content, previous)
    return _revision_before(deployed)


def _revision_before(revision: Revision) -> RolloutStart | None:
    before = revision.cluster.revisions.filter(number=revision.number - 1).first()
    return RolloutStart(before.content, before, is_assumed=True) if before else None
