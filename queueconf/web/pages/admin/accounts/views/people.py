"""These views let site admins invite, deactivate and promote users, and edit groups."""

from django.conf import settings
from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from queueconf.core.text.words import format_count, format_list
from queueconf.web.apps.accounts.access import current_user, require_site_admin
from queueconf.web.apps.accounts.identity import issuers_in_use
from queueconf.web.apps.accounts.models import Group, User
from queueconf.web.apps.clusters.models import Grant
from queueconf.web.apps.people import groups, users
from queueconf.web.apps.people.users import set_email
from queueconf.web.common.forms import post_data, render_form
from queueconf.web.common.questions import confirm
from queueconf.web.common.refusals import Refused, refusal_as_message, refusal_on
from queueconf.web.pages.admin.accounts.forms import EmailForm, GroupForm, InviteForm
from queueconf.web.pages.admin.accounts.password_links import render_password_link
from queueconf.web.pages.workbench.badge import Badge


def people(request: HttpRequest) -> HttpResponse:
    actor = require_site_admin(current_user(request))
    form = InviteForm(post_data(request))
    if form.is_valid():
        with refusal_on(form, "username"):
            return render_password_link(request, *users.invite(actor, **form.cleaned_data), back=reverse("people"))
    all_users = User.objects.select_related("link").prefetch_related("groups")
    context = {
        "form": form,
        "people": [(user, _account_status(user)) for user in all_users],
        "any_lapsed": any(user.is_active and user.lapse_reason for user in all_users),
        "groups": Group.objects.prefetch_related("members"),
        "on_hold_count": User.objects.filter(is_on_hold=True).count(),
    }
    return render_form(request, "admin/accounts/people.html", context)


def on_hold(request: HttpRequest) -> HttpResponse:
    """Lets an admin confirm which of the accounts restored from a backup may sign in again."""
    actor = require_site_admin(current_user(request))
    held = User.objects.filter(is_on_hold=True).prefetch_related("grants__cluster", "groups__grants__cluster")
    if not held:
        return redirect("people")
    if request.method == "POST":
        ticked = request.POST.getlist("belongs")
        admitted = [user for user in held if str(user.pk) in ticked]
        with refusal_as_message(request):
            if not admitted:
                raise Refused("Tick those who still belong first.")
            names = format_list(list(map(str, admitted)), 20)
            text = f"{names} can then sign in again, with the passwords and rights of the backup."
            confirm(f"Let {format_count(len(admitted), 'account')} in?", text, button="Let them in")
            users.end_hold(actor, admitted)
            messages.success(request, f"{len(admitted):,} let in, {len(held) - len(admitted):,} still on hold.")
            return redirect("people")
    return render(request, "admin/accounts/on_hold.html", {"people": [(user, _grants_of(user)) for user in held]})


def user_email(request: HttpRequest, pk: int) -> HttpResponse:
    actor, user = _actor_and_user(request, pk)
    form = EmailForm(post_data(request), initial={"email": user.email})
    if form.is_valid():
        set_email(actor, user, form.cleaned_data["email"])
        return redirect("people")
    context = {"form": form, "person": user, "is_mail_off": not settings.MAIL_SERVER}
    return render_form(request, "admin/accounts/email.html", context)


@require_POST
def reset_password(request: HttpRequest, pk: int) -> HttpResponse:
    actor, user = _actor_and_user(request, pk)
    with refusal_as_message(request):
        if user.issuer:
            text = (
                f"{_sign_out_warning(user)} They lose what the provider's groups gave, and need the link to a password."
            )
            confirm(f"Take {user} off single sign-on?", text, button="Use a password", danger=True)
        elif user.has_usable_password():
            text = f"{_sign_out_warning(user)} They need the new link to get back in."
            confirm(f"Reset the password of {user}?", text, button="Reset password", danger=True)
        elif user.is_on_hold:
            confirm(f"Let {user} in?", "The link ends their hold, with the rights of the backup.", button="New link")
        token = users.reset_password(actor, user)
        messages.success(request, f"Only this link lets {user} in now. They have no session and no API token.")
        return render_password_link(request, user, token, back=reverse("people"))
    return redirect("people")


