"""Accounts that use single sign-on. Their actor is whoever the provider has just vouched for."""

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from queueconf.web.apps.accounts.identity import Identity, is_in_group
from queueconf.web.apps.accounts.models import ON_HOLD_MESSAGE, Group, PasswordLink, User
from queueconf.web.apps.audit.models import record_event
from queueconf.web.apps.people.access_events import record_membership
from queueconf.web.apps.people.passwords import create_user, lock_unless_reset
from queueconf.web.apps.people.users import lock_admins, lock_every_cluster
from queueconf.web.common.refusals import Refused


def sign_in_identity(identity: Identity, *, may_create: bool = True) -> User | None:
    """Their account, with its groups refreshed. None where they must first prove which account is theirs."""
    with transaction.atomic():
        lock_admins()
        user = _account_of(identity)
        if user and not user.is_active:
            raise Refused(f"The account {user} is deactivated. A site admin can reactivate it.")
        if user and user.is_on_hold:
            raise Refused(ON_HOLD_MESSAGE)
        if user is None and may_create and _is_welcome(identity):
            user = _create(identity)
        if user:
            _refresh(user, identity)
    # After the commit, so that whoever is turned away has still lost what the provider took.
    if not _is_welcome(identity):
        raise Refused(f"{identity.username} is not in the group {settings.REQUIRED_GROUP}, which queueconf requires.")
    return user


@transaction.atomic
def connect_identity(actor: User, identity: Identity) -> User:
    """The actor has just given their password, which this takes away."""
    lock_admins()
    user = lock_unless_reset(actor)
    if other := _account_of(identity):
        raise Refused(f"You have the account {other} by now. Sign in again.")
    if user.is_site_admin and settings.ADMIN_GROUP and not is_in_group(settings.ADMIN_GROUP, identity.groups):
        raise Refused(f"{user} would no longer be a site admin, since you are not in {settings.ADMIN_GROUP}.")
    user.issuer, user.subject, user.email = identity.issuer, identity.subject, user.email or identity.email
    user.set_unusable_password()
    PasswordLink.objects.filter(user=user).delete()
    record_event(user, "connect-account", f"gave up their password, to sign in as {_described(identity)}")
    _refresh(user, identity)
    return user


def _account_of(identity: Identity) -> User | None:
    return User.objects.select_for_update(no_key=True).filter(issuer=identity.issuer, subject=identity.subject).first()


def _is_welcome(identity: Identity) -> bool:
    admitted = (settings.REQUIRED_GROUP, settings.ADMIN_GROUP)
    return not settings.REQUIRED_GROUP or any(is_in_group(name, identity.groups) for name in admitted)


def _create(identity: Identity) -> User | None:
    if User.objects.filter(username__iexact=identity.username).exists():
        return None
    user = create_user(identity.username, is_site_admin=False)
    user.issuer, user.subject, user.email = identity.issuer, identity.subject, identity.email
    record_event(user, "first-sign-in", f"got an account by signing in as {_described(identity)}")
    return user


def _refresh(user: User, identity: Identity) -> None:
    mapped = Group.objects.exclude(provider_name="")
    due = {group for group in mapped if is_in_group(group.provider_name, identity.groups)}
    held = set(mapped.filter(members=user))
    is_site_admin = is_in_group(settings.ADMIN_GROUP, identity.groups) if settings.ADMIN_GROUP else user.is_site_admin
    if held - due or is_site_admin < user.is_site_admin or not _is_welcome(identity):
        lock_every_cluster()
    user.groups.add(*due - held)
    user.groups.remove(*held - due)
    for group in due - held:
        record_membership(None, group, joined=[user], left=[])
    for group in held - due:
        record_membership(None, group, joined=[], left=[user])
    for verb, groups in (("joined", due - held), ("left", held - due)):
        if groups:
            record_event(
                user, "refresh-groups", f"{verb} {', '.join(sorted(map(str, groups)))}, as single sign-on said"
            )
    if is_site_admin != user.is_site_admin:
        became = "a site admin" if is_site_admin else "an ordinary user"
        record_event(user, "set-site-admin", f"became {became}, as single sign-on said")
    if _is_welcome(identity):
        user.vouched_at = timezone.now()
    else:
        user.vouched_at = None
        user.set_unusable_password()  # A new one, which ends their sessions.
    user.is_site_admin, user.provider_groups = is_site_admin, identity.groups
    user.save()


def _described(identity: Identity) -> str:
    return f"{identity.subject} at {identity.issuer}"
