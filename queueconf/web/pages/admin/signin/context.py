"""Tells every template which kinds of single sign-on are configured, as a context processor."""

from django.conf import settings
from django.http import HttpRequest


def single_sign_on(request: HttpRequest) -> dict[str, object]:
    return {
        "has_oidc": bool(settings.SIGN_IN_PROVIDER),
        "has_proxy": bool(settings.SIGN_IN_PROXY),
        "lapse_days": settings.LAPSE_DAYS,
    }
