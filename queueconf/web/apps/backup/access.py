"""Keeps a restore from giving back access that was taken away after the backup was made.

Only the installation that is being replaced knows what that was. With it, people keep what both it and the backup give
them, so that an intruder's additions go too. Without it, every account is on hold until a site admin has looked.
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

# The backup's last event is the last before its time, but for actions that were under way then.
EVENTS_COMPARED = 100
# What the provider last said of someone, and whether they are still to be confirmed.
COPIED = ("provider_groups", "vouched_at", "is_on_hold")


@dataclass(frozen=True)
class Access:
    """As plain values, by primary key, since the tables are about to be dropped."""

    events: set[tuple[int, datetime]]
    users: dict[int, dict[str, Any]]
    provider_names: dict[int, str]
    memberships: set[tuple[int, int]]
    # By cluster, user and group.
    roles: dict[tuple[int, int | None, int | None], int]
    ownerships: set[int]
    deleted_clusters: set[int | None]


def read_access(backup_time: datetime) -> Access | None:
    """Of the installation in the database, which may be of another version. None if there is none that can be read."""
    try:
        with transaction.atomic():
            newer = _columns_of(User).intersection(COPIED)
            deletions = Event.objects.exclude(purged_cluster=None).values_list("purged_cluster", flat=True)
            users = User.objects.values("pk", "password", "issuer", "subject", "is_active", "is_site_admin", *newer)
            events = Event.objects.filter(at__lte=backup_time).order_by("-pk").values_list("pk", "at")
            grants = Grant.objects.values_list("cluster", "user", "group", "role")
            return Access(
                events=set(events[:EVENTS_COMPARED]),
                users={each["pk"]: each for each in users},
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
        return {each.name for each in connection.introspection.get_table_description(cursor, model._meta.db_table)}


def limit_access(replaced: Access | None) -> list[str]:
    """Once the backup's rows are in. Says what it did, in sentences."""
    tokens = Token.objects.live().update(revoked_at=timezone.now())
    links, _ = PasswordLink.objects.all().delete()
    said = [f"Revoked {format_count(tokens, 'API token')} and {format_count(links, 'one-time link')}."]
    if replaced and _continues_the_backup(replaced):
        for limit in (_limit_users, _limit_groups, _limit_roles, _limit_owners):
            said += limit(replaced)
        for cluster in Cluster.objects.filter(pk__in=replaced.deleted_clusters):
            said.append(f"The deleted cluster {cluster} is back, with all that it held. Only site admins see it.")
    elif held := User.objects.filter(is_active=True).update(is_on_hold=True):
        said.append(f"Put {format_count(held, 'account')} on hold, since nothing here says who has lost access since.")
    return said


def _continues_the_backup(replaced: Access) -> bool:
    """Another installation, or an older copy of this one, knows nothing of what came after the backup."""
    unpurged = Event.objects.exclude(cluster__in=replaced.deleted_clusters)
    last_event = unpurged.order_by("pk").values_list("pk", "at").last()
    return last_event in replaced.events and replaced.users.keys() >= set(User.objects.values_list("pk", flat=True))


def _limit_users(replaced: Access) -> Iterator[str]:
    for user in User.objects.all():
        later = replaced.users[user.pk]
        for name in later.keys() & COPIED:
            setattr(user, name, later[name])
        if user.is_site_admin and not later["is_site_admin"]:
            user.is_site_admin = False
            yield f"{user} is no longer a site admin."
        if user.is_active and not later["is_active"]:
            user.is_active = False
            revoke_credentials(user)
            record_on_clusters(None, user, "deactivate", f"kept {user} deactivated", is_lost=True)
            yield f"{user} stays deactivated."
        elif user.is_active and _signs_in_otherwise(user, later):
            disconnect_identity(user)
            revoke_credentials(user)
            yield f"{user} needs a new link, since their password or single sign-on has changed."
        user.save()


def _signs_in_otherwise(user: User, later: dict[str, Any]) -> bool:
    if (user.issuer, user.subject) != (later["issuer"], later["subject"]):
        return True
    return user.password != later["password"] and (user.has_usable_password() or is_password_usable(later["password"]))


def _limit_groups(replaced: Access) -> Iterator[str]:
    for group in Group.objects.prefetch_related("members"):
        # Otherwise the next sign-in would put the members back.
        if group.provider_name not in ("", replaced.provider_names.get(group.pk)):
            yield f"The group {group} no longer follows the provider's {group.provider_name}."
            group.provider_name = ""
            group.save()
        if left := [user for user in group.members.all() if (group.pk, user.pk) not in replaced.memberships]:
            group.members.remove(*left)
            record_membership(None, group, joined=[], left=left)
            yield f"The group {group} no longer has {', '.join(map(str, left))}."


def _limit_roles(replaced: Access) -> Iterator[str]:
    for grant in Grant.objects.select_related("cluster", "user", "group").order_by("pk"):
        later = replaced.roles.get((grant.cluster_id, grant.user_id, grant.group_id))
        if later is None:
            yield _on(grant.cluster, f"{grant.holder} no longer has the {grant.get_role_display()} role")
            grant.delete()
        elif later < grant.role:
            yield _on(grant.cluster, f"{grant.holder} now has only the {Role(later).label} role")
            grant.role = later
            grant.save()


def _limit_owners(replaced: Access) -> Iterator[str]:
    for each in Ownership.objects.exclude(pk__in=replaced.ownerships).select_related("cluster", "user", "group"):
        if Ownership.objects.filter(cluster=each.cluster, path=each.path, pk__in=replaced.ownerships).exists():
            yield _on(each.cluster, f"{each.holder} no longer owns {each.path}")
            each.delete()
        else:
            # With no owner, any approver could pass a change to it, and that is more access, not less.
            yield _on(each.cluster, f"{each.holder} owns {each.path} again, since it would have no owner")


def _on(cluster: Cluster, outcome: str) -> str:
    """Also tells the cluster's log, which has lost the event that it repeats."""
    record_event(None, "restore", f"restored a backup, after which {outcome}", cluster=cluster)
    return f"On {cluster}, {outcome}."
