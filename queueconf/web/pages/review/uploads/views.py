"""These views open a draft from an uploaded file, or one that rolls back to an earlier revision."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from queueconf.core.text.inputs import InputError
from queueconf.web.apps.clusters.access import ClusterVisit
from queueconf.web.apps.clusters.models import Role
from queueconf.web.apps.rollout.actions import deployed_revision
from queueconf.web.apps.uploads import actions
from queueconf.web.apps.uploads.outdated_uploads import BaseNeeded
from queueconf.web.common.forms import add_file_error, post_data, render_form
from queueconf.web.common.locations import parse_whole_number
from queueconf.web.common.refusals import Refused, Unchanged, refusal_as_message
from queueconf.web.pages.review.uploads.forms import UploadForm


def upload(request: HttpRequest, name: str) -> HttpResponse:
    visit = ClusterVisit(request, name, Role.EDITOR)
    base = parse_whole_number(request.GET.get("from", "")) or None
    form = UploadForm(post_data(request), request.FILES, visit.cluster, base)
    context: dict[str, object] = {"visit": visit, "form": form, "section": "changes"}
    if form.is_valid():
        try:
            change, proposal = actions.upload(visit.user, visit.cluster, form.input_files, form.base_revision)
        except InputError as error:
            add_file_error(form, error, form.input_files)
        except BaseNeeded as refusal:
            form.add_error("base", str(refusal))
        except Refused as refusal:
            form.add_error(None, str(refusal))
            revision = form.base_revision or visit.cluster.latest
            if isinstance(refusal, Unchanged) and revision != deployed_revision(visit.cluster):
                context["revision_to_mark"] = revision
        else:
            messages.success(request, f"This draft holds what differs from {change.base}.")
            for note in proposal.notes:
                messages.warning(request, note)
            return redirect(change)
    return render_form(request, "review/uploads/upload.html", context)


@require_POST
def roll_back(request: HttpRequest, name: str, number: int) -> HttpResponse:
    visit = ClusterVisit(request, name, Role.EDITOR)
    revision = get_object_or_404(visit.cluster.revisions, number=number)
    with refusal_as_message(request):
        change = actions.roll_back(visit.user, visit.cluster, revision, seen=request.POST.get("seen", ""))
        messages.success(request, f"This draft brings back {revision}. It is reviewed and published like any other.")
        return redirect(change)
    return redirect("history", name)
