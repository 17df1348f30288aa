from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from queueconf.core.text.words import format_count
from queueconf.core.workloads.user_groups import PRIMARY_ASSUMPTION, read_user_groups
from queueconf.web.apps.clusters.access import ClusterVisit, role_needed_for
from queueconf.web.apps.job_replay import actions, group_lookup
from queueconf.web.apps.job_replay.models import Member
from queueconf.web.common.forms import post_data, render_form
from queueconf.web.common.questions import confirm
from queueconf.web.common.refusals import refusal_as_message, refusal_on
from queueconf.web.pages.preview.job_replay.forms import FileForm

USERS_ON_A_PAGE = 50


def groups(request: HttpRequest, name: str) -> HttpResponse:
    visit = ClusterVisit(request, name, role_needed_for(request))
    seen = request.POST.get("seen", "")
    if "clear" in request.POST:
        with refusal_as_message(request):
            confirm("Clear the table of groups?", "It goes for everyone on this cluster.", button="Clear", danger=True)
            actions.clear_groups(visit.user, visit.cluster, seen=seen)
            messages.success(request, "The table is cleared.")
        return redirect(request.path)
    table = group_lookup.group_table_of(visit.cluster)
    # A chosen file outlives the page for as long as its field keeps its id.
    form = FileForm(post_data(request), request.FILES or None, auto_id=f"groups-{table.digest[:8] if table else ''}-%s")
    if found := form.read(read_user_groups):
        with refusal_on(form):
            actions.replace_groups(visit.user, visit.cluster, found, seen=seen)
            messages.success(request, f"The table now has {format_count(len(found.groups), 'user')}.")
            for note in found.notes:
                messages.warning(request, note)
            return redirect(request.path)

    members = Member.objects.filter(table__cluster=visit.cluster)
    find = "".join(filter(str.isprintable, request.GET.get("find", "")[:200])).strip()
    matching = members.filter(Q(user__icontains=find) | Q(group_lines__icontains=find))
    context = {
        "section": "simulate",
        "visit": visit,
        "form": form,
        "group_table": table,
        "find": find,
        "page": Paginator(matching, USERS_ON_A_PAGE).get_page(request.GET.get("page")),
        "assumed_users": members.filter(primary_is_assumed=True).count(),
        "assumption": PRIMARY_ASSUMPTION,
    }
    return render_form(request, "preview/job_replay/groups.html", context)
