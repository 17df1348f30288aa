"""What site admins do to accounts. Those that return text return the token of a one-time link."""

from collections.abc import Collection

from django.conf import settings
from django.db import transaction

from queueconf.web.apps.accounts.access import require_site_admin
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.audit.models import record_event
from queueconf.web.apps.clusters.models import Cluster
from queueconf.web.apps.people.access_events import record_on_clusters
from queueconf.web.apps.people.passwords import create_user, disconnect_identity, issue_link, revoke_credentials
from queueconf.web.common.refusals import Refused


def lock_as_site_admin(actor: User) -> None:
    """Makes site admins act one at a time, so that two cannot lock each other out."""
    require_site_admin(next((admin for admin in lock_admins() if admin == actor), User()))


def lock_admins() -> list[User]:
    # A stronger lock would hold up every row that refers to an admin, and deadlock with their action on a cluster.
    return list(User.objects.select_for_update(no_key=True).filter(is_site_admin=True).order_by("pk"))


def lock_every_cluster() -> None:
    """After `lock_as_site_admin`, before rights are taken away: no action that has checked them is then still under way."""
    list(Cluster.objects.select_for_update().order_by("pk").values_list("pk"))


@transaction.atomic
def invite(actor: User, username: str, *, is_site_admin: bool = False) -> tuple[User, str]:
    lock_as_site_admin(actor)
    user = create_user(username, is_site_admin=is_site_admin)
    record_event(actor, "invite", f"invited {user}{' as a site admin' if is_site_admin else ''}")
    return user, issue_link(user)


@transaction.atomic
def reset_password(actor: User, user: User) -> str:
    """Whoever knew the password may have made a token, so those go too."""
    user = lock_user(actor, user)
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
    user = lock_user(actor, user)
    _require_another_admin(user)
    lock_every_cluster()
    user.is_active = False
    revoked = revoke_credentials(user)  # Otherwise they would come back with the account.
    record_on_clusters(actor, user, "deactivate", f"deactivated {user}", is_lost=True)
    record_event(actor, "deactivate", f"deactivated {user}{revoked}")


@transaction.atomic
def reactivate(actor: User, user: User) -> str | None:
    """Someone who uses single sign-on needs no link."""
    user = lock_user(actor, user)
    if user.is_active:
        raise Refused(f"{user} is already active.")
    user.is_active = True
    user.save()
    record_on_clusters(actor, user, "reactivate", f"reactivated {user}")
    record_event(actor, "reactivate", f"reactivated {user}")
    return None if user.issuer else issue_link(user)


@transaction.atomic
def end_hold(actor: User, belonging: Collection[User]) -> None:
    """After a restore. Those who belong get back the password or single sign-on that the backup had."""
    lock_as_site_admin(actor)
    User.objects.filter(pk__in=[user.pk for user in belonging]).update(is_on_hold=False)
    record_event(actor, "end-hold", f"confirmed {', '.join(map(str, belonging))} after a restore")


@transaction.atomic
def set_site_admin(actor: User, user: User, *, is_site_admin: bool) -> None:
    user = lock_user(actor, user)
    if user.follows_admin_group:
        raise Refused(f"{user} is a site admin while the provider has them in {settings.ADMIN_GROUP}. Change it there.")
    if not is_site_admin:
        _require_another_admin(user)
        lock_every_cluster()
    user.is_site_admin = is_site_admin
    user.save()
    record_event(actor, "set-site-admin", f"made {user} {'a site admin' if is_site_admin else 'an ordinary user'}")


def lock_user(actor: User, user: User) -> User:
    lock_as_site_admin(actor)
    return User.objects.select_for_update(no_key=True).get(pk=user.pk)


def _require_another_admin(user: User) -> None:
    if not User.objects.able_to_sign_in().filter(is_site_admin=True).exclude(pk=user.pk).exists():
        raise Refused(f"{user} is the only site admin who can sign in. Make someone else one first.")