@require_POST
def deactivate(request: HttpRequest, pk: int) -> HttpResponse:
    actor, user = _actor_and_user(request, pk)
    with refusal_as_message(request):
        text = f"{_sign_out_warning(user)} Their approvals of open changes stop counting."
        confirm(f"Deactivate {user}?", text, button="Deactivate", danger=True)
        users.deactivate(actor, user)
        messages.success(request, f"{user} is deactivated and signed out, and has no API token.")
    return redirect("people")


@require_POST
def reactivate(request: HttpRequest, pk: int) -> HttpResponse:
    actor, user = _actor_and_user(request, pk)
    with refusal_as_message(request):
        rights = "are a site admin again" if user.is_site_admin else "get back their roles and groups"
        confirm(f"Reactivate {user}?", f"They {rights}. Their old API tokens stay revoked.", button="Reactivate")
        if token := users.reactivate(actor, user):
            messages.success(request, f"{user} is active again.")
            return render_password_link(request, user, token, back=reverse("people"))
        messages.success(request, f"{user} can use single sign-on again.")
    return redirect("people")


@require_POST
def set_site_admin(request: HttpRequest, pk: int) -> HttpResponse:
    actor, user = _actor_and_user(request, pk)
    is_site_admin = request.POST.get("is_site_admin") == "yes"
    with refusal_as_message(request):
        if is_site_admin:
            text = "They can then manage everyone's account, and are an admin of every cluster."
            confirm(f"Make {user} a site admin?", text, button="Make admin")
        else:
            text = "They keep only the roles that they or their groups have on each cluster."
            if user == actor:
                text = "That is you. You lose this page, and only another site admin can give it back."
            confirm(f"Remove {user} as a site admin?", text, button="Remove admin", danger=True)
        users.set_site_admin(actor, user, is_site_admin=is_site_admin)
        messages.success(request, f"{user} is {'now' if is_site_admin else 'no longer'} a site admin.")
        if user == actor:
            return redirect("clusters")
    return redirect("people")


def edit_group(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    actor = require_site_admin(current_user(request))
    group = None if pk is None else get_object_or_404(Group, pk=pk)
    form = GroupForm(post_data(request), initial=model_to_dict(group) if group else {})
    if not (issuers_in_use() or (group and group.provider_name)):
        del form.fields["provider_name"]
    if form.is_valid():
        with refusal_on(form, "name"):
            saved = groups.save_group(actor, group, **form.cleaned_data)
            messages.success(request, f"Saved the group {saved}, with {format_count(saved.members.count(), 'member')}.")
            return redirect("people")
    provider_groups = sorted(
        {name for names in User.objects.values_list("provider_groups", flat=True) for name in names}
    )
    return render_form(
        request, "admin/accounts/group.html", {"form": form, "group": group, "provider_groups": provider_groups}
    )


@require_POST
def delete_group(request: HttpRequest, pk: int) -> HttpResponse:
    actor, group = require_site_admin(current_user(request)), get_object_or_404(Group, pk=pk)
    with refusal_as_message(request):
        groups.delete_group(actor, group)
        messages.success(request, f"The group {group} is deleted.")
        return redirect("people")
    return redirect("group", pk)


def _actor_and_user(request: HttpRequest, pk: int) -> tuple[User, User]:
    return require_site_admin(current_user(request)), get_object_or_404(User, pk=pk)


def _account_status(user: User) -> Badge:
    if not user.is_active:
        return Badge("deactivated")
    if user.is_on_hold:
        return Badge("on hold", "amber")
    if user.issuer:
        text, colour = ("single sign-on", "green") if user.issuer_is_in_use else ("provider not in use", "red")
        return Badge(text, colour, tooltip=f"{user.subject} at {user.issuer}")
    if user.has_usable_password():
        return Badge("active", "green")
    if hasattr(user, "link"):
        return Badge("link expired", "red") if user.link.expired else Badge("has a link", "amber")
    return Badge("needs a link", "red")


def _grants_of(user: User) -> list[Grant]:
    return [*user.grants.all(), *(grant for group in user.groups.all() for grant in group.grants.all())]


def _sign_out_warning(user: User) -> str:
    if tokens := [token.name for token in user.tokens.live()]:
        return f"They are signed out at once, and their API tokens are revoked for good: {format_list(tokens, 10)}."
    return "They are signed out at once."
