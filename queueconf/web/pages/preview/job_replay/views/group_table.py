"""Serves the cluster's table of users' groups, which simulations use for a job that names none."""

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from queueconf.core.text.words import format_count
from queueconf.core.workloads.user_groups import PRIMARY_ASSUMPTION, read_user_groups
from queueconf.web.apps.clusters.access import ClusterVisit, role_needed_for
from queueconf.web.apps.job_replay import actions
from queueconf.web.apps.job_replay.models import Member, group_table_of
from queueconf.web.common.forms import post_data, render_form
from queueconf.web.common.locations import requested_page
from queueconf.web.common.questions import confirm
from queueconf.web.common.refusals import refusal_as_message, refusal_on
from queueconf.web.pages.preview.job_replay.forms import FileForm

USERS_PER_PAGE = 50


def group_table(request: HttpRequest, name: str) -> HttpResponse:
    visit = ClusterVisit(request, name, role_needed_for(request))
    seen = request.POST.get("seen", "")
    if "clear" in request.POST:
        with refusal_as_message(request):
            confirm("Clear the table of groups?", "It goes for everyone on this cluster.", button="Clear", danger=True)
            actions.clear_groups(visit.user, visit.cluster, seen=seen)
            messages.success(request, "The table is cleared.")
        return redirect(request.path)
    table = group_table_of(visit.cluster)
    # The browser keeps a chosen file for as long as its input keeps its id, so the id changes with the table.
    form = FileForm(post_data(request), request.FILES or None, auto_id=f"groups-{table.digest[:8] if table else ''}-%s")
    if imported := form.read(read_user_groups):
        with refusal_on(form):
            actions.replace_groups(visit.user, visit.cluster, imported, seen=seen)
            messages.success(request, f"The table now has {format_count(len(imported.groups), 'user')}.")
            for note in imported.notes:
                messages.warning(request, note)
            return redirect(request.path)
    members = Member.objects.filter(table__cluster=visit.cluster)
    search = "".join(filter(str.isprintable, request.GET.get("find", "")[:200])).strip()
    matching = members.filter(Q(user__icontains=search) | Q(group_lines__icontains=search))
    context = {
        "section": "simulate",
        "visit": visit,
        "form": form,
        "group_table": table,
        "search": search,
        "page": requested_page(request, matching, per_page=USERS_PER_PAGE),
        "assumed_users": members.filter(primary_is_assumed=True).count(),
        "assumption": PRIMARY_ASSUMPTION,
    }
    return render_form(request, "preview/job_replay/groups.html", context)
