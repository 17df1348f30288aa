"""Finds, creates and updates the account of someone whom single sign-on has just authenticated."""

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from queueconf.web.apps.accounts.access import lock_admins
from queueconf.web.apps.accounts.identity import Identity, is_in_group
from queueconf.web.apps.accounts.models import ON_HOLD_MESSAGE, Group, PasswordLink, User
from queueconf.web.apps.audit.models import record_event
from queueconf.web.apps.people.access_events import record_membership
from queueconf.web.apps.people.passwords import create_user, lock_unless_reset
from queueconf.web.apps.people.users import lock_every_cluster
from queueconf.web.common.refusals import Refused


def sign_in_identity(identity: Identity, *, may_create: bool = True) -> User | None:
    """Returns the identity's account, with its groups brought up to date. The first sign-in creates it.

    Returns None if the username is taken, or `may_create` is false. The person must then prove by its password which
    account is theirs: see `connect_identity`.
    """
    with transaction.atomic():
        lock_admins()
        user = _lock_account(identity)
        if user and not user.is_active:
            raise Refused(f"The account {user} is deactivated. A site admin can reactivate it.")
        if user and user.is_on_hold:
            raise Refused(ON_HOLD_MESSAGE)
        if user is None and may_create and _is_in_required_group(identity):
            user = _create_account(identity)
        if user:
            _sync_with_provider(user, identity)
    # After the commit, so that someone who is refused still loses the groups that the provider has taken away.
    if not _is_in_required_group(identity):
        raise Refused(f"{identity.username} is not in the group {settings.REQUIRED_GROUP}, which queueconf requires.")
    return user


@transaction.atomic
def connect_identity(actor: User, identity: Identity) -> User:
    """Switches an account to single sign-on. The actor has just given their password, which this removes."""
    lock_admins()
    user = lock_unless_reset(actor)
    if other := _lock_account(identity):
        raise Refused(f"You have the account {other} by now. Sign in again.")
    if user.is_site_admin and settings.ADMIN_GROUP and not is_in_group(settings.ADMIN_GROUP, identity.groups):
        raise Refused(f"{user} would no longer be a site admin, since you are not in {settings.ADMIN_GROUP}.")
    user.issuer, user.subject, user.email = identity.issuer, identity.subject, user.email or identity.email
    user.set_unusable_password()
    PasswordLink.objects.filter(user=user).delete()
    record_event(user, "connect-account", f"gave up their password, to sign in as {identity}")
    _sync_with_provider(user, identity)
    return user


def _lock_account(identity: Identity) -> User | None:
    return User.objects.locked().filter(issuer=identity.issuer, subject=identity.subject).first()


def _is_in_required_group(identity: Identity) -> bool:
    """Applies QUEUECONF_REQUIRED_GROUP, if it is set. Members of the admin group pass too."""
    admitted = (settings.REQUIRED_GROUP, settings.ADMIN_GROUP)
    return not settings.REQUIRED_GROUP or any(is_in_group(name, identity.groups) for name in admitted)


def _create_account(identity: Identity) -> User | None:
    if User.objects.filter(username__iexact=identity.username).exists():
        return None
    user = create_user(identity.username, is_site_admin=False)
    user.issuer, user.subject, user.email = identity.issuer, identity.subject, identity.email
    record_event(user, "first-sign-in", f"got an account by signing in as {identity}")
    return user


def _sync_with_provider(user: User, identity: Identity) -> None:
    """Saves the user with the groups and the site admin status that the provider reports now."""
    mapped = Group.objects.exclude(provider_name="")
    reported = {group for group in mapped if is_in_group(group.provider_name, identity.groups)}
    current = set(mapped.filter(members=user))
    joined, left = reported - current, current - reported
    is_site_admin = is_in_group(settings.ADMIN_GROUP, identity.groups) if settings.ADMIN_GROUP else user.is_site_admin
    if left or (user.is_site_admin and not is_site_admin) or not _is_in_required_group(identity):
        lock_every_cluster()
    user.groups.add(*joined)
    user.groups.remove(*left)
    for group in joined:
        record_membership(None, group, joined=[user])
    for group in left:
        record_membership(None, group, left=[user])
    for verb, groups in (("joined", joined), ("left", left)):
        if names := ", ".join(sorted(map(str, groups))):
            record_event(user, "refresh-groups", f"{verb} {names}, as single sign-on said")
    if is_site_admin != user.is_site_admin:
        became = "a site admin" if is_site_admin else "an ordinary user"
        record_event(user, "set-site-admin", f"became {became}, as single sign-on said")
    if _is_in_required_group(identity):
        user.vouched_at = timezone.now()
    else:
        user.vouched_at = None
        user.set_unusable_password()  # It is random, and a changed password ends the user's sessions.
    user.is_site_admin, user.provider_groups = is_site_admin, identity.groups
    user.save()
