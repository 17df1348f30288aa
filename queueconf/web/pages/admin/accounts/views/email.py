"""Where a user's notices go."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from queueconf.web.apps.accounts.access import current_user, require_site_admin
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.people.email import set_email, set_own_email
from queueconf.web.common.forms import post_data, render_form
from queueconf.web.pages.admin.accounts.forms import EmailForm, OwnEmailForm


def own_email(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    form = OwnEmailForm(post_data(request), initial={"email": user.email, "wants_mail": user.wants_mail})
    if form.is_valid():
        address, wants_mail = form.cleaned_data["email"], form.cleaned_data["wants_mail"]
        set_own_email(user, address, wants_mail=wants_mail)
        messages.success(request, f"Your emails go to {address}." if address and wants_mail else "You get no emails.")
        return redirect("own-email")
    return render_form(request, "admin/accounts/email.html", {"form": form, "is_off": not settings.MAIL_SERVER})


def user_email(request: HttpRequest, pk: int) -> HttpResponse:
    actor, user = require_site_admin(current_user(request)), get_object_or_404(User, pk=pk)
    form = EmailForm(post_data(request), initial={"email": user.email})
    if form.is_valid():
        set_email(actor, user, form.cleaned_data["email"])
        return redirect("people")
    context = {"form": form, "person": user, "is_off": not settings.MAIL_SERVER}
    return render_form(request, "admin/accounts/email.html", context)
