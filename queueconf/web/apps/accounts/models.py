"""Defines the models for users, groups and one-time password links."""

import hashlib
from datetime import datetime, timedelta

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.auth.validators import ASCIIUsernameValidator
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone

from queueconf.core.text.words import format_count
from queueconf.web.apps.accounts.identity import LONGEST_SUBJECT, LONGEST_USERNAME, issuers_in_use

ON_HOLD_MESSAGE = (
    "Your account is on hold, since queueconf was restored from a backup. A site admin can confirm it under People. "
    "If you are the site admin, run “queueconf recover-admin” with your username on the server."
)


def hash_token(token: str) -> str:
    """Returns what is stored of a link's or an API token's secret. That is 256 random bits, so a fast hash will do."""
    return hashlib.sha256(token.encode()).hexdigest()


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username__iexact=username)

    def locked(self) -> "models.QuerySet[User]":
        # A stronger lock would hold up every row that refers to the user, and deadlock with their action on a cluster.
        return self.select_for_update(no_key=True)

    def able_to_sign_in(self) -> "models.QuerySet[User]":
        has_password = ~models.Q(password__startswith=UNUSABLE_PASSWORD_PREFIX)
        return self.filter(has_password | models.Q(issuer__in=issuers_in_use()), is_active=True, is_on_hold=False)


class User(AbstractBaseUser):
    """An account. It signs in either with a password or through single sign-on, never both."""

    username = models.CharField(max_length=LONGEST_USERNAME, unique=True, validators=[ASCIIUsernameValidator()])
    is_active = models.BooleanField(default=True)
    # Set by restoring a backup. The user cannot sign in until a site admin confirms that they should still have access.
    is_on_hold = models.BooleanField(default=False)
    # Manages users and groups, imports clusters, and is an admin of every cluster.
    is_site_admin = models.BooleanField(default=False)
    email = models.EmailField(blank=True, default="")
    wants_mail = models.BooleanField(default=True)
    # The user's identity in single sign-on, and the groups that it last reported. Empty for a user with a password.
    issuer = models.TextField(blank=True, default="")
    subject = models.CharField(max_length=LONGEST_SUBJECT, blank=True, default="")
    provider_groups = models.JSONField(blank=True, default=list)
    # When the user last signed in through single sign-on. None after a sign-in was refused.
    vouched_at = models.DateTimeField(null=True, blank=True)

    # Not stored. Names the API token through which this user acts in the present request.
    through_token = ""

    objects = UserManager()

    USERNAME_FIELD = "username"

    class Meta:
        ordering = ["username"]
        constraints = [
            models.UniqueConstraint(Lower("username"), name="username_in_any_case"),
            models.UniqueConstraint(fields=["issuer", "subject"], condition=~models.Q(issuer=""), name="one_identity"),
        ]

    @property
    def follows_admin_group(self) -> bool:
        """Returns whether QUEUECONF_ADMIN_GROUP decides if this user is a site admin."""
        return bool(self.issuer and settings.ADMIN_GROUP)

    @property
    def issuer_is_in_use(self) -> bool:
        return self.issuer in issuers_in_use()

    @property
    def lapses_at(self) -> datetime | None:
        """Returns when the user's tokens and approvals stop counting, unless they use single sign-on again before."""
        if self.issuer and self.vouched_at:
            return self.vouched_at + timedelta(days=settings.LAPSE_DAYS)
        return None

    @property
    def lapse_reason(self) -> str:
        """Returns a clause that says why the user's tokens and approvals do not count, or "" while they do.

        A provider does not tell us who has left, so only a recent sign-in shows that someone has not.
        """
        if not self.issuer:
            return ""
        if self.lapses_at is None:
            return f"single sign-on turned {self} away"
        if self.lapses_at <= timezone.now():
            return f"{self} has not used single sign-on for {format_count(settings.LAPSE_DAYS, 'day')}"
        return ""


class Group(models.Model):
    """A set of users, which can be given a role on a cluster or own a subtree of queues."""

    name = models.CharField(max_length=100)
    members = models.ManyToManyField(User, related_name="groups", blank=True)
    # If set, a user of single sign-on is a member exactly while the provider reports this group for them.
    provider_name = models.TextField(blank=True, default="")

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(Lower("name"), name="group_name_in_any_case")]

    def __str__(self) -> str:
        return self.name


class PasswordLink(models.Model):
    """Lets its holder choose a password, once. The link without a user creates the first admin."""

    token_hash = models.CharField(max_length=64, unique=True)
    user = models.OneToOneField(User, models.CASCADE, null=True, related_name="link")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Link for {self.user or 'the first admin'}"

    @classmethod
    def live(cls, token: str) -> "models.QuerySet[PasswordLink]":
        return cls.objects.filter(token_hash=hash_token(token), expires_at__gt=timezone.now())

    @property
    def expired(self) -> bool:
        return self.expires_at <= timezone.now()
