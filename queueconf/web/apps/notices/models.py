"""Defines the models for notices, and for their deliveries to each recipient."""

import uuid

from django.db import models
from django.urls import reverse
from django.utils import timezone

from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.clusters.models import Cluster


class NoticeKind(models.TextChoices):
    """What happened, named as the action that did it."""

    REQUEST_REVIEW = "request-review", "Review requested"
    APPROVE = "approve", "Approved"
    REQUEST_CHANGES = "request-changes", "Changes requested"
    COMMENT = "comment", "New comment"
    REBASE = "rebase", "Rebased"
    PUBLISH = "publish", "Published"
    BYPASS = "bypass", "Approvals bypassed"
    DISCARD = "discard", "Discarded"
    TEST = "test", "Test"


class Notice(models.Model):
    """An event to tell people about. It copies the change as it was then, since delivery may take days.

    A test notice has no cluster and no change.
    """

    at = models.DateTimeField(auto_now_add=True, db_index=True)
    kind = models.CharField(max_length=20, choices=NoticeKind)
    # "" is queueconf itself.
    actor = models.CharField(max_length=150, blank=True)
    # Completes a sentence that starts with the actor.
    summary = models.TextField()
    comment = models.TextField(blank=True)
    cluster = models.ForeignKey(Cluster, models.CASCADE, null=True, related_name="+")
    change_number = models.PositiveIntegerField(null=True)
    title = models.TextField(blank=True)
    author = models.CharField(max_length=150, blank=True)
    state = models.CharField(max_length=20, blank=True)
    digest = models.CharField(max_length=64, blank=True)
    base_number = models.PositiveIntegerField(null=True)
    revision_number = models.PositiveIntegerField(null=True)

    def __str__(self) -> str:
        return f"{self.actor or 'queueconf'} {self.summary}"

    @property
    def change_path(self) -> str:
        return reverse("change", args=[self.cluster.name, self.change_number]) if self.cluster else ""


class DeliveryOutcome(models.TextChoices):
    WAITING = "waiting"
    SENT = "sent"
    FAILED = "failed"
    DROPPED = "dropped"


class Delivery(models.Model):
    """One email to a user or, without a user, one call of the webhook."""

    # Receivers detect repeats by this id. It is random, so that restoring a backup cannot reuse one.
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    notice = models.ForeignKey(Notice, models.CASCADE, related_name="deliveries")
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    # Why this user is told.
    note = models.TextField(blank=True)
    outcome = models.CharField(max_length=10, choices=DeliveryOutcome, default=DeliveryOutcome.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    tried_at = models.DateTimeField(null=True)
    retry_at = models.DateTimeField(null=True)
    # Why the last attempt failed, or why none was made.
    problem = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Email to {self.user}" if self.user else "Webhook"

    @classmethod
    def with_failed_attempts(cls) -> "models.QuerySet[Delivery]":
        return cls.objects.filter(outcome__in=[DeliveryOutcome.WAITING, DeliveryOutcome.FAILED], attempts__gt=0)

    @property
    def is_due(self) -> bool:
        return self.outcome == DeliveryOutcome.WAITING and (self.retry_at is None or self.retry_at <= timezone.now())
