from ninja import File, Form, Query, UploadedFile
from pydantic import BaseModel, Field

from queueconf.core.protocols.capabilities import MergesFragments, require
from queueconf.core.spec.node_text import parse_node_group
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.importing import has_queues, import_notices, import_spec
from queueconf.schedulers.registry import DEFAULT_SCHEDULER, scheduler_for
from queueconf.web.api import schemas
from queueconf.web.api.access import Call
from queueconf.web.api.paging import Paging
from queueconf.web.api.parsing import input_file
from queueconf.web.api.records import cluster_json
from queueconf.web.api.routing import CLUSTER, SITE, operation
from queueconf.web.apps.clusters.access import visible_clusters
from queueconf.web.apps.clusters.actions import import_cluster
from queueconf.web.apps.tokens.models import TokenScope


class Import(BaseModel):
    name: str = Field(pattern="^[-a-zA-Z0-9_]+$", max_length=60)
    version: str = Field("", max_length=100, description="The scheduler's, such as 3.4.")
    nodes: list[str] = Field([], max_length=1000, description="A partition's total, as [LABEL:]RESOURCES. Repeat it.")
    over_stock: bool = Field(False, description="The files are a fragment, to lay over the stock configuration.")


@operation("GET token", SITE)
def get_token(request: Call) -> schemas.Identity:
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
def list_clusters(request: Call, paging: Query[Paging]) -> schemas.ClusterPage:
    """The clusters that the token sees, by name."""
    visible, only = visible_clusters(request.auth.user), request.auth.token.cluster_id
    clusters, paged = paging.cut(request, visible.filter(pk=only) if only else visible)
    return {**paged, "items": [cluster_json(request, each) for each in clusters]}


@operation("POST clusters", SITE, needs=TokenScope.IMPORT, status=201)
def create_cluster(
    request: Call,
    form: Form[Import],
    files: File[list[UploadedFile]],
    site: File[list[UploadedFile] | None] = None,
    live: File[UploadedFile | None] = None,
) -> schemas.NewCluster:
    """Creates a cluster from files, as its revision 1.

    The files tell the scheduler. site is the daemon's own files, and live a saved reply that lists the queues.
    """
    given = [input_file(each) for each in files]
    site_files = [input_file(each) for each in site or ()]
    spec = import_spec(
        given,
        site=site_files,
        live=input_file(live) if live else None,
        nodes=[parse_node_group(text, "nodes") for text in form.nodes],
        version=form.version,
        over=require(DEFAULT_SCHEDULER, MergesFragments).stock() if form.over_stock else None,
    )
    scheduler = scheduler_for(spec)
    if isinstance(scheduler, MergesFragments) and not has_queues(scheduler, spec):
        raise InputError(f"This defines no {scheduler.noun}s. If it is a fragment, send over_stock=true.")
    cluster = import_cluster(request.auth.user, form.name, spec)
    return {**cluster_json(request, cluster), "notes": import_notices(given, spec, site_files)}


@operation("GET", CLUSTER)
def get_cluster(request: Call) -> schemas.Cluster:
    """One cluster."""
    return cluster_json(request, request.auth.scope.cluster)
