"""Creates clusters, adds revisions, and grants roles. It also has the locks that all actions on a cluster take."""

from django.db import transaction

from queueconf.core import bundle
from queueconf.core.protocols.capabilities import NeedsResets
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.spec.model import Spec
from queueconf.evaluation.deferral import outside_transaction
from queueconf.evaluation.evaluated_spec import EvaluatedSpec, evaluate_spec
from queueconf.schedulers.registry import DEFAULT_SCHEDULER
from queueconf.web.apps.accounts.access import lock_as_site_admin
from queueconf.web.apps.accounts.models import Group, User
from queueconf.web.apps.audit.models import record_event
from queueconf.web.apps.audit.values import values_between
from queueconf.web.apps.clusters.access import require_may_revoke, require_role, require_writable
from queueconf.web.apps.clusters.models import Cluster, Deletion, FormerName, Grant, Revision, Role
from queueconf.web.common.refusals import ReadOnly, Refused
from queueconf.web.common.transactions import atomic_action


def lock_and_reload(cluster: Cluster, *, even_if_archived: bool = False) -> Cluster:
    """Locks the cluster's row, and returns the cluster as it is now. It checks no role.

    Every action on a cluster or its changes starts here, so they happen one at a time, and this is the one place that
    keeps an archived cluster from changing.
    """
    fresh = Cluster.objects.select_for_update().filter(pk=cluster.pk).first()
    if fresh is None:
        raise ReadOnly(f"{cluster} has been deleted.")
    if not even_if_archived:
        require_writable(fresh)
    return fresh


def lock_cluster(actor: User, cluster: Cluster, needed: Role) -> Cluster:
    """Locks and reloads the cluster, and checks that the actor still has the role."""
    cluster = lock_and_reload(cluster)
    require_role(User.objects.get(pk=actor.pk), cluster, needed)
    return cluster


def lock_to_revoke(actor: User, cluster: Cluster) -> Cluster:
    """Locks and reloads the cluster, even an archived one, and checks that the actor may take access away."""
    cluster = lock_and_reload(cluster, even_if_archived=True)
    require_may_revoke(User.objects.get(pk=actor.pk), cluster)
    return cluster


def lock_cluster_as_site_admin(actor: User, cluster: Cluster, *, even_if_archived: bool = False) -> Cluster:
    lock_as_site_admin(actor)
    return lock_and_reload(cluster, even_if_archived=even_if_archived)


def user_or_group(holder: User | Group) -> tuple[User | None, Group | None]:
    """Returns the `user` and `group` fields for a holder. It needs the cluster's lock, which deleting a group takes."""
    if isinstance(holder, User):
        return holder, None
    if not Group.objects.filter(pk=holder.pk).exists():
        raise Refused(f"The group {holder} has been deleted.")
    return None, holder


def build_bundle(
    cluster: Cluster,
    content: EvaluatedSpec,
    record: bundle.ApprovalRecord,
    attachments: bundle.RolloutAttachments | None,
) -> bytes:
    """Builds the bundle. A scheduler that must reset what is no longer set gets the base revision's files too."""
    earlier_files = None
    if record.base and isinstance(content.scheduler, NeedsResets):
        earlier_files = bundle.top_level_files(bytes(cluster.revisions.get(number=record.base).bundle))
    return bundle.build(content.scheduler, content.spec, record, attachments, earlier_files)


def add_revision(
    actor: User | None,
    cluster: Cluster,
    content: EvaluatedSpec,
    title: str,
    record: bundle.ApprovalRecord,
    attachments: bundle.RolloutAttachments | None = None,
) -> Revision:
    assert record.revision is not None
    spec_json, archive = outside_transaction(
        ("revision", content.digest, record, attachments and (attachments.start, attachments.report)),
        lambda: (content.spec.to_json(), build_bundle(cluster, content, record, attachments)),
    )
    return cluster.revisions.create(
        number=record.revision,
        title=title,
        digest=content.digest,
        spec_json=spec_json,
        bundle=archive,
        scheduler_title=content.scheduler_title,
        approved=record.is_approved,
        bypass_reason=record.bypass.reason if record.bypass else "",
        published_by=actor,
    )


@atomic_action
def import_cluster(actor: User, name: str, spec: Spec) -> Cluster:
    """Creates a cluster from a spec. Only site admins may, who see every cluster, so a clash of names leaks nothing."""
    return _create(actor, Cluster(name=name), spec, "Imported", "imported")


@atomic_action
def create_empty_cluster(actor: User, name: str, empty: Spec) -> Cluster:
    return _create(actor, Cluster(name=name), empty, "An empty tree", "started")


@atomic_action
def load_example(scheduler: Scheduler = DEFAULT_SCHEDULER) -> None:
    """Creates the example cluster, for a server command. It does so only once, even after a rename or a deletion."""
    is_loaded = Cluster.objects.filter(is_example=True, scheduler=scheduler.name).exists()
    was_deleted = Deletion.objects.filter(example_of=scheduler.name).exists()
    if not (is_loaded or was_deleted or _cluster_using_name(scheduler.example_name)):
        cluster = Cluster(name=scheduler.example_name, is_example=True)
        _create(None, cluster, scheduler.example(), "The example cluster", "imported")


@transaction.atomic
def grant_role(actor: User, cluster: Cluster, holder: User | Group, role: Role) -> None:
    """Gives a user or group a role, in place of any that they had."""
    cluster = lock_cluster(actor, cluster, Role.ADMIN)
    user, group = user_or_group(holder)
    grant, _ = cluster.grants.update_or_create(user=user, group=group, defaults={"role": role})
    record_event(actor, "grant-role", f"gave {grant.holder} the {role.label} role", cluster=cluster)


@transaction.atomic
def revoke_role(actor: User, grant: Grant) -> None:
    cluster = lock_to_revoke(actor, grant.cluster)
    cluster.grants.filter(pk=grant.pk).delete()
    record_event(actor, "revoke-role", f"took the {grant.get_role_display()} role from {grant.holder}", cluster=cluster)


def require_unused(name: str, *, by_others_than: Cluster | None = None) -> None:
    """Refuses a name that another cluster has or had. Call it after `lock_as_site_admin`."""
    holder = _cluster_using_name(name)
    if holder is None or holder == by_others_than:
        return
    if holder.name.lower() != name.lower():
        raise Refused(f"{name} is a former name of {holder}. Release it there first, under Manage.")
    raise Refused(f"There is already {'an archived' if holder.archived_at else 'a'} cluster named {name}.")


def _cluster_using_name(name: str) -> Cluster | None:
    former = FormerName.objects.filter(name__iexact=name).first()
    return former.cluster if former else Cluster.objects.filter(name__iexact=name).first()


def _create(actor: User | None, cluster: Cluster, spec: Spec, title: str, verb: str) -> Cluster:
    """Saves a new cluster with its first revision. The actor is None for an example that a server command loads."""
    if actor:
        lock_as_site_admin(actor)
        require_unused(cluster.name)
    cluster.scheduler = spec.scheduler
    cluster.save()
    content = outside_transaction(("imported", cluster.name), lambda: evaluate_spec(spec))
    add_revision(actor, cluster, content, title, bundle.ApprovalRecord(cluster=cluster.name, revision=1))
    key = "imported values", content.digest
    values = outside_transaction(key, lambda: values_between(None, content.tree.composition))
    record_event(actor, "import-cluster", f"{verb} revision 1", cluster=cluster, values=values)
    return cluster
