"""Defines the models for clusters, revisions, roles and the owners of subtrees."""

from functools import cached_property
from typing import Any

from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower

from queueconf.core.spec.model import Spec
from queueconf.evaluation.evaluated_spec import EvaluatedSpec, StoredAs, evaluate_stored
from queueconf.web.apps.accounts.models import Group, User
from queueconf.web.common.compressed import CompressedBinaryField, CompressedTextField


class Role(models.IntegerChoices):
    """What a user may do on a cluster. Each role includes the lower ones."""

    VIEWER = 10, "viewer"
    EDITOR = 20, "editor"
    APPROVER = 30, "approver"
    ADMIN = 40, "admin"


class ClusterQuerySet(models.QuerySet["Cluster"]):
    def named(self, name: str) -> "ClusterQuerySet":
        """Finds the cluster that has this name, or had it before a rename."""
        return self.filter(Q(name=name) | Q(pk__in=FormerName.objects.filter(name=name).values("cluster")))


class Cluster(models.Model):
    """One scheduler whose configuration is managed here, as a numbered series of revisions."""

    name = models.SlugField(max_length=60, unique=True)
    # A copy of what all its specs say, so that menus need not read a spec.
    scheduler = models.CharField(max_length=40, default="yarn")
    is_example = models.BooleanField(default=False)
    approvals_needed = models.PositiveSmallIntegerField(default=1)
    # While it is set, the cluster is read-only.
    archived_at = models.DateTimeField(null=True)

    objects = ClusterQuerySet.as_manager()

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(Lower("name"), name="cluster_name_in_any_case")]

    def __str__(self) -> str:
        return self.name

    @cached_property
    def latest(self) -> "Revision":
        return self.revisions.latest("number")

    def read_spec(self, revision: int) -> Spec:
        """Parses a revision's spec. Unlike `Revision.content`, it does not evict what pages use from the cache."""
        return Spec.from_json(self.revisions.values_list("spec_json", flat=True).get(number=revision))

    def has_or_had_name(self, name: str) -> bool:
        return name == self.name or self.former_names.filter(name=name).exists()


class FormerName(models.Model):
    """A name that a cluster had before a rename. It still leads to that cluster, and no other can take it."""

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

    # If the cluster was an example, the name of its scheduler.
    example_of = models.CharField(max_length=40, blank=True)
    # Set once the database has been vacuumed, so that its files no longer hold the deleted rows.
    is_compacted = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"deletion {self.pk}"


class HeldByUserOrGroup(models.Model):
    user: "models.ForeignKey[User | None, User | None]"
    group: "models.ForeignKey[Group | None, Group | None]"

    class Meta:
        abstract = True

    @property
    def holder(self) -> str:
        """Names the user or the group, for use in a sentence."""
        return str(self.user) if self.user else f"the group {self.group}"


_USER_OR_GROUP = Q(user__isnull=True, group__isnull=False) | Q(user__isnull=False, group__isnull=True)


class Grant(HeldByUserOrGroup):
    """The role of a user or a group on a cluster."""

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


class Ownership(HeldByUserOrGroup):
    """Makes a user or a group an owner of a subtree of queues, whose approval a change to that subtree may need.

    It is kept outside the spec, so that a change cannot alter who must approve it.
    """

    cluster = models.ForeignKey(Cluster, models.CASCADE, related_name="ownerships")
    # The queue's path in the latest revision. The row stays if the queue is removed, and applies again if it returns.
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
        if self.group:
            return list(self.group.members.all())
        return [self.user] if self.user else []


class RevisionManager(models.Manager["Revision"]):
    """Loads the spec and the bundle, which are large, only when they are used."""

    def get_queryset(self) -> "models.QuerySet[Revision]":
        return super().get_queryset().defer("spec_json", "bundle")


class Revision(models.Model):
    """A published spec. It is never altered."""

    cluster = models.ForeignKey(Cluster, models.PROTECT, related_name="revisions")
    number = models.PositiveIntegerField()
    title = models.CharField(max_length=200)
    digest = models.CharField(max_length=64)
    # Text, since PostgreSQL's jsonb would reorder the queues.
    spec_json = CompressedTextField()
    # Stored, so that an upgrade of queueconf cannot change what was approved.
    bundle = CompressedBinaryField()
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
        """Returns the part of a page's URL that selects this revision."""
        return f"revisions/{self.number}"

    @property
    def content(self) -> EvaluatedSpec:
        stored_as = StoredAs(self.cluster_id, self.digest)
        return evaluate_stored(self.digest, stored_as, lambda: Spec.from_json(self.spec_json))
