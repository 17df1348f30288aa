"""Reads, sets and clears the mark that says which revision a cluster runs."""

from django.db import transaction

from queueconf.core.bundle import IntermediateRevisions
from queueconf.core.results.rollout import RolloutPlan
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.audit.models import record_event
from queueconf.web.apps.clusters.actions import lock_cluster
from queueconf.web.apps.clusters.models import Cluster, Revision, Role
from queueconf.web.apps.rollout.models import Deployment
from queueconf.web.common.refusals import Stale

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
