"""Defines the models for job lists, and for the table of which groups each of a cluster's users is in."""

import json
import sys
import zlib
from collections.abc import Container, Sequence

from django.db import models

from queueconf.core.workloads.jobs import Job
from queueconf.core.workloads.user_groups import UserGroups
from queueconf.evaluation import cache
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.clusters.models import Cluster


class JobListManager(models.Manager["JobList"]):
    def get_queryset(self) -> "models.QuerySet[JobList]":
        return super().get_queryset().defer("packed")


class JobList(models.Model):
    """An uploaded list of job submissions, stored compressed. It is never altered."""

    cluster = models.ForeignKey(Cluster, models.CASCADE, related_name="job_lists")
    name = models.CharField(max_length=100)
    size = models.PositiveIntegerField()
    # It came from the scheduler's own list of applications, so it says in which queue each job really ran.
    is_recorded = models.BooleanField()
    packed = models.BinaryField()
    digest = models.CharField(max_length=64)
    added_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    added_at = models.DateTimeField(auto_now_add=True)

    objects = JobListManager()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def jobs(self) -> list[Job]:
        return cache.get(("jobs", self.digest), lambda: _unpack_jobs(bytes(self.packed)), lambda jobs: 250 * len(jobs))


def pack_jobs(jobs: Sequence[Job]) -> bytes:
    return zlib.compress("\n".join(map(json.dumps, jobs)).encode())


def _unpack_jobs(packed: bytes) -> list[Job]:
    return [Job._make(map(_intern, json.loads(line))) for line in zlib.decompress(packed).splitlines()]


def _intern(value: object) -> object:
    """Shares equal strings, since most names occur many times in a list. JSON's lists become tuples again."""
    if isinstance(value, list):
        return tuple(map(_intern, value))
    return sys.intern(value) if isinstance(value, str) else value


class GroupTable(models.Model):
    """A cluster's users and their groups. An import replaces it whole."""

    cluster = models.OneToOneField(Cluster, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64)
    imported_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    imported_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"the groups of {self.cluster}"


class Member(models.Model):
    """One user's row in a table of groups."""

    table = models.ForeignKey(GroupTable, models.CASCADE, related_name="members")
    user = models.CharField(max_length=256)
    # One to a line, the primary group first.
    group_lines = models.TextField(blank=True)
    # The source did not say which group is the primary one.
    primary_is_assumed = models.BooleanField()

    class Meta:
        ordering = ["user"]
        constraints = [models.UniqueConstraint(fields=["table", "user"], name="one_row_per_user")]

    def __str__(self) -> str:
        return self.user

    @property
    def groups(self) -> tuple[str, ...]:
        return tuple(self.group_lines.splitlines())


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
