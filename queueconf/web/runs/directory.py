"""Looks users up in a cluster's table of groups."""

from collections.abc import Container

from django.contrib import messages
from django.http import HttpRequest

from queueconf.core.events import Submission
from queueconf.core.provenance import listing
from queueconf.core.user_groups import UserGroups
from queueconf.web.clusters.models import Cluster
from queueconf.web.runs.models import GroupTable, Member


def groups_of(cluster: Cluster, user: str) -> tuple[str, ...] | None:
    """The primary group first. None for a user who is not in the table."""
    member = Member.objects.filter(table__cluster=cluster, user=user).first() if user.isprintable() else None
    return member.groups if member else None


def with_groups(request: HttpRequest, cluster: Cluster, job: Submission) -> Submission:
    """Where none were typed, those of the table. The page says so."""
    if job.groups or table_of(cluster) is None:
        return job
    groups = groups_of(cluster, job.user)
    if groups is None:
        messages.warning(request, f"{job.user} is not in the table of users' groups, so is taken to have none.")
    else:
        messages.success(request, f"The table of users' groups gives {job.user}: {listing(groups, 10) or 'none'}.")
    return job.model_copy(update={"groups": groups or ()})


def table_of(cluster: Cluster) -> GroupTable | None:
    return GroupTable.objects.filter(cluster=cluster).first()


def part_for(table: GroupTable | None, users: Container[str]) -> UserGroups:
    members = [member for member in table.members.iterator() if member.user in users] if table else []
    assumed = frozenset(member.user for member in members if member.primary_is_assumed)
    return UserGroups({member.user: member.groups for member in members}, assumed)
