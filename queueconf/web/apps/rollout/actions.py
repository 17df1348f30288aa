"""Marks the revision that a cluster runs as deployed, and adds and deletes live files.

A live file is a configuration copied from the running scheduler. A rollout is planned from one or the other.
"""

from django.core.exceptions import PermissionDenied
from django.db import transaction

from queueconf.core.bundle import IntermediateRevisions
from queueconf.core.results.rollout import RolloutPlan
from queueconf.core.spec.model import Spec
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.audit.models import record_event
from queueconf.web.apps.clusters.access import has_role
from queueconf.web.apps.clusters.actions import lock_cluster
from queueconf.web.apps.clusters.models import Cluster, Revision, Role
from queueconf.web.apps.rollout.models import Deployment, LiveFile
from queueconf.web.common.questions import confirm
from queueconf.web.common.refusals import Stale

FILES_KEPT_PER_USER = 3
_APPLY_SETS_THE_MARK = (
    "{apply} is not over, and will mark {revision} as deployed when it is. "
    "To move the mark yourself, stop it on the Live page."
)


def deployed_revision(cluster: Cluster) -> Revision | None:
    return cluster.revisions.filter(deployment__isnull=False).first()


def previously_deployed(revision: Revision) -> Revision | None:
    """Returns the revision that was marked as deployed before this one, which must be marked now."""
    deployment = Deployment.objects.filter(revision=revision).first()
    return deployment.previous if deployment else None


def carried_revisions(start: Revision, last: int, plan: RolloutPlan) -> IntermediateRevisions:
    """Describes the revisions after `start`, up to number `last`, that a rollout would deploy along with its target."""
    between = Revision.objects.filter(cluster=start.cluster_id, number__gt=start.number, number__lte=last)
    bypassed = between.exclude(bypass_reason="").order_by("number").values_list("number", flat=True)
    return IntermediateRevisions(
        range(start.number + 1, last + 1), tuple(bypassed), has_steps=bool(plan.steps or plan.impossible)
    )


@transaction.atomic
def mark_deployed(actor: User, revision: Revision) -> None:
    cluster = lock_cluster(actor, revision.cluster, Role.ADMIN)
    former = deployed_revision(cluster)
    if former != revision:
        cluster.applies.refuse_if_open(_APPLY_SETS_THE_MARK)
        fields = {"revision": revision, "previous": former, "marked_by": actor}
        Deployment.objects.update_or_create(cluster=cluster, defaults=fields)
        instead = f", in place of {former}" if former else ""
        record_event(actor, "mark-deployed", f"marked {revision} as deployed{instead}", cluster=cluster)


@transaction.atomic
def clear_deployed(actor: User, cluster: Cluster, *, seen: int) -> None:
    """Removes the mark. `seen` is the number of the revision that the actor believes to have it."""
    cluster = lock_cluster(actor, cluster, Role.ADMIN)
    if former := deployed_revision(cluster):
        if former.number != seen:
            raise Stale(f"The mark has moved to {former} since you loaded the page, so it was not cleared.")
        cluster.applies.refuse_if_open(_APPLY_SETS_THE_MARK)
        Deployment.objects.filter(cluster=cluster).delete()
        record_event(actor, "clear-deployed", f"took the deployed mark from {former}", cluster=cluster)


@transaction.atomic
def add_live_file(actor: User, cluster: Cluster, name: str, spec: Spec) -> LiveFile:
    """Stores a file, and drops the actor's oldest beyond the limit. Viewers may, since nobody else relies on it."""
    cluster = lock_cluster(actor, cluster, Role.VIEWER)
    spec_json = spec.model_copy(update={"site": None}).to_json()
    if same := cluster.live_files.filter(uploaded_by=actor, name=name, spec_json=spec_json).first():
        return same
    file = cluster.live_files.create(name=name, spec_json=spec_json, has_reply=spec.live is not None, uploaded_by=actor)
    own = cluster.live_files.filter(uploaded_by=actor).order_by("-pk").values_list("pk", flat=True)
    cluster.live_files.filter(pk__in=list(own[FILES_KEPT_PER_USER:])).delete()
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
