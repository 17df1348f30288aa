"""These views show a cluster's Manage page, and handle its buttons."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from queueconf.web.apps.accounts.access import require_site_admin
from queueconf.web.apps.clusters.access import ClusterVisit
from queueconf.web.apps.lifecycle import actions
from queueconf.web.common.forms import code_input, post_data, render_form
from queueconf.web.common.questions import confirm
from queueconf.web.common.refusals import refusal_as_message, refusal_on
from queueconf.web.pages.common.import_form import ClusterNameForm


class DeleteClusterForm(forms.Form):
    typed_name = forms.CharField(label="Type its name to confirm", widget=code_input())


def manage(request: HttpRequest, name: str) -> HttpResponse:
    """Shows the page. A POST renames the cluster."""
    visit = _visit_as_site_admin(request, name)
    form = ClusterNameForm(post_data(request), initial={"name": visit.cluster.name})
    if form.is_valid():
        with refusal_on(form, "name"):
            renamed = actions.rename(visit.user, visit.cluster, form.cleaned_data["name"])
            messages.success(request, f"Renamed {visit.cluster} to {renamed}. Its old addresses still work.")
            return redirect("manage-cluster", renamed.name)
    return _render_manage_page(request, visit, form, DeleteClusterForm())


@require_POST
def release_name(request: HttpRequest, name: str) -> HttpResponse:
    """Frees a former name of the cluster, which until now still led to it."""
    visit, former = _visit_as_site_admin(request, name), request.POST.get("former", "")
    with refusal_as_message(request):
        if visit.cluster.former_names.filter(name=former).exists():
            effect = "Links and CI jobs that use it stop working, or reach the next cluster that takes it."
            confirm(f"Release the name {former}?", effect, button="Release", danger=True)
            actions.release_name(visit.user, visit.cluster, former)
            messages.success(request, f"The name {former} is free.")
    return redirect("manage-cluster", visit.cluster.name)


@require_POST
def archive(request: HttpRequest, name: str) -> HttpResponse:
    visit = _visit_as_site_admin(request, name)
    with refusal_as_message(request):
        effect = "Nobody can change it, and it is no longer checked for drift, until a site admin restores it."
        confirm(f"Archive {visit.cluster}?", effect, button="Archive")
        actions.archive(visit.user, visit.cluster)
    return redirect("manage-cluster", visit.cluster.name)


@require_POST
def restore(request: HttpRequest, name: str) -> HttpResponse:
    visit = _visit_as_site_admin(request, name)
    actions.restore(visit.user, visit.cluster)
    messages.success(request, f"{visit.cluster} is in use again.")
    return redirect("manage-cluster", visit.cluster.name)


@require_POST
def delete(request: HttpRequest, name: str) -> HttpResponse:
    visit, form = _visit_as_site_admin(request, name), DeleteClusterForm(request.POST)
    if form.is_valid():
        with refusal_on(form, "typed_name"):
            is_compacted = actions.delete(visit.user, visit.cluster, form.cleaned_data["typed_name"])
            messages.success(request, f"Deleted {visit.cluster} for good. Earlier backups and downloads still hold it.")
            if not is_compacted:
                why = "The database is busy or its disk is full, so its files still hold the deleted rows."
                messages.warning(request, f"{why} The worker tries again each hour.")
            return redirect("clusters")
    return _render_manage_page(request, visit, ClusterNameForm(initial={"name": visit.cluster.name}), form)


def _visit_as_site_admin(request: HttpRequest, name: str) -> ClusterVisit:
    visit = ClusterVisit(request, name)
    require_site_admin(visit.user)
    return visit


def _render_manage_page(
    request: HttpRequest, visit: ClusterVisit, name_form: ClusterNameForm, delete_form: DeleteClusterForm
) -> HttpResponse:
    context = {
        "visit": visit,
        "cluster": visit.cluster,
        "name_form": name_form,
        "delete_form": delete_form,
        "former_names": visit.cluster.former_names.all(),
    }
    return render_form(request, "admin/lifecycle/manage.html", context)
