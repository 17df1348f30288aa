"""Sets passwords, and issues the one-time links through which people choose one.

A link's token is returned once, and only its hash is stored. The functions without a transaction of their own are parts
of other actions, and check no permission.
"""

import secrets
from datetime import timedelta

from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from queueconf.core.text.words import format_count
from queueconf.web.apps.accounts import throttle
from queueconf.web.apps.accounts.models import PasswordLink, User, hash_token
from queueconf.web.apps.audit.models import record_event
from queueconf.web.apps.people.access_events import record_membership
from queueconf.web.common.refusals import Refused

LINK_LIFETIME = timedelta(days=3)


def issue_link(user: User | None) -> str:
    """Returns the token of a new link, which replaces the user's earlier one. None makes the first admin's link."""
    token = secrets.token_urlsafe(32)
    PasswordLink.objects.filter(user=user).delete()
    PasswordLink.objects.create(user=user, token_hash=hash_token(token), expires_at=timezone.now() + LINK_LIFETIME)
    return token


def create_user(username: str, *, is_site_admin: bool) -> User:
    if User.objects.filter(username__iexact=username).exists():
        raise Refused(f"There is already a user named {username}.")
    user = User(username=username, is_site_admin=is_site_admin, password=make_password(None))
    try:
        user.clean_fields()
    except ValidationError as error:
        raise Refused(" ".join(error.messages)) from None
    user.save()
    return user


def lock_unless_reset(actor: User) -> User:
    """Locks and reloads the actor, and refuses if their password has been reset since they gave it.

    So no action can undo a reset or a deactivation that came in between.
    """
    user = User.objects.locked().filter(pk=actor.pk, password=actor.password).first()
    if user is None:
        raise Refused("Your password was reset in the meantime.")
    return user


def disconnect_identity(user: User) -> None:
    """Takes a user off single sign-on, and out of the groups and the admin status that came from the provider.

    No sign-in would update those any more. Call `revoke_credentials` next, which saves the user.
    """
    if user.issuer:
        for group in user.groups.exclude(provider_name=""):
            user.groups.remove(group)
            record_membership(None, group, left=[user])
        user.is_site_admin = user.is_site_admin and not user.follows_admin_group
        user.issuer, user.subject, user.provider_groups, user.vouched_at = "", "", [], None


def revoke_credentials(user: User) -> str:
    """Saves the user with no password, session, link or API token. That leaves nothing to keep on hold.

    Returns a clause about the tokens for the audit log, or "" if there were none.
    """
    user.set_unusable_password()  # It is random, and a changed password ends the user's sessions.
    user.is_on_hold = False
    user.save()
    PasswordLink.objects.filter(user=user).delete()
    now = timezone.now()
    # Not `Token.objects.live()`, which would miss the tokens of a user who has just been deactivated.
    count = user.tokens.filter(revoked_at=None, expires_at__gt=now).update(revoked_at=now)
    return f", which revoked {format_count(count, 'API token')}" if count else ""


@transaction.atomic
def issue_first_admin_link() -> str | None:
    """Returns the token of a link that creates the first admin, or None if there is one. For a server command."""
    if _has_admin():
        return None
    record_event(None, "offer-first-admin", "made a link that creates the first admin")
    return issue_link(None)


@transaction.atomic
def recover_admin(username: str | None) -> tuple[User, str]:
    """Makes the user an active site admin with no credentials, and returns them with the token of a new link.

    It checks no permission: it is for a server command, whose user could change the database anyway.
    """
    if username is None:
        admins = list(User.objects.filter(is_site_admin=True, is_active=True).values_list("username", flat=True))
        if len(admins) != 1:
            known = f"The admins are {', '.join(admins)}." if admins else "There is no admin yet."
            raise Refused(f"{known} Name the user to recover or create.")
        username = admins[0]
    user = User.objects.locked().filter(username__iexact=username).first()
    user = user or create_user(username, is_site_admin=True)
    disconnect_identity(user)
    user.is_active = user.is_site_admin = True
    revoked = revoke_credentials(user)
    throttle.lift_lockout(user.username)
    record_event(None, "recover-admin", f"recovered {user} as a site admin{revoked}")
    return user, issue_link(user)


@transaction.atomic
def redeem_link(token: str, *, password: str, username: str = "") -> User:
    """Uses up a link to set a password. `username` is only for the first admin's link, which has no user yet."""
    link = PasswordLink.live(token).select_for_update().first()
    if link is None or (link.user is None and _has_admin()):
        raise Refused("This link has been used or has expired.")
    user = link.user or create_user(username, is_site_admin=True)
    link.delete()
    user.set_password(password)
    user.save(update_fields=["password"])
    record_event(user, "redeem-link", "chose a password")
    return user


@transaction.atomic
def change_password(actor: User, password: str) -> None:
    lock_unless_reset(actor)
    actor.set_password(password)
    actor.save(update_fields=["password"])
    PasswordLink.objects.filter(user=actor).delete()
    record_event(actor, "change-password", "changed their password")


def _has_admin() -> bool:
    return User.objects.able_to_sign_in().filter(is_site_admin=True).exists()
