"""Lets site admins rename a cluster, archive and restore it, or delete it for good."""

from django.db import transaction
from django.utils import timezone

from queueconf.core.text.words import format_count
from queueconf.evaluation import cache
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.audit.models import purge_cluster_events, record_event
from queueconf.web.apps.clusters.actions import lock_cluster_as_site_admin, require_unused
from queueconf.web.apps.clusters.models import Cluster, Deletion
from queueconf.web.apps.lifecycle import purging
from queueconf.web.common.refusals import Refused, Unchanged


@transaction.atomic
def rename(actor: User, cluster: Cluster, name: str) -> Cluster:
    """Renames the cluster. The old name still leads to it, so that links and CI jobs keep working."""
    cluster = lock_cluster_as_site_admin(actor, cluster)
    if name == cluster.name:
        raise Unchanged("That is its name already.")
    require_unused(name, by_others_than=cluster)
    cluster.former_names.filter(name=name).delete()
    cluster.former_names.create(name=cluster.name)
    record_event(actor, "rename-cluster", f"renamed the cluster from {cluster} to {name}", cluster=cluster)
    cluster.name = name
    cluster.save(update_fields=["name"])
    return cluster


@transaction.atomic
def release_name(actor: User, cluster: Cluster, name: str) -> None:
    """Frees a former name for another cluster to use. It works on an archived cluster too."""
    cluster = lock_cluster_as_site_admin(actor, cluster, even_if_archived=True)
    if cluster.former_names.filter(name=name).delete()[0]:
        record_event(actor, "release-name", f"released the former name {name}", cluster=cluster)


@transaction.atomic
def archive(actor: User, cluster: Cluster) -> None:
    cluster = _lock_without_apply(actor, cluster)
    if not cluster.archived_at:
        cluster.archived_at = timezone.now()
        cluster.save(update_fields=["archived_at"])
        record_event(actor, "archive-cluster", "archived the cluster", cluster=cluster)


@transaction.atomic
def restore(actor: User, cluster: Cluster) -> None:
    cluster = lock_cluster_as_site_admin(actor, cluster, even_if_archived=True)
    if cluster.archived_at:
        cluster.archived_at = None
        cluster.save(update_fields=["archived_at"])
        record_event(actor, "restore-cluster", "restored the cluster from the archive", cluster=cluster)


def delete(actor: User, cluster: Cluster, typed_name: str) -> bool:
    """Deletes the cluster. Returns whether the database's files are rid of it too; if not, the worker keeps trying."""
    with transaction.atomic():
        cluster = _lock_without_apply(actor, cluster)
        if typed_name != cluster.name:
            raise Refused(f"That is not its name, so nothing was deleted. Type {cluster}.")
        revisions = format_count(cluster.revisions.count(), "revision")
        changes = format_count(cluster.changes.count(), "change")
        events = format_count(cluster.events.count(), "audit event")
        purge_cluster_events(
            actor, cluster, f"deleted the cluster {cluster} for good, with {revisions}, {changes} and {events}"
        )
        purging.delete_content(cluster)
        Deletion.objects.create(example_of=cluster.scheduler if cluster.is_example else "")
    cache.clear_all()
    return purging.compact_after_deletions()


def _lock_without_apply(actor: User, cluster: Cluster) -> Cluster:
    """Refuses during an apply, since cutting one off would leave the scheduler between two configurations."""
    cluster = lock_cluster_as_site_admin(actor, cluster, even_if_archived=True)
    cluster.applies.refuse_if_open("{apply} is not over. Wait for it, or stop it on the Live page.")
    return cluster
