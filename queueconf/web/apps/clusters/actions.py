"""Every write to clusters and roles. Each checks permission, locks, changes and audits in one transaction."""

from django.db import transaction

from queueconf.core import bundle
from queueconf.core.protocols.capabilities import NeedsResets
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.spec.model import Spec
from queueconf.evaluation.evaluated_spec import EvaluatedSpec, evaluate_spec
from queueconf.schedulers.registry import DEFAULT_SCHEDULER
from queueconf.web.apps.accounts.models import Group, User
from queueconf.web.apps.audit.models import record_event
from queueconf.web.apps.audit.values import values_between
from queueconf.web.apps.clusters.access import require_may_revoke, require_role, require_writable
from queueconf.web.apps.clusters.models import Cluster, Deletion, FormerName, Grant, Revision, Role
from queueconf.web.apps.people.users import invite, lock_as_site_admin
from queueconf.web.common.refusals import ReadOnly, Refused


def locked(cluster: Cluster, *, even_if_archived: bool = False) -> Cluster:
    """Every action on a cluster or its changes starts here, so they happen one at a time. Returns it afresh.

    That makes this the one place where an archived cluster is kept from changing.
    """
    fresh = Cluster.objects.select_for_update().filter(pk=cluster.pk).first()
    if fresh is None:
        raise ReadOnly(f"{cluster} has been deleted.")
    if not even_if_archived:
        require_writable(fresh)
    return fresh


def lock_cluster(actor: User, cluster: Cluster, needed: Role) -> Cluster:
    cluster = locked(cluster)
    require_role(User.objects.get(pk=actor.pk), cluster, needed)
    return cluster


def lock_to_revoke(actor: User, cluster: Cluster) -> Cluster:
    cluster = locked(cluster, even_if_archived=True)
    require_may_revoke(User.objects.get(pk=actor.pk), cluster)
    return cluster


def user_or_group(holder: User | Group) -> tuple[User | None, Group | None]:
    """Under a cluster's lock, which deleting a group takes too."""
    if isinstance(holder, User):
        return holder, None
    if not Group.objects.filter(pk=holder.pk).exists():
        raise Refused(f"The group {holder} has been deleted.")
    return None, holder


def earlier_files(scheduler: Scheduler, cluster: Cluster, base: int | None) -> dict[str, bytes] | None:
    """The native files of the revision that a bundle follows, if the scheduler has a use for them."""
    if base and isinstance(scheduler, NeedsResets):
        return bundle.top_level_files(bytes(cluster.revisions.get(number=base).bundle))
    return None


def add_revision(
    actor: User | None,
    cluster: Cluster,
    content: EvaluatedSpec,
    title: str,
    place: bundle.ApprovalRecord,
    enclosures: bundle.RolloutAttachments | None = None,
) -> Revision:
    """A part of importing and publishing."""
    assert place.revision is not None
    earlier = earlier_files(content.scheduler, cluster, place.base)
    return cluster.revisions.create(
        number=place.revision,
        title=title,
        digest=content.digest,
        spec_json=content.spec.to_json(),
        bundle=bundle.build(content.scheduler, content.spec, place, enclosures, earlier),
        scheduler_title=content.scheduler_title,
        approved=place.is_approved,
        bypass_reason=place.bypass.reason if place.bypass else "",
        published_by=actor,
    )


@transaction.atomic
def import_cluster(actor: User, name: str, spec: Spec) -> Cluster:
    """Only for site admins, who see every cluster, so a clash of names gives nothing away."""
    return _create(actor, _unused(actor, name), spec, "Imported", "imported")


@transaction.atomic
def create_empty_cluster(actor: User, name: str, empty: Spec) -> Cluster:
    return _create(actor, _unused(actor, name), empty, "An empty tree", "started")


@transaction.atomic
def load_example(scheduler: Scheduler = DEFAULT_SCHEDULER) -> None:
    """For a command run on the server. It does nothing the second time, even after a rename or a deletion."""
    is_loaded = Cluster.objects.filter(is_example=True, scheduler=scheduler.name).exists()
    was_deleted = Deletion.objects.filter(example_of=scheduler.name).exists()
    if not (is_loaded or was_deleted or _holder_of(scheduler.example_name)):
        cluster = Cluster(name=scheduler.example_name, is_example=True)
        _create(None, cluster, scheduler.example(), "The example cluster", "imported")


@transaction.atomic
def grant_role(actor: User, cluster: Cluster, holder: User | Group, role: Role) -> None:
    """Replaces the role that the holder had."""
    cluster = lock_cluster(actor, cluster, Role.ADMIN)
    user, group = user_or_group(holder)
    grant, _ = cluster.grants.update_or_create(user=user, group=group, defaults={"role": role})
    record_event(actor, "grant-role", f"gave {grant.holder} the {role.label} role", cluster=cluster)


@transaction.atomic
def revoke_role(actor: User, grant: Grant) -> None:
    cluster = lock_to_revoke(actor, grant.cluster)
    cluster.grants.filter(pk=grant.pk).delete()
    record_event(actor, "revoke-role", f"took the {grant.get_role_display()} role from {grant.holder}", cluster=cluster)


@transaction.atomic
def invite_to_cluster(actor: User, cluster: Cluster, username: str, role: Role) -> tuple[User, str]:
    user, token = invite(actor, username)
    grant_role(actor, cluster, user, role)
    return user, token


def require_unused(name: str, *, by_others_than: Cluster | None = None) -> None:
    """Under the site's lock."""
    holder = _holder_of(name)
    if holder is None or holder == by_others_than:
        return
    if holder.name.lower() != name.lower():
        raise Refused(f"{name} is a former name of {holder}. Release it there first, under Manage.")
    raise Refused(f"There is already {'an archived' if holder.archived_at else 'a'} cluster named {name}.")


def _holder_of(name: str) -> Cluster | None:
    former = FormerName.objects.filter(name__iexact=name).first()
    return former.cluster if former else Cluster.objects.filter(name__iexact=name).first()


def _unused(actor: User, name: str) -> Cluster:
    lock_as_site_admin(actor)
    require_unused(name)
    return Cluster(name=name)


def _create(actor: User | None, cluster: Cluster, spec: Spec, title: str, deed: str) -> Cluster:
    cluster.scheduler = spec.scheduler
    cluster.save()
    content = evaluate_spec(spec)
    add_revision(actor, cluster, content, title, bundle.ApprovalRecord(cluster=cluster.name, revision=1))
    values = values_between(None, content.tree.composition)
    record_event(actor, "import-cluster", f"{deed} revision 1", cluster=cluster, values=values)
    return cluster
