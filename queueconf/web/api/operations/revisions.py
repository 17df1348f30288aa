"""These operations list a cluster's revisions, and mark one as deployed."""

from ninja import Query

from queueconf.web.api import schemas
from queueconf.web.api.access import ApiRequest
from queueconf.web.api.inputs import Paging
from queueconf.web.api.routing import CLUSTER, REVISION, operation
from queueconf.web.api.serializers import revision_detail, revision_json
from queueconf.web.apps.clusters.models import Revision, Role
from queueconf.web.apps.rollout import actions
from queueconf.web.apps.tokens.models import TokenScope


@operation("GET revisions", CLUSTER)
def list_revisions(request: ApiRequest, paging: Query[Paging]) -> schemas.RevisionPage:
    """The revisions, newest first."""
    listed = request.auth.scope.cluster.revisions.select_related("published_by", "change", "deployment")
    revisions, page_info = paging.paginate(
        request, listed.defer("change__edits_json", "change__undone").order_by("-number")
    )
    return {**page_info, "items": [revision_json(revision) for revision in revisions]}


@operation("GET", REVISION)
def get_revision(request: ApiRequest) -> schemas.RevisionDetail:
    """One revision, with the checksum of its bundle."""
    return revision_detail(request.auth.scope.revision)


@operation("POST mark-deployed", REVISION, needs=TokenScope.DEPLOY, role=Role.ADMIN)
def mark_deployed(request: ApiRequest) -> schemas.RevisionDetail:
    """Records that the cluster runs this revision.

    It sends nothing to the cluster. Rollout plans start from this revision from now on.
    """
    revision = request.auth.scope.revision
    actions.mark_deployed(request.auth.user, revision)
    return revision_detail(Revision.objects.get(pk=revision.pk))
