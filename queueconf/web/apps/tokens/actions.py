"""Creates and revokes API tokens, and records when each was last used."""

import secrets
from collections.abc import Collection
from contextlib import suppress
from datetime import timedelta

from django.core.exceptions import PermissionDenied
from django.db import DatabaseError, transaction
from django.utils import timezone

from queueconf.web.apps.accounts.access import lock_as_site_admin
from queueconf.web.apps.accounts.models import User, hash_token
from queueconf.web.apps.audit.models import record_event
from queueconf.web.apps.clusters.access import require_role
from queueconf.web.apps.clusters.models import Cluster, Role
from queueconf.web.apps.people.passwords import lock_unless_reset
from queueconf.web.apps.tokens.models import Token, TokenScope
from queueconf.web.common.refusals import Refused
from queueconf.web.common.transactions import impatient_transaction

LONGEST_LIFE_IN_DAYS = 365
PREFIX = "qct_"


@transaction.atomic
def create_token(
    actor: User, name: str, scopes: Collection[str], *, days: int, cluster: Cluster | None = None
) -> tuple[Token, str]:
    """Returns the new token and its secret. Only a hash is stored, so the secret cannot be shown again."""
    # Locked, so that neither a deactivation nor a reset can miss the new token.
    if not User.objects.locked().get(pk=actor.pk).is_active:
        raise PermissionDenied("Your account has been deactivated.")
    lock_unless_reset(actor)
    if cluster:
        require_role(actor, cluster, Role.VIEWER)
    if not 1 <= days <= LONGEST_LIFE_IN_DAYS:
        raise Refused(f"A token lasts from 1 to {LONGEST_LIFE_IN_DAYS} days.")
    if cluster and TokenScope.IMPORT in scopes:
        raise Refused("A token for one cluster cannot create others. Leave out import, or choose all clusters.")
    if Token.objects.live().filter(user=actor, name=name).exists():
        raise Refused(f"You already have a token named {name}. Choose another name, or revoke that one.")
    secret = PREFIX + secrets.token_hex(32)
    token = Token.objects.create(
        user=actor,
        name=name,
        secret_hash=hash_token(secret),
        hint=secret[: len(PREFIX) + 8],
        scopes=[scope for scope in TokenScope.values if scope in scopes or scope == TokenScope.READ],
        cluster=cluster,
        expires_at=timezone.now() + timedelta(days=days),
    )
    allowed = f"{', '.join(token.scopes)} on {cluster or 'all their clusters'}"
    record_event(actor, "create-token", f"made the token {token}, to {allowed} until {token.expires_at:%Y-%m-%d}")
    return token, secret


@transaction.atomic
def revoke_token(actor: User, token: Token) -> None:
    """Revokes a token, as its owner or as a site admin. It does nothing the second time."""
    if token.user != actor:
        lock_as_site_admin(actor)
    if Token.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now()):
        whose = "" if token.user == actor else f" of {token.user}"
        record_event(actor, "revoke-token", f"revoked the token {token}{whose}")


def record_token_use(token: Token) -> None:
    """Updates `used_at`, at most once a minute. It gives up rather than make a request wait for a writer, or fail."""
    now = timezone.now()
    if token.used_at is None or now - token.used_at > timedelta(minutes=1):
        with suppress(DatabaseError), impatient_transaction():
            Token.objects.filter(pk=token.pk).update(used_at=now)
