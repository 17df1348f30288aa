"""These views show the home page, import or create a cluster, and manage its Access page."""

from django.contrib import messages
from django.db.models import Count, OuterRef, Q, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from queueconf.web.apps.accounts.access import current_user, require_site_admin
from queueconf.web.apps.changes.inbox import count_waiting
from queueconf.web.apps.changes.models import UNDER_REVIEW
from queueconf.web.apps.clusters import actions
from queueconf.web.apps.clusters.access import (
    ClusterVisit,
    may_revoke,
    readable_clusters,
    require_may_revoke,
    visible_clusters,
)
from queueconf.web.apps.clusters.models import Revision, Role
from queueconf.web.apps.people.users import invite_to_cluster
from queueconf.web.common.forms import post_data, render_form
from queueconf.web.common.questions import confirm
from queueconf.web.common.refusals import refusal_as_message, refusal_on
from queueconf.web.pages.admin.accounts.password_links import render_password_link
from queueconf.web.pages.admin.clusters.forms import ColleagueForm, GrantForm
from queueconf.web.pages.common.import_form import ImportForm, NewClusterForm


@require_safe
def clusters(request: HttpRequest) -> HttpResponse:
    """Shows the home page: the clusters that the user can see, each with its latest revision."""
    user = current_user(request)
    newest = Revision.objects.filter(cluster=OuterRef("pk")).order_by("-number").values("pk")[:1]
    latest = visible_clusters(user).annotate(newest=Subquery(newest)).values("newest")
    revisions = Revision.objects.filter(pk__in=latest).select_related("cluster", "published_by")
    # Approved changes count too. It would be slow to check whether each approval still stands.
    under_review = Count("cluster__changes", filter=Q(cluster__changes__state__in=UNDER_REVIEW))
    context = {
        "revisions": revisions.annotate(under_review=under_review).order_by("cluster__name"),
        "archived_clusters": readable_clusters(user).exclude(archived_at=None),
        "waiting_count": count_waiting(user),
    }
    return render(request, "admin/clusters/list.html", context)


def import_cluster(request: HttpRequest) -> HttpResponse:
    actor = require_site_admin(current_user(request))
    form = ImportForm(post_data(request), request.FILES)
    if form.is_valid() and not form.may_be_fragment:
        with refusal_on(form, "name"):
            cluster = actions.import_cluster(actor, form.cleaned_data["name"], form.spec)
            messages.success(request, f"Imported {cluster} as revision 1.")
            for notice in form.notices:
                messages.warning(request, notice)
            return redirect("queues", cluster.name, "latest")
    return render_form(request, "admin/clusters/import.html", {"form": form})


def new_cluster(request: HttpRequest) -> HttpResponse:
    actor = require_site_admin(current_user(request))
    form = NewClusterForm(post_data(request))
    if form.is_valid():
        with refusal_on(form, "name"):
            cluster = actions.create_empty_cluster(actor, form.cleaned_data["name"], form.spec)
            return redirect("queues", cluster.name, "latest")
    return render_form(request, "admin/clusters/new.html", {"form": form})


def access(request: HttpRequest, name: str) -> HttpResponse:
    """Shows who has a role on a cluster. A POST gives one."""
    visit = ClusterVisit(request, name, Role.ADMIN if request.method == "POST" else Role.VIEWER)
    require_may_revoke(visit.user, visit.cluster)
    form = GrantForm(post_data(request))
    if form.is_valid():
        holder, role = form.cleaned_data["holder"], form.cleaned_data["role"]
        with refusal_on(form):
            if held := holder.grants.filter(cluster=visit.cluster).exclude(role=role).first():
                text = f"It takes the place of the {held.get_role_display()} role on {visit.cluster}."
                confirm(f"Give {held.holder} the {role.label} role?", text, button="Change role")
            actions.grant_role(visit.user, visit.cluster, holder, role)
            messages.success(request, f"{holder} now has the {role.label} role on {visit.cluster}.")
            return _redirect_after_role_change(visit)
    return _render_access_page(request, visit, form, ColleagueForm())


@require_POST
def invite_colleague(request: HttpRequest, name: str) -> HttpResponse:
    visit = ClusterVisit(request, name, Role.ADMIN)
    require_site_admin(visit.user)
    form = ColleagueForm(request.POST)
    if form.is_valid():
        with refusal_on(form, "username"):
            user, token = invite_to_cluster(visit.user, visit.cluster, **form.cleaned_data)
            return render_password_link(request, user, token, back=reverse("changes", args=[name]))
    return _render_access_page(request, visit, GrantForm(None), form)


@require_POST
def revoke_role(request: HttpRequest, name: str, pk: int) -> HttpResponse:
    visit = ClusterVisit(request, name)
    require_may_revoke(visit.user, visit.cluster)
    grant = get_object_or_404(visit.cluster.grants, pk=pk)
    what = f"the {grant.get_role_display()} role on {visit.cluster} from {grant.holder}"
    text = "Any role that they have in another way, such as through a group, stays."
    if grant.role >= Role.APPROVER:
        text += " Without one that may approve, their approvals of open changes stop counting."
    with refusal_as_message(request):
        confirm(f"Take {what}?", text, button="Remove role", danger=True)
        actions.revoke_role(visit.user, grant)
        messages.success(request, f"Took {what}.")
    return _redirect_after_role_change(visit)


def _render_access_page(
    request: HttpRequest, visit: ClusterVisit, grant: GrantForm, colleague: ColleagueForm
) -> HttpResponse:
    grants = visit.cluster.grants.select_related("user", "group").order_by("-role", "user__username", "group__name")
    context = {"visit": visit, "grants": grants, "form": grant, "colleague_form": colleague, "section": "access"}
    return render_form(request, "admin/clusters/access.html", context)


def _redirect_after_role_change(visit: ClusterVisit) -> HttpResponse:
    is_still_admin = may_revoke(visit.user, visit.cluster)
    return redirect("access", visit.cluster.name) if is_still_admin else redirect("clusters")
