"""Decides which clusters a user sees, and what their role lets them do there."""

from functools import cached_property
from typing import NoReturn

from django.core.exceptions import PermissionDenied
from django.db.models import Max, Q, QuerySet
from django.http import Http404, HttpRequest

from queueconf.core.protocols.scheduler import Scheduler
from queueconf.evaluation import cache
from queueconf.schedulers.registry import SCHEDULERS
from queueconf.web.apps.accounts.access import current_user
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.clusters.models import Cluster, ClusterQuerySet, Deletion, Grant, Role
from queueconf.web.apps.clusters.routes import unavailable_routes
from queueconf.web.common.refusals import ReadOnly


def role_of(user: User, cluster: Cluster) -> Role | None:
    """Returns the role, or None. On an archived cluster everyone is a viewer, so that no page offers an edit."""
    role = _granted_role(user, cluster)
    return Role.VIEWER if role and cluster.archived_at else role


def may_revoke(user: User, cluster: Cluster) -> bool:
    """Returns whether the user may take away a role or an ownership. Admins may even on an archived cluster."""
    return _granted_role(user, cluster) == Role.ADMIN


def require_may_revoke(user: User, cluster: Cluster) -> None:
    if not may_revoke(user, cluster):
        _deny(cluster, Role.ADMIN)


def has_role(user: User, cluster: Cluster, needed: Role) -> bool:
    return (role_of(user, cluster) or 0) >= needed


def require_role(user: User, cluster: Cluster, needed: Role) -> None:
    if not has_role(user, cluster, needed):
        _deny(cluster, needed)


def require_writable(cluster: Cluster) -> None:
    if cluster.archived_at:
        raise ReadOnly(f"{cluster} is archived, so it cannot be changed. A site admin can restore it.")


def role_needed_for(request: HttpRequest) -> Role:
    """Returns the role that a request needs on a page that viewers may read and only editors may post to."""
    return Role.EDITOR if request.method == "POST" else Role.VIEWER


def visible_clusters(user: User) -> ClusterQuerySet:
    """Returns the clusters that lists show to the user: those they can read, without the archived."""
    return readable_clusters(user).filter(archived_at=None)


def readable_clusters(user: User) -> ClusterQuerySet:
    if user.is_site_admin:
        return Cluster.objects.all()
    return Cluster.objects.filter(pk__in=_grants_of(user).values("cluster"))


def users_with_role(cluster: Cluster, needed: Role) -> QuerySet[User]:
    """Returns the active users who have this role or a higher one, directly, through a group or as site admins."""
    grants = cluster.grants.filter(role__gte=needed)
    holders = Q(is_site_admin=True) | Q(grants__in=grants) | Q(groups__grants__in=grants)
    return User.objects.filter(holders, is_active=True).distinct()


def clear_caches_after_deletion() -> None:
    """Clears this process's caches if any process has deleted a cluster since the last call."""
    cache.clear_if_generation_changed(Deletion.objects.count())


class ClusterVisit:
    """A signed-in user's request for a cluster's page: the user, the cluster, and their role on it.

    Creating it checks access. A user with no role gets a 404, as if the cluster did not exist.
    """

    def __init__(self, request: HttpRequest, name: str, needed: Role = Role.VIEWER) -> None:
        self.user = current_user(request)
        clear_caches_after_deletion()
        cluster = readable_clusters(self.user).named(name).first()
        role = role_of(self.user, cluster) if cluster else None
        if cluster is None or role is None:
            raise Http404
        self.cluster = cluster
        self.role = role
        # For the frame of a page that is shown in place of the one asked for.
        request.visit = self  # type: ignore[attr-defined]
        if request.resolver_match and request.resolver_match.url_name in self.unavailable_routes:
            raise Http404
        self.require(needed)

    def require(self, needed: Role) -> None:
        if self.role < needed:
            _deny(self.cluster, needed)

    @property
    def scheduler(self) -> Scheduler:
        return SCHEDULERS[self.cluster.scheduler]

    @cached_property
    def unavailable_routes(self) -> frozenset[str]:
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


def _deny(cluster: Cluster, needed: Role) -> NoReturn:
    require_writable(cluster)
    raise PermissionDenied(f"This needs the {needed.label} role on the cluster. One of its admins can give it.")
