"""Finds the signed-in user, and checks that a user is a site admin."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from queueconf.web.apps.accounts.models import User


def current_user(request: HttpRequest) -> User:
    """Returns the signed-in user. The middleware has already turned anonymous visitors away."""
    assert isinstance(request.user, User)
    return request.user


def require_site_admin(user: User) -> User:
    if not (user.is_active and user.is_site_admin):
        raise PermissionDenied("Only a site admin may do this.")
    return user


def lock_admins() -> list[User]:
    return list(User.objects.locked().filter(is_site_admin=True).order_by("pk"))


def lock_as_site_admin(actor: User) -> None:
    """Checks that the actor is still a site admin. Admins then act in turn, so two cannot demote each other."""
    require_site_admin(next((admin for admin in lock_admins() if admin == actor), User()))
