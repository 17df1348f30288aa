"""What only a site admin does to a cluster as a whole."""

from django.db import transaction
from django.utils import timezone

from queueconf.core.text.words import format_count
from queueconf.evaluation import cache
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.audit import models as audit
from queueconf.web.apps.clusters.actions import locked, require_unused
from queueconf.web.apps.clusters.models import Cluster, Deletion
from queueconf.web.apps.lifecycle import purging
from queueconf.web.apps.live.models import Apply
from queueconf.web.apps.people.users import lock_as_site_admin
from queueconf.web.common.refusals import Refused, Unchanged


@transaction.atomic
def rename(actor: User, cluster: Cluster, name: str) -> Cluster:
    """The old name still leads to it, so that links and CI jobs keep working."""
    lock_as_site_admin(actor)
    cluster = locked(cluster)
    if name == cluster.name:
        raise Unchanged("That is its name already.")
    require_unused(name, by_others_than=cluster)
    cluster.former_names.filter(name=name).delete()
    cluster.former_names.create(name=cluster.name)
    audit.record_event(actor, "rename-cluster", f"renamed the cluster from {cluster} to {name}", cluster=cluster)
    cluster.name = name
    cluster.save(update_fields=["name"])
    return cluster


@transaction.atomic
def release_name(actor: User, cluster: Cluster, name: str) -> None:
    """So that another cluster can have it. The name is the site's, so the cluster may be archived."""
    lock_as_site_admin(actor)
    cluster = locked(cluster, even_if_archived=True)
    if cluster.former_names.filter(name=name).delete()[0]:
        audit.record_event(actor, "release-name", f"released the former name {name}", cluster=cluster)


@transaction.atomic
def archive(actor: User, cluster: Cluster) -> None:
    cluster = _lock_idle(actor, cluster)
    if not cluster.archived_at:
        cluster.archived_at = timezone.now()
        cluster.save(update_fields=["archived_at"])
        audit.record_event(actor, "archive-cluster", "archived the cluster", cluster=cluster)


@transaction.atomic
def restore(actor: User, cluster: Cluster) -> None:
    lock_as_site_admin(actor)
    cluster = locked(cluster, even_if_archived=True)
    if cluster.archived_at:
        cluster.archived_at = None
        cluster.save(update_fields=["archived_at"])
        audit.record_event(actor, "restore-cluster", "restored the cluster from the archive", cluster=cluster)


def delete(actor: User, cluster: Cluster, typed_name: str) -> bool:
    """Returns whether the database's files are rid of it too. If not, the worker goes on trying."""
    with transaction.atomic():
        cluster = _lock_idle(actor, cluster)
        if typed_name != cluster.name:
            raise Refused(f"That is not its name, so nothing was deleted. Type {cluster}.")
        revisions, changes = (
            format_count(cluster.revisions.count(), "revision"),
            format_count(cluster.changes.count(), "change"),
        )
        events = format_count(cluster.events.count(), "audit event")
        audit.purge_cluster_events(
            actor, cluster, f"deleted the cluster {cluster} for good, with {revisions}, {changes} and {events}"
        )
        purging.delete_content(cluster)
        Deletion.objects.create(example_of=cluster.scheduler if cluster.is_example else "")
    cache.clear_all()
    return purging.compact_after_deletions()


def _lock_idle(actor: User, cluster: Cluster) -> Cluster:
    """An apply that is cut off would leave the scheduler between two configurations."""
    lock_as_site_admin(actor)
    cluster = locked(cluster, even_if_archived=True)
    if apply := Apply.open_on(cluster):
        raise Refused(f"{str(apply).capitalize()} is not over. Wait for it, or stop it on the Live page.")
    return cluster
