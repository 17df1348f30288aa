"""Looks up users' groups in the table that was imported for a cluster."""

from collections.abc import Container

from queueconf.core.workloads.user_groups import UserGroups
from queueconf.web.apps.clusters.models import Cluster
from queueconf.web.apps.job_replay.models import GroupTable, Member


def groups_of(cluster: Cluster, user: str) -> tuple[str, ...] | None:
    """Returns the user's groups, the primary one first, or None if the user is not in the table."""
    member = Member.objects.filter(table__cluster=cluster, user=user).first() if user.isprintable() else None
    return member.groups if member else None


def group_table_of(cluster: Cluster) -> GroupTable | None:
    return GroupTable.objects.filter(cluster=cluster).first()


def groups_of_users(table: GroupTable | None, users: Container[str]) -> UserGroups:
    members = [member for member in table.members.iterator() if member.user in users] if table else []
    assumed = frozenset(member.user for member in members if member.primary_is_assumed)
    return UserGroups({member.user: member.groups for member in members}, assumed)
