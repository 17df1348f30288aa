"""Adds and deletes live files: configurations copied from a running scheduler, to plan a rollout from."""

from django.core.exceptions import PermissionDenied
from django.db import transaction

from queueconf.core.spec.model import Spec
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.audit.models import record_event
from queueconf.web.apps.clusters.access import has_role
from queueconf.web.apps.clusters.actions import lock_cluster
from queueconf.web.apps.clusters.models import Cluster, Role
from queueconf.web.apps.rollout.models import LiveFile
from queueconf.web.common.questions import confirm

KEPT_FOR_EACH_USER = 3


@transaction.atomic
def add_live_file(actor: User, cluster: Cluster, name: str, spec: Spec) -> LiveFile:
    """Stores a file, and drops the actor's oldest beyond the limit. Viewers may, since nobody else relies on it."""
    cluster = lock_cluster(actor, cluster, Role.VIEWER)
    spec_json = spec.model_copy(update={"site": None}).to_json()
    if same := cluster.live_files.filter(uploaded_by=actor, name=name, spec_json=spec_json).first():
        return same
    file = cluster.live_files.create(name=name, spec_json=spec_json, has_reply=spec.live is not None, uploaded_by=actor)
    own = cluster.live_files.filter(uploaded_by=actor).order_by("-pk").values_list("pk", flat=True)
    cluster.live_files.filter(pk__in=list(own[KEPT_FOR_EACH_USER:])).delete()
    record_event(actor, "add-live-file", f"uploaded the live file “{name}” to plan a rollout from", cluster=cluster)
    return file


@transaction.atomic
def delete_live_file(actor: User, file: LiveFile) -> None:
    cluster = lock_cluster(actor, file.cluster, Role.VIEWER)
    if file.uploaded_by_id != actor.pk and not has_role(actor, cluster, Role.ADMIN):
        raise PermissionDenied("Only whoever uploaded a live file, or an admin of the cluster, can delete it.")
    confirm(f"Delete the live file “{file}”?", "No plan can start from it any more.", button="Delete", danger=True)
    deleted, _ = cluster.live_files.filter(pk=file.pk).delete()
    if deleted:
        record_event(actor, "delete-live-file", f"deleted the live file “{file}”", cluster=cluster)
