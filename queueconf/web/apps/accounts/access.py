from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from queueconf.web.apps.accounts.models import User


def current_user(request: HttpRequest) -> User:
    """The middleware lets nobody else reach a view that asks."""
    assert isinstance(request.user, User)
    return request.user


def require_site_admin(user: User) -> User:
    if not (user.is_active and user.is_site_admin):
        raise PermissionDenied("Only a site admin may do this.")
    return user
