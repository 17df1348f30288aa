"""Who may do what on a cluster."""

from functools import cached_property

from django.core.exceptions import PermissionDenied
from django.db.models import Max, Q, QuerySet
from django.http import Http404, HttpRequest

from queueconf.core.protocols.scheduler import Scheduler
from queueconf.evaluation import cache
from queueconf.schedulers.registry import SCHEDULERS
from queueconf.web.apps.accounts.access import current_user
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.clusters.models import Cluster, Clusters, Deletion, Grant, Role
from queueconf.web.apps.clusters.routes import unavailable_routes
from queueconf.web.common.refusals import ReadOnly


def role_of(user: User, cluster: Cluster) -> Role | None:
    """On an archived cluster everyone is a viewer, so that no page offers what `locked` would refuse."""
    role = _granted_role(user, cluster)
    return Role.VIEWER if role and cluster.archived_at else role


def may_revoke(user: User, cluster: Cluster) -> bool:
    """An admin can take a role or an ownership away even on an archived cluster, which can still be read."""
    return _granted_role(user, cluster) == Role.ADMIN


def require_may_revoke(user: User, cluster: Cluster) -> None:
    if not may_revoke(user, cluster):
        raise _lacking(cluster, Role.ADMIN)


def has_role(user: User, cluster: Cluster, needed: Role) -> bool:
    return (role_of(user, cluster) or 0) >= needed


def require_role(user: User, cluster: Cluster, needed: Role) -> None:
    if not has_role(user, cluster, needed):
        raise _lacking(cluster, needed)


def require_writable(cluster: Cluster) -> None:
    if cluster.archived_at:
        raise _archived(cluster)


def role_needed_for(request: HttpRequest) -> Role:
    """On a page that viewers read and editors post to."""
    return Role.EDITOR if request.method == "POST" else Role.VIEWER


def visible_clusters(user: User) -> Clusters:
    """For lists, which leave the archived ones out."""
    return readable_clusters(user).filter(archived_at=None)


def readable_clusters(user: User) -> Clusters:
    if user.is_site_admin:
        return Cluster.objects.all()
    return Cluster.objects.filter(pk__in=_grants_of(user).values("cluster"))


def users_with_role(cluster: Cluster, needed: Role) -> QuerySet[User]:
    grants = cluster.grants.filter(role__gte=needed)
    holders = Q(is_site_admin=True) | Q(grants__in=grants) | Q(groups__grants__in=grants)
    return User.objects.filter(holders, is_active=True).distinct()


def forget_deleted() -> None:
    """Each process has caches of its own, and learns here that another has deleted a cluster."""
    cache.clear_if_generation_changed(Deletion.objects.count())


class ClusterVisit:
    """A signed-in user on a cluster's page. To someone with no role, the cluster is as missing as one that is."""

    def __init__(self, request: HttpRequest, name: str, needed: Role = Role.VIEWER) -> None:
        self.user = current_user(request)
        forget_deleted()
        cluster = readable_clusters(self.user).named(name).first()
        role = role_of(self.user, cluster) if cluster else None
        if cluster is None or role is None:
            raise Http404
        self.cluster = cluster
        self.role = role
        if request.resolver_match and request.resolver_match.url_name in self.unavailable_routes:
            raise Http404
        self.require(needed)

    def require(self, needed: Role) -> None:
        if self.role < needed:
            raise _lacking(self.cluster, needed)

    @property
    def scheduler(self) -> Scheduler:
        return SCHEDULERS[self.cluster.scheduler]

    @cached_property
    def unavailable_routes(self) -> frozenset[str]:
        """The routes of the pages that make no sense for the cluster's scheduler."""
        return unavailable_routes(self.scheduler)

    @property
    def is_editor(self) -> bool:
        return self.role >= Role.EDITOR

    @property
    def is_admin(self) -> bool:
        return self.role >= Role.ADMIN

    @cached_property
    def may_revoke(self) -> bool:
        return may_revoke(self.user, self.cluster) if self.cluster.archived_at else self.is_admin


def _grants_of(user: User) -> QuerySet[Grant]:
    return Grant.objects.filter(Q(user=user) | Q(group__members=user))


def _granted_role(user: User, cluster: Cluster) -> Role | None:
    if not user.is_active:
        return None
    if user.is_site_admin:
        return Role.ADMIN
    highest = _grants_of(user).filter(cluster=cluster).aggregate(role=Max("role"))["role"]
    return Role(highest) if highest else None


def _archived(cluster: Cluster) -> ReadOnly:
    return ReadOnly(f"{cluster} is archived, so it cannot be changed. A site admin can restore it.")


def _lacking(cluster: Cluster, needed: Role) -> PermissionDenied:
    if cluster.archived_at:
        return _archived(cluster)
    return PermissionDenied(f"This needs the {needed.label} role on the cluster. One of its admins can give it.")
