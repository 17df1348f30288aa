from django.core.exceptions import PermissionDenied
from django.db import transaction

from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.audit.models import record_event
from queueconf.web.apps.people.users import lock_user


@transaction.atomic
def set_own_email(actor: User, address: str, *, wants_mail: bool) -> None:
    user = User.objects.select_for_update(no_key=True).get(pk=actor.pk)
    if not user.is_active:
        raise PermissionDenied("Your account is deactivated.")
    _set_address(actor, user, address, "their email address")
    if wants_mail != user.wants_mail:
        user.wants_mail = wants_mail
        user.save(update_fields=["wants_mail"])
        record_event(actor, "set-email", f"turned their emails {'on' if wants_mail else 'off'}")


@transaction.atomic
def set_email(actor: User, user: User, address: str) -> None:
    """For site admins. Whether to be sent mail stays the user's own choice."""
    _set_address(actor, lock_user(actor, user), address, f"the email address of {user}")


def _set_address(actor: User, user: User, address: str, whose: str) -> None:
    if address != user.email:
        user.email = address
        user.save(update_fields=["email"])
        record_event(actor, "set-email", f"set {whose} to {address}" if address else f"removed {whose}")
