"""These views let users manage their own API tokens, and site admins everyone's."""

from django.contrib import messages
from django.core.paginator import Page
from django.db.models import Case, QuerySet, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from queueconf.web.apps.accounts.access import current_user, require_site_admin
from queueconf.web.apps.tokens import actions
from queueconf.web.apps.tokens.models import Token, usable_token_filter
from queueconf.web.common.forms import post_data, render_form
from queueconf.web.common.locations import next_url, requested_page, site_origin
from queueconf.web.common.questions import confirm
from queueconf.web.common.refusals import refusal_as_message, refusal_on
from queueconf.web.pages.admin.tokens.forms import TokenForm


def tokens(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    form = TokenForm(post_data(request), user)
    if form.is_valid():
        with refusal_on(form):
            token, secret = actions.create_token(user, **form.cleaned_data)
            # There is no redirect, since the secret would have to be stored for the next request.
            return render(
                request, "admin/tokens/secret.html", {"token": token, "secret": secret, "origin": site_origin(request)}
            )
    return render_form(
        request, "admin/tokens/tokens.html", {"form": form, "page": _token_page(request, user.tokens.all())}
    )


@require_safe
def all_tokens(request: HttpRequest) -> HttpResponse:
    require_site_admin(current_user(request))
    return render(
        request,
        "admin/tokens/tokens.html",
        {"shows_all_users": True, "page": _token_page(request, Token.objects.all())},
    )


@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    actor, token = current_user(request), get_object_or_404(Token, pk=pk)
    if token.user != actor:
        require_site_admin(actor)
    with refusal_as_message(request):
        text = f"Whatever uses this token of {token.user} stops working at once, and for good."
        confirm(f"Revoke {token.name}?", text, button="Revoke", danger=True)
        actions.revoke_token(actor, token)
        messages.success(request, f"The token {token} no longer works.")
    return redirect(next_url(request, reverse("tokens")))


def _token_page(request: HttpRequest, tokens: QuerySet[Token]) -> Page[Token]:
    """Returns a page of the tokens, with those that still work first."""
    has_ended = Case(When(usable_token_filter(timezone.now()), then=0), default=1)
    ordered = tokens.select_related("user", "cluster").order_by(has_ended, "user__username", "-pk")
    return requested_page(request, ordered, per_page=100)
