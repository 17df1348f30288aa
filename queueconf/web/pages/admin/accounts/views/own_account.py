"""These views let users set their own password and email address."""

from http import HTTPStatus

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters

from queueconf.web.apps.accounts.access import current_user
from queueconf.web.apps.accounts.models import PasswordLink
from queueconf.web.apps.people import passwords
from queueconf.web.apps.people.users import set_own_email
from queueconf.web.common.forms import post_data, render_form
from queueconf.web.common.refusals import refusal_on
from queueconf.web.pages.admin.accounts.forms import ChangePasswordForm, FirstAdminForm, NewPasswordForm, OwnEmailForm


@login_not_required
@sensitive_post_parameters()
def welcome(request: HttpRequest, token: str) -> HttpResponse:
    """Lets whoever follows a one-time link choose a password, and signs them in."""
    link = PasswordLink.live(token).first()
    if link is None:
        return render(request, "admin/accounts/link_gone.html", status=HTTPStatus.GONE)
    form_class = NewPasswordForm if link.user else FirstAdminForm
    form = form_class(post_data(request), link.user)
    if form.is_valid():
        with refusal_on(form):
            chosen = form.cleaned_data
            user = passwords.redeem_link(token, password=chosen["password"], username=chosen.get("username", ""))
            login(request, user, settings.ACCOUNT_BACKEND)
            return redirect("clusters")
    return render_form(request, "admin/accounts/welcome.html", {"form": form, "person": link.user})


@sensitive_post_parameters()
def change_password(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    if user.issuer:
        raise PermissionDenied("You use single sign-on, so queueconf has no password of yours.")
    form = ChangePasswordForm(post_data(request), user)
    if form.is_valid():
        with refusal_on(form):
            passwords.change_password(user, form.cleaned_data["password"])
            update_session_auth_hash(request, user)
            messages.success(request, "Your password is changed, and you are signed out everywhere else.")
            return redirect("clusters")
    return render_form(request, "admin/accounts/password.html", {"form": form})


def own_email(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    form = OwnEmailForm(post_data(request), initial={"email": user.email, "wants_mail": user.wants_mail})
    if form.is_valid():
        address, wants_mail = form.cleaned_data["email"], form.cleaned_data["wants_mail"]
        set_own_email(user, address, wants_mail=wants_mail)
        messages.success(request, f"Your emails go to {address}." if address and wants_mail else "You get no emails.")
        return redirect("own-email")
    return render_form(request, "admin/accounts/email.html", {"form": form, "is_mail_off": not settings.MAIL_SERVER})
