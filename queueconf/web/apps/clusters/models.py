from functools import cached_property
from typing import Any

from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower

from queueconf.core.spec.model import Spec
from queueconf.evaluation.evaluated_spec import EvaluatedSpec, evaluate_by_digest
from queueconf.web.apps.accounts.models import Group, User


class Role(models.IntegerChoices):
    """Each includes those before it."""

    VIEWER = 10, "viewer"
    EDITOR = 20, "editor"
    APPROVER = 30, "approver"
    ADMIN = 40, "admin"


class Clusters(models.QuerySet["Cluster"]):
    def named(self, name: str) -> "Clusters":
        """Now or formerly."""
        return self.filter(Q(name=name) | Q(pk__in=FormerName.objects.filter(name=name).values("cluster")))


class Cluster(models.Model):
    name = models.SlugField(max_length=60, unique=True)
    # As in every one of its specs. Menus need it, and should not have to read a spec.
    scheduler = models.CharField(max_length=40, default="yarn")
    is_example = models.BooleanField(default=False)
    approvals_needed = models.PositiveSmallIntegerField(default=1)
    # While it is set, the cluster is read-only.
    archived_at = models.DateTimeField(null=True)

    objects = Clusters.as_manager()

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(Lower("name"), name="cluster_name_in_any_case")]

    def __str__(self) -> str:
        return self.name

    @cached_property
    def latest(self) -> "Revision":
        return self.revisions.latest("number")

    def has_or_had_name(self, name: str) -> bool:
        return name == self.name or self.former_names.filter(name=name).exists()


class FormerName(models.Model):
    """It still leads to its cluster, and no other can take it."""

    cluster = models.ForeignKey(Cluster, models.CASCADE, related_name="former_names")
    name = models.SlugField(max_length=60, unique=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class Deletion(models.Model):
    """Records that a cluster was deleted, and holds none of its content.

    It tells us to compact the database, to clear each process's caches, and not to load a deleted example again.
    """

    # The scheduler whose example it was, if any.
    example_of = models.CharField(max_length=40, blank=True)
    # The database's files no longer hold its rows.
    is_compacted = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"deletion {self.pk}"


class Held(models.Model):
    """By one user or one group."""

    user: "models.ForeignKey[User | None, User | None]"
    group: "models.ForeignKey[Group | None, Group | None]"

    class Meta:
        abstract = True

    @property
    def holder(self) -> str:
        return str(self.user) if self.user else f"the group {self.group}"


_USER_OR_GROUP = Q(user__isnull=True, group__isnull=False) | Q(user__isnull=False, group__isnull=True)


class Grant(Held):
    """A role on a cluster."""

    cluster = models.ForeignKey(Cluster, models.CASCADE, related_name="grants")
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="grants")
    group = models.ForeignKey(Group, models.CASCADE, null=True, related_name="grants")
    role = models.PositiveSmallIntegerField(choices=Role)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=_USER_OR_GROUP, name="grant_to_user_or_group"),
            models.UniqueConstraint(fields=["cluster", "user"], name="one_role_per_user"),
            models.UniqueConstraint(fields=["cluster", "group"], name="one_role_per_group"),
        ]

    def __str__(self) -> str:
        return f"{self.holder} as {self.get_role_display()}"


class OwnershipManager(models.Manager["Ownership"]):
    def with_members(self) -> "models.QuerySet[Ownership]":
        return self.select_related("user", "group").prefetch_related("group__members").order_by("path", "pk")


class Ownership(Held):
    """A say over a subtree. It is outside the spec, so that no change can alter who judges it."""

    cluster = models.ForeignKey(Cluster, models.CASCADE, related_name="ownerships")
    # As in the latest revision. It outlasts its queue, and counts again if that comes back.
    path = models.TextField()
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="ownerships")
    group = models.ForeignKey(Group, models.PROTECT, null=True, related_name="ownerships")

    objects = OwnershipManager()

    class Meta:
        constraints = [models.CheckConstraint(condition=_USER_OR_GROUP, name="owned_by_user_or_group")]

    def __str__(self) -> str:
        return f"{self.holder} as an owner of {self.path}"

    @property
    def members(self) -> list[User]:
        return [self.user] if self.user else list(self.group.members.all()) if self.group else []


class RevisionManager(models.Manager["Revision"]):
    def get_queryset(self) -> "models.QuerySet[Revision]":
        return super().get_queryset().defer("spec_json", "bundle")


class Revision(models.Model):
    """A published spec. It is never altered."""

    cluster = models.ForeignKey(Cluster, models.PROTECT, related_name="revisions")
    number = models.PositiveIntegerField()
    title = models.CharField(max_length=200)
    digest = models.CharField(max_length=64)
    # Text, since PostgreSQL's jsonb would reorder the queues.
    spec_json = models.TextField()
    # Stored, so that an upgrade of queueconf cannot change what was approved.
    bundle = models.BinaryField()
    # The scheduler and its version, so that a list of clusters need not read their specs.
    scheduler_title = models.CharField(max_length=100)
    approved = models.BooleanField()
    # Why an admin published it without the approvals that it needed.
    bypass_reason = models.TextField(blank=True)
    published_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    published_at = models.DateTimeField(auto_now_add=True)

    objects = RevisionManager()

    class Meta:
        base_manager_name = "objects"
        constraints = [models.UniqueConstraint(fields=["cluster", "number"], name="revision_number")]

    def __str__(self) -> str:
        return f"revision {self.number}"

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            raise TypeError("A revision is never altered.")
        super().save(**options)

    @property
    def at(self) -> str:
        """Its part of the address of a workbench page."""
        return f"revisions/{self.number}"

    @property
    def content(self) -> EvaluatedSpec:
        return evaluate_by_digest(self.digest, lambda: Spec.from_json(self.spec_json))
