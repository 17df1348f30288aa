"""These operations list and import clusters, and describe the caller's token."""

from ninja import File, Form, Query, UploadedFile
from pydantic import BaseModel, Field

from queueconf.core.protocols.capabilities import MergesFragments, require
from queueconf.core.spec.model import parse_node_group
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.importing import has_queues, import_notices, import_spec
from queueconf.schedulers.registry import DEFAULT_SCHEDULER, scheduler_for
from queueconf.web.api import schemas
from queueconf.web.api.access import ApiRequest
from queueconf.web.api.inputs import Paging
from queueconf.web.api.routing import CLUSTER, SITE, operation
from queueconf.web.api.serializers import cluster_json
from queueconf.web.apps.clusters.access import visible_clusters
from queueconf.web.apps.clusters.actions import import_cluster
from queueconf.web.apps.tokens.models import TokenScope
from queueconf.web.common.forms import read_upload


class Import(BaseModel):
    name: str = Field(pattern="^[-a-zA-Z0-9_]+$", max_length=60)
    version: str = Field("", max_length=100, description="The scheduler's, such as 3.4.")
    nodes: list[str] = Field([], max_length=1000, description="A partition's total, as [LABEL:]RESOURCES. Repeat it.")
    over_stock: bool = Field(False, description="The files are a fragment, to lay over the stock configuration.")


@operation("GET token", SITE)
def get_token(request: ApiRequest) -> schemas.Identity:
    """Whose token this is, and what it may do."""
    token = request.auth.token
    return {
        "user": token.user.username,
        "name": token.name,
        "scopes": token.scopes,
        "cluster": token.cluster.name if token.cluster else None,
        "expires_at": token.expires_at,
        "lapses_at": token.user.lapses_at,
    }


@operation("GET clusters", SITE)
def list_clusters(request: ApiRequest, paging: Query[Paging]) -> schemas.ClusterPage:
    """The clusters that the token sees, by name."""
    visible, only_cluster_id = visible_clusters(request.auth.user), request.auth.token.cluster_id
    clusters, page_info = paging.paginate(request, visible.filter(pk=only_cluster_id) if only_cluster_id else visible)
    return {**page_info, "items": [cluster_json(request, cluster) for cluster in clusters]}


@operation("POST clusters", SITE, needs=TokenScope.IMPORT, status=201)
def create_cluster(
    request: ApiRequest,
    form: Form[Import],
    files: File[list[UploadedFile]],
    site: File[list[UploadedFile] | None] = None,
    live: File[UploadedFile | None] = None,
) -> schemas.NewCluster:
    """Creates a cluster from files, as its revision 1.

    The files tell the scheduler. site is the daemon's own files, and live a saved reply that lists the queues.
    """
    uploads = [read_upload(file) for file in files]
    site_files = [read_upload(file) for file in site or ()]
    spec = import_spec(
        uploads,
        site=site_files,
        live=read_upload(live) if live else None,
        nodes=[parse_node_group(text, "nodes") for text in form.nodes],
        version=form.version,
        over=require(DEFAULT_SCHEDULER, MergesFragments).stock() if form.over_stock else None,
    )
    scheduler = scheduler_for(spec)
    if isinstance(scheduler, MergesFragments) and not has_queues(scheduler, spec):
        raise InputError(f"This defines no {scheduler.noun}s. If it is a fragment, send over_stock=true.")
    cluster = import_cluster(request.auth.user, form.name, spec)
    return {**cluster_json(request, cluster), "notes": import_notices(uploads, spec, site_files)}


@operation("GET", CLUSTER)
def get_cluster(request: ApiRequest) -> schemas.Cluster:
    """One cluster."""
    return cluster_json(request, request.auth.scope.cluster)
