from dataclasses import dataclass, field
from itertools import islice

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
from queueconf.web.pages.workbench.saving import data_posted_to

SUGGESTED_PATHS = 1000


@dataclass
class OwnedSubtree:
    path: str
    exists: bool
    # Each with whether anybody in it has the approver role.
    owners: list[tuple[Ownership, bool]] = field(default_factory=list)


def policy(request: HttpRequest, name: str) -> HttpResponse:
    visit = ClusterVisit(request, name, Role.ADMIN if request.method == "POST" else Role.VIEWER)
    cluster = visit.cluster
    approvals = ApprovalsForm(data_posted_to(request, "approvals"), initial={"needed": cluster.approvals_needed})
    owner = OwnerForm(data_posted_to(request, "owner"), visit.scheduler.noun, request.GET.get("queue", ""))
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
    tree = cluster.latest.content.tree
    subtrees: dict[str, OwnedSubtree] = {}
    for each in cluster.ownerships.with_members():
        subtree = subtrees.setdefault(each.path, OwnedSubtree(each.path, tree.find(each.path) is not None))
        subtree.owners.append((each, not approvers.isdisjoint(each.members)))
    context = {
        "visit": visit,
        "section": "changes",
        "approvals_form": approvals,
        "owner_form": owner,
        "approvers": len(approvers),
        "subtrees": subtrees.values(),
        "unowned_root": next((x.path for x in tree.roots if len(tree.roots) == 1 and x.path not in subtrees), ""),
        "paths": islice(
            sorted(cluster.latest.content.spec.queues, key=tree.composition.spec.paths.depth), SUGGESTED_PATHS
        ),
    }
    return render_form(request, "admin/policy/policy.html", context)


@require_POST
def remove_owner(request: HttpRequest, name: str, pk: int) -> HttpResponse:
    visit = ClusterVisit(request, name)
    require_may_revoke(visit.user, visit.cluster)
    ownership = get_object_or_404(visit.cluster.ownerships, pk=pk)
    others = [each.holder for each in visit.cluster.ownerships.filter(path=ownership.path).exclude(pk=pk)]
    if others:
        text = f"It is then owned by {format_list(others)}."
    else:
        text = "It then has no owner of its own. That holds for open changes too, which may need fewer approvals."
    with refusal_as_message(request):
        confirm(f"Remove {ownership}?", text, button="Remove owner", danger=True)
        actions.remove_owner(visit.user, ownership)
        messages.success(request, f"Removed {ownership}.")
    return redirect("policy", name)
