"""Defines the model for API tokens, and their scopes."""

from datetime import datetime

from django.db import models
from django.db.models import Q
from django.utils import timezone

from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.clusters.models import Cluster


class TokenScope(models.TextChoices):
    """What a token may be used for. Its owner needs the matching role too."""

    READ = "read", "read, simulate and download"
    COMMENT = "comment", "comment on changes"
    PROPOSE = "propose", "open, edit and close changes, and request review"
    APPROVE = "approve", "approve, and request changes"
    PUBLISH = "publish", "publish approved changes"
    DEPLOY = "deploy", "mark a revision as deployed"
    IMPORT = "import", "create clusters"


def usable_token_filter(now: datetime) -> Q:
    return Q(revoked_at=None, expires_at__gt=now, user__is_active=True)


class TokenManager(models.Manager["Token"]):
    def live(self) -> "models.QuerySet[Token]":
        return self.filter(usable_token_filter(timezone.now()))


class Token(models.Model):
    """Lets a program act as its owner. Only the hash of its secret is stored."""

    user = models.ForeignKey(User, models.PROTECT, related_name="tokens")
    name = models.CharField(max_length=60)
    secret_hash = models.CharField(max_length=64, unique=True)
    # How the secret starts, to tell which token a secret that was found somewhere belongs to.
    hint = models.CharField(max_length=20)
    scopes = models.JSONField(default=list)
    # None for every cluster that its owner sees.
    cluster = models.ForeignKey(Cluster, models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True)
    used_at = models.DateTimeField(null=True)

    objects = TokenManager()

    def __str__(self) -> str:
        return f"{self.name} ({self.hint})"

    @property
    def inactive_reason(self) -> str:
        if self.revoked_at or not self.user.is_active:
            return "revoked"
        return "expired" if self.expires_at <= timezone.now() else ""
