"""These views sign a user in by password or single sign-on, and connect the latter to an existing account."""

from dataclasses import asdict
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.debug import sensitive_post_parameters

from queueconf.web.apps.accounts.identity import Identity
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.people import identities
from queueconf.web.apps.signin import proxy
from queueconf.web.apps.signin.reporting import explain_sign_in_failures
from queueconf.web.common.forms import post_data, render_form
from queueconf.web.common.locations import safe_redirect_path, site_origin
from queueconf.web.common.refusals import refusal_on
from queueconf.web.pages.admin.accounts.forms import SignInForm

# Groups are refreshed only at a sign-in, so this is how long someone keeps what the provider has taken away.
SESSION_LIFETIME = timedelta(hours=12)
TIME_TO_CONNECT = timedelta(minutes=15)
PENDING_IDENTITY_KEY = "identity_to_connect"


class SignInView(LoginView):
    """Shows the password form, with links to single sign-on where that is configured."""

    template_name = "admin/signin/sign_in.html"
    form_class = SignInForm

    def get(self, request: HttpRequest, *arguments: Any, **options: Any) -> HttpResponse:
        # Without `next`, the user has just signed out or wants the form, so the proxy does not sign them in.
        if "next" in request.GET and proxy.username_from_headers(request):
            return redirect(f"{reverse('proxy-sign-in')}?{urlencode({'next': request.GET['next']})}")
        return super().get(request, *arguments, **options)

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(**context, proxy_user=proxy.username_from_headers(self.request))


@login_not_required
@explain_sign_in_failures
def oidc_sign_in(request: HttpRequest) -> HttpResponse:
    if not settings.SIGN_IN_PROVIDER:
        return redirect("sign-in")
    from queueconf.web.apps.signin import oidc

    request.session.clear_expired()  # Every anonymous visit here creates a session.
    return oidc.begin(request, settings.SIGN_IN_PROVIDER, _callback_url(request))


@login_not_required
@explain_sign_in_failures
def oidc_callback(request: HttpRequest) -> HttpResponse:
    if not settings.SIGN_IN_PROVIDER:
        return redirect("sign-in")
    from queueconf.web.apps.signin import oidc

    identity = oidc.finish(request, settings.SIGN_IN_PROVIDER, _callback_url(request))
    return _sign_in_or_connect(request, identity, request.session.get("oidc_login_next") or "")


@login_not_required
@explain_sign_in_failures
def proxy_sign_in(request: HttpRequest) -> HttpResponse:
    if not settings.SIGN_IN_PROXY:
        return redirect("sign-in")
    return _sign_in_or_connect(
        request, proxy.identity_from_headers(request, settings.SIGN_IN_PROXY), request.GET.get("next", "")
    )


@login_not_required
@sensitive_post_parameters()
def connect(request: HttpRequest) -> HttpResponse:
    """Connects a single sign-on identity to an existing account, once the user has given that account's password."""
    pending = request.session.get(PENDING_IDENTITY_KEY)
    if not pending or pending["until"] < timezone.now().timestamp():
        messages.error(request, "No single sign-on is waiting for an account. Start again.")
        return redirect("sign-in")
    identity = Identity(**pending["identity"])
    form = SignInForm(
        request, post_data(request), initial={"username": request.user.get_username() or identity.username}
    )
    if form.is_valid():
        with refusal_on(form):
            user = form.get_user()
            assert isinstance(user, User)
            response = _start_session(request, identities.connect_identity(user, identity), pending["next"])
            messages.success(request, f"{user} now uses single sign-on, and has no password.")
            return response
    return render_form(request, "admin/signin/connect.html", {"form": form, "identity": identity})


def _sign_in_or_connect(request: HttpRequest, identity: Identity, next_path: str) -> HttpResponse:
    """Signs in the identity's user. If it must first be connected to an account, it is kept in the session for that."""
    # A user who is signed in by password must not get a second account, which could approve the first one's changes.
    has_password = isinstance(request.user, User) and not request.user.issuer
    if user := identities.sign_in_identity(identity, may_create=not has_password):
        return _start_session(request, user, next_path)
    until = (timezone.now() + TIME_TO_CONNECT).timestamp()
    request.session[PENDING_IDENTITY_KEY] = {"identity": asdict(identity), "next": next_path, "until": until}
    return redirect("connect-account")


def _start_session(request: HttpRequest, user: User, next_path: str) -> HttpResponse:
    request.session.pop(PENDING_IDENTITY_KEY, None)
    login(request, user, settings.ACCOUNT_BACKEND)
    request.session.set_expiry(SESSION_LIFETIME)
    return redirect(safe_redirect_path(next_path, reverse("clusters")))


def _callback_url(request: HttpRequest) -> str:
    return site_origin(request) + reverse("oidc-callback")
