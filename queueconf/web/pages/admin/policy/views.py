"""These views show a cluster's Policy page, and add and remove the owners of subtrees."""

from typing import NamedTuple

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from queueconf.core.text.words import format_list
from queueconf.web.apps.clusters.access import ClusterVisit, require_may_revoke, users_with_role
from queueconf.web.apps.clusters.models import Ownership, Role
from queueconf.web.apps.policy import actions
from queueconf.web.common.forms import render_form
from queueconf.web.common.questions import confirm
from queueconf.web.common.refusals import refusal_as_message, refusal_on
from queueconf.web.pages.admin.policy.forms import ApprovalsForm, OwnerForm

MOST_SUGGESTED_PATHS = 1000


class OwnedSubtree(NamedTuple):
    """The rows of the owners' table that are about one path."""

    path: str
    exists: bool
    # Each ownership comes with whether any of its members has the approver role.
    owners: list[tuple[Ownership, bool]]


def policy(request: HttpRequest, name: str) -> HttpResponse:
    visit = ClusterVisit(request, name, Role.ADMIN if request.method == "POST" else Role.VIEWER)
    cluster = visit.cluster
    posted_form = request.POST.get("form")  # Each of the two forms names itself in this hidden field.
    approvals = ApprovalsForm(
        request.POST if posted_form == "approvals" else None, initial={"needed": cluster.approvals_needed}
    )
    owner = OwnerForm(
        request.POST if posted_form == "owner" else None, visit.scheduler.noun, request.GET.get("queue", "")
    )
    if approvals.is_valid():
        actions.set_approvals_needed(visit.user, cluster, approvals.cleaned_data["needed"])
        messages.success(request, "Saved. It holds for open changes too.")
        return redirect("policy", name)
    if owner.is_valid():
        with refusal_on(owner, "path"):
            actions.add_owner(visit.user, cluster, **owner.cleaned_data)
            messages.success(request, f"{owner.cleaned_data['holder']} now owns {owner.cleaned_data['path']}.")
            return redirect("policy", name)
    approvers = set(users_with_role(cluster, Role.APPROVER))
    spec, tree = cluster.latest.content.spec, cluster.latest.content.tree
    subtrees: dict[str, OwnedSubtree] = {}
    for ownership in cluster.ownerships.with_members():
        path = ownership.path
        subtree = subtrees.setdefault(path, OwnedSubtree(path, exists=tree.find(path) is not None, owners=[]))
        subtree.owners.append((ownership, not approvers.isdisjoint(ownership.members)))
    has_unowned_root = len(tree.roots) == 1 and tree.roots[0].path not in subtrees
    context = {
        "visit": visit,
        "section": "changes",
        "approvals_form": approvals,
        "owner_form": owner,
        "approver_count": len(approvers),
        "subtrees": subtrees.values(),
        "unowned_root": tree.roots[0].path if has_unowned_root else "",
        "suggested_paths": sorted(spec.queues, key=spec.paths.depth)[:MOST_SUGGESTED_PATHS],
    }
    return render_form(request, "admin/policy/policy.html", context)


@require_POST
def remove_owner(request: HttpRequest, name: str, pk: int) -> HttpResponse:
    visit = ClusterVisit(request, name)
    require_may_revoke(visit.user, visit.cluster)
    ownership = get_object_or_404(visit.cluster.ownerships, pk=pk)
    others = [other.holder for other in visit.cluster.ownerships.filter(path=ownership.path).exclude(pk=pk)]
    if others:
        text = f"It is then owned by {format_list(others)}."
    else:
        text = "It then has no owner of its own. That holds for open changes too, which may need fewer approvals."
    with refusal_as_message(request):
        confirm(f"Remove {ownership}?", text, button="Remove owner", danger=True)
        actions.remove_owner(visit.user, ownership)
        messages.success(request, f"Removed {ownership}.")
    return redirect("policy", name)
