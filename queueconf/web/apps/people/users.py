"""Invites, deactivates and promotes users, resets their passwords, and sets their email addresses.

All but `set_own_email` are for site admins. Where an action returns a string, that is the token of a one-time link.
"""

from collections.abc import Collection

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db import transaction

from queueconf.web.apps.accounts.access import lock_as_site_admin
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.audit.models import record_event
from queueconf.web.apps.clusters.actions import grant_role
from queueconf.web.apps.clusters.models import Cluster, Role
from queueconf.web.apps.people.access_events import record_on_clusters
from queueconf.web.apps.people.passwords import create_user, disconnect_identity, issue_link, revoke_credentials
from queueconf.web.common.refusals import Refused


def lock_every_cluster() -> None:
    """Waits until no action is under way on any cluster, so that none goes on with rights that it has already checked.

    Call it after `lock_as_site_admin`, and before taking rights away.
    """
    list(Cluster.objects.select_for_update().order_by("pk").values_list("pk"))


@transaction.atomic
def invite(actor: User, username: str, *, is_site_admin: bool = False) -> tuple[User, str]:
    lock_as_site_admin(actor)
    user = create_user(username, is_site_admin=is_site_admin)
    record_event(actor, "invite", f"invited {user}{' as a site admin' if is_site_admin else ''}")
    return user, issue_link(user)


@transaction.atomic
def invite_to_cluster(actor: User, cluster: Cluster, username: str, role: Role) -> tuple[User, str]:
    user, token = invite(actor, username)
    grant_role(actor, cluster, user, role)
    return user, token


@transaction.atomic
def reset_password(actor: User, user: User) -> str:
    """Removes the password or single sign-on. API tokens go too, since whoever knew the password may have made one."""
    user = _lock_user(actor, user)
    if not user.is_active:
        raise Refused(f"{user} is deactivated. Reactivate them instead.")
    if user == actor:
        raise Refused("That would sign you out before you saw the link. Change your password instead.")
    summary = f"took {user} off single sign-on" if user.issuer else f"reset the password of {user}"
    if user.issuer:
        lock_every_cluster()
    disconnect_identity(user)
    revoked = revoke_credentials(user)
    record_event(actor, "reset-password", summary + revoked)
    return issue_link(user)


@transaction.atomic
def deactivate(actor: User, user: User) -> None:
    user = _lock_user(actor, user)
    _require_another_admin(user)
    lock_every_cluster()
    user.is_active = False
    revoked = revoke_credentials(user)  # Otherwise they would come back with the account.
    record_on_clusters(actor, user, "deactivate", f"deactivated {user}", is_lost=True)
    record_event(actor, "deactivate", f"deactivated {user}{revoked}")


@transaction.atomic
def reactivate(actor: User, user: User) -> str | None:
    """Returns the token of a password link, or None for a user of single sign-on, who needs none."""
    user = _lock_user(actor, user)
    if user.is_active:
        raise Refused(f"{user} is already active.")
    user.is_active = True
    user.save()
    record_on_clusters(actor, user, "reactivate", f"reactivated {user}")
    record_event(actor, "reactivate", f"reactivated {user}")
    return None if user.issuer else issue_link(user)


@transaction.atomic
def end_hold(actor: User, users: Collection[User]) -> None:
    """Lets users who are on hold after a restore sign in again, with the password or single sign-on from the backup."""
    lock_as_site_admin(actor)
    User.objects.filter(pk__in=[user.pk for user in users]).update(is_on_hold=False)
    record_event(actor, "end-hold", f"confirmed {', '.join(map(str, users))} after a restore")


@transaction.atomic
def set_site_admin(actor: User, user: User, *, is_site_admin: bool) -> None:
    user = _lock_user(actor, user)
    if user.follows_admin_group:
        raise Refused(f"{user} is a site admin while the provider has them in {settings.ADMIN_GROUP}. Change it there.")
    if not is_site_admin:
        _require_another_admin(user)
        lock_every_cluster()
    user.is_site_admin = is_site_admin
    user.save()
    record_event(actor, "set-site-admin", f"made {user} {'a site admin' if is_site_admin else 'an ordinary user'}")


@transaction.atomic
def set_own_email(actor: User, address: str, *, wants_mail: bool) -> None:
    user = User.objects.locked().get(pk=actor.pk)
    if not user.is_active:
        raise PermissionDenied("Your account is deactivated.")
    _set_address(actor, user, address, "their email address")
    if wants_mail != user.wants_mail:
        user.wants_mail = wants_mail
        user.save(update_fields=["wants_mail"])
        record_event(actor, "set-email", f"turned their emails {'on' if wants_mail else 'off'}")


@transaction.atomic
def set_email(actor: User, user: User, address: str) -> None:
    """Sets another user's address. Whether they want mail stays their own choice."""
    _set_address(actor, _lock_user(actor, user), address, f"the email address of {user}")


def _set_address(actor: User, user: User, address: str, whose: str) -> None:
    if address != user.email:
        user.email = address
        user.save(update_fields=["email"])
        record_event(actor, "set-email", f"set {whose} to {address}" if address else f"removed {whose}")


def _lock_user(actor: User, user: User) -> User:
    lock_as_site_admin(actor)
    return User.objects.locked().get(pk=user.pk)


def _require_another_admin(user: User) -> None:
    if not User.objects.able_to_sign_in().filter(is_site_admin=True).exclude(pk=user.pk).exists():
        raise Refused(f"{user} is the only site admin who can sign in. Make someone else one first.")
