"""Builds the one-time link with which a user chooses a password, and shows it to the admin who made it."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.people.passwords import LINK_LIFETIME
from queueconf.web.common.locations import site_origin


def password_link_url(origin: str, token: str) -> str:
    return (settings.PUBLIC_URL or origin) + reverse("welcome", args=[token])


def render_password_link(request: HttpRequest, user: User, token: str, *, back: str) -> HttpResponse:
    """Answers a POST with the link. There is no redirect, since the token would have to be stored for it."""
    link = password_link_url(site_origin(request), token)
    context = {
        "person": user,
        "link": link,
        "days": LINK_LIFETIME.days,
        "back": back,
        "has_no_public_url": not settings.PUBLIC_URL,
    }
    return render(request, "admin/accounts/link.html", context)
