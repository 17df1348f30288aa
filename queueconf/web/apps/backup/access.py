"""Keeps a restore from giving back access that was taken away after the backup was made.

Only the installation that is being replaced knows what that was. If it can be read, people keep only what both it and
the backup give them, so that an intruder's additions go too. If not, every account is put on hold until a site admin
confirms it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.contrib.auth.hashers import is_password_usable
from django.db import DatabaseError, connection, transaction
from django.db.models import Model
from django.utils import timezone

from queueconf.core.text.words import format_count
from queueconf.web.apps.accounts.models import Group, PasswordLink, User
from queueconf.web.apps.audit.models import Event, record_event
from queueconf.web.apps.clusters.models import Cluster, Grant, Ownership, Role
from queueconf.web.apps.people.access_events import record_membership, record_on_clusters
from queueconf.web.apps.people.passwords import disconnect_identity, revoke_credentials
from queueconf.web.apps.tokens.models import Token

# The backup's last event is searched for among this many before its time, since actions may have been under way then.
EVENTS_COMPARED = 100
# The fields of a user that are taken from the replaced installation, which knows better than the backup.
COPIED_USER_FIELDS = ("provider_groups", "vouched_at", "is_on_hold")


@dataclass(frozen=True)
class AccessSnapshot:
    """Who had what access in the installation that is replaced. It holds plain values, since the tables get dropped."""

    events: set[tuple[int, datetime]]
    users: dict[int, dict[str, Any]]
    provider_names: dict[int, str]
    memberships: set[tuple[int, int]]
    # The role, by the ids of cluster, user and group.
    roles: dict[tuple[int, int | None, int | None], int]
    ownerships: set[int]
    deleted_clusters: set[int | None]


def read_access(backup_time: datetime) -> AccessSnapshot | None:
    """Reads the installation in the database, which may be of another version. Returns None if none can be read."""
    try:
        with transaction.atomic():
            copied = _columns_of(User).intersection(COPIED_USER_FIELDS)
            deletions = Event.objects.exclude(purged_cluster=None).values_list("purged_cluster", flat=True)
            users = User.objects.values("pk", "password", "issuer", "subject", "is_active", "is_site_admin", *copied)
            events = Event.objects.filter(at__lte=backup_time).order_by("-pk").values_list("pk", "at")
            grants = Grant.objects.values_list("cluster", "user", "group", "role")
            return AccessSnapshot(
                events=set(events[:EVENTS_COMPARED]),
                users={user["pk"]: user for user in users},
                provider_names=dict(Group.objects.values_list("pk", "provider_name")),
                memberships=set(Group.members.through.objects.values_list("group", "user")),
                roles={(cluster, user, group): role for cluster, user, group, role in grants},
                ownerships=set(Ownership.objects.values_list("pk", flat=True)),
                deleted_clusters=set(deletions) if "purged_cluster" in _columns_of(Event) else set(),
            )
    except DatabaseError:
        return None


def _columns_of(model: type[Model]) -> set[str]:
    with connection.cursor() as cursor:
        return {column.name for column in connection.introspection.get_table_description(cursor, model._meta.db_table)}


def limit_access(replaced: AccessSnapshot | None) -> list[str]:
    """Takes away the access that the restored rows should not give. Returns sentences that say what it did."""
    tokens = Token.objects.live().update(revoked_at=timezone.now())
    links, _ = PasswordLink.objects.all().delete()
    report = [f"Revoked {format_count(tokens, 'API token')} and {format_count(links, 'one-time link')}."]
    if replaced and _is_later_state_of_backup(replaced):
        for limit in (_limit_users, _limit_groups, _limit_roles, _limit_owners):
            report += limit(replaced)
        for cluster in Cluster.objects.filter(pk__in=replaced.deleted_clusters):
            report.append(f"The deleted cluster {cluster} is back, with all that it held. Only site admins see it.")
    elif held := User.objects.filter(is_active=True).update(is_on_hold=True):
        report.append(
            f"Put {format_count(held, 'account')} on hold, since nothing here says who has lost access since."
        )
    return report


def _is_later_state_of_backup(replaced: AccessSnapshot) -> bool:
    """Returns False for another installation, or an older copy of this one, which knows nothing of later events."""
    unpurged = Event.objects.exclude(cluster__in=replaced.deleted_clusters)
    last_event = unpurged.order_by("pk").values_list("pk", "at").last()
    return last_event in replaced.events and replaced.users.keys() >= set(User.objects.values_list("pk", flat=True))


def _limit_users(replaced: AccessSnapshot) -> Iterator[str]:
    for user in User.objects.all():
        later = replaced.users[user.pk]
        for name in later.keys() & COPIED_USER_FIELDS:
            setattr(user, name, later[name])
        if user.is_site_admin and not later["is_site_admin"]:
            user.is_site_admin = False
            yield f"{user} is no longer a site admin."
        if user.is_active and not later["is_active"]:
            user.is_active = False
            revoke_credentials(user)
            record_on_clusters(None, user, "deactivate", f"kept {user} deactivated", is_lost=True)
            yield f"{user} stays deactivated."
        elif user.is_active and _has_other_credentials(user, later):
            disconnect_identity(user)
            revoke_credentials(user)
            yield f"{user} needs a new link, since their password or single sign-on has changed."
        user.save()


def _has_other_credentials(user: User, later: dict[str, Any]) -> bool:
    if (user.issuer, user.subject) != (later["issuer"], later["subject"]):
        return True
    return user.password != later["password"] and (user.has_usable_password() or is_password_usable(later["password"]))


def _limit_groups(replaced: AccessSnapshot) -> Iterator[str]:
    for group in Group.objects.prefetch_related("members"):
        # Otherwise the next sign-in would put the members back.
        if group.provider_name not in ("", replaced.provider_names.get(group.pk)):
            yield f"The group {group} no longer follows the provider's {group.provider_name}."
            group.provider_name = ""
            group.save()
        if left := [user for user in group.members.all() if (group.pk, user.pk) not in replaced.memberships]:
            group.members.remove(*left)
            record_membership(None, group, left=left)
            yield f"The group {group} no longer has {', '.join(map(str, left))}."


def _limit_roles(replaced: AccessSnapshot) -> Iterator[str]:
    for grant in Grant.objects.select_related("cluster", "user", "group").order_by("pk"):
        later = replaced.roles.get((grant.cluster_id, grant.user_id, grant.group_id))
        if later is None:
            yield _record_on_cluster(grant.cluster, f"{grant.holder} no longer has the {grant.get_role_display()} role")
            grant.delete()
        elif later < grant.role:
            yield _record_on_cluster(grant.cluster, f"{grant.holder} now has only the {Role(later).label} role")
            grant.role = later
            grant.save()


def _limit_owners(replaced: AccessSnapshot) -> Iterator[str]:
    kept = Ownership.objects.filter(pk__in=replaced.ownerships)
    for ownership in Ownership.objects.exclude(pk__in=replaced.ownerships).select_related("cluster", "user", "group"):
        if kept.filter(cluster=ownership.cluster, path=ownership.path).exists():
            yield _record_on_cluster(ownership.cluster, f"{ownership.holder} no longer owns {ownership.path}")
            ownership.delete()
        else:
            # With no owner, any approver could pass a change to it, and that is more access, not less.
            yield _record_on_cluster(
                ownership.cluster, f"{ownership.holder} owns {ownership.path} again, since it would have no owner"
            )


def _record_on_cluster(cluster: Cluster, outcome: str) -> str:
    """Returns a sentence for the report, and writes it to the cluster's log, which has lost the original event."""
    record_event(None, "restore", f"restored a backup, after which {outcome}", cluster=cluster)
    return f"On {cluster}, {outcome}."
