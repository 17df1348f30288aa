from collections.abc import Mapping
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from queueconf.core.changes.merge import Side
from queueconf.core.edits.phrases import describe_step
from queueconf.web.apps.changes import publish_checks
from queueconf.web.apps.changes.actions.closing import may_close
from queueconf.web.apps.changes.actions.rebasing import merge_onto_latest
from queueconf.web.apps.changes.approval_status import ApprovalStatus
from queueconf.web.apps.changes.bundles import warm_publish_caches
from queueconf.web.apps.changes.discussion import Discussion
from queueconf.web.apps.changes.models import FINISHED, UNDER_REVIEW, Change, ChangeState, Comment
from queueconf.web.apps.clusters.access import ClusterVisit
from queueconf.web.apps.clusters.models import Role
from queueconf.web.common.forms import render_form
from queueconf.web.common.locations import Location
from queueconf.web.pages.review.changes.advice import advisory_checks
from queueconf.web.pages.review.changes.comparison import review_context
from queueconf.web.pages.review.changes.forms import BypassForm, ReviewForm
from queueconf.web.pages.review.rollout.plan import Rollout
from queueconf.web.pages.workbench.problems import problems_only_in
from queueconf.web.pages.workbench.scope import Scope

TABS = ("edits", "file", "steps", "rollout")
SHOWN_ERRORS = 3


def change_page(
    request: HttpRequest,
    scope: Scope,
    change: Change,
    form: ReviewForm | None = None,
    *,
    bypass_form: BypassForm | None = None,
    choices: Mapping[str, Side] | None = None,
) -> HttpResponse:
    """The forms and choices are those that were refused, to be shown again."""
    tab = request.GET.get("tab", "")
    here = Location(change.get_absolute_url(), {"tab": tab if tab in TABS else ""})
    context = review_context(scope, change.base.content, scope.content, change.edits, here, request)
    if tab == "steps":
        steps = list(enumerate(map(describe_step, change.steps), 1))[::-1]
        context["page"] = Paginator(steps, 200).get_page(request.GET.get("page"))
    elif tab == "rollout":
        warm_publish_caches(change)  # So that the checks beside the plan know of it.
        context["rollout"] = Rollout(request, scope)
    comments: dict[str, list[Comment]] = {}
    for each in change.comments.select_related("author").order_by("pk"):
        comments.setdefault(each.queue, []).append(each)
    context |= {
        "section": "changes",
        "visit": scope,
        "scope": scope,
        "change": change,
        "against": change.base,
        "form": form or ReviewForm(initial={"title": change.title}),
        "bypass_form": bypass_form or BypassForm(),
        "comments": {"on": comments, "back": context["here"].with_query(page=request.GET.get("page", ""))},
        "discussion": Discussion(change),
        **(_while_open(scope, change) if change.is_open else _once_finished(scope, change)),
        **(_while_behind(change, choices or {}) if change.is_behind else {}),
    }
    return render_form(request, "review/changes/change.html", context)


def _while_open(scope: Scope, change: Change) -> dict[str, Any]:
    standing, required = ApprovalStatus(change), publish_checks.content_checks(change)
    is_sound = all(gate.is_open for gate in required)
    can_decide = change.state in UNDER_REVIEW and scope.user in standing.approvers
    others = change.cluster.changes.filter(state__in=UNDER_REVIEW, approvals__voided=False).exclude(pk=change.pk)
    # The base and the difference from it are worth a line only where they block.
    shown = [gate for gate in required if gate.url or not gate.is_open]
    return {
        "standing": standing,
        "owned": standing.owned(scope.user),
        "gates": [*shown, *advisory_checks(change)],
        "new_errors": [each for each in problems_only_in(scope.content, change.base.content) if each.is_error][
            :SHOWN_ERRORS
        ],
        "is_sound": is_sound,
        "can_publish": is_sound and not standing.unmet_requirements,
        "approved_others": list(others.order_by("number").distinct().defer("edits_json", "undone")),
        "can_decide": can_decide,
        "is_own": change.editors.contains(scope.user),
        "can_approve": can_decide and scope.user in standing.undecided and not change.is_behind,
    }


def _once_finished(scope: Scope, change: Change) -> dict[str, Any]:
    return {
        "approvals": change.approvals.filter(voided=False).select_related("user").order_by("pk"),
        "can_reopen": change.state == ChangeState.CLOSED and may_close(scope.user, change),
    }


def _while_behind(change: Change, choices: Mapping[str, Side]) -> dict[str, Any]:
    ends = {"from": str(change.base.number), "to": str(change.cluster.latest.number)}
    return {
        "conflicts": [(each, choices.get(each.id)) for each in merge_onto_latest(change, {}).conflicts],
        "published_since": Location(reverse("compare-revisions", args=[change.cluster.name]), ends),
    }


@require_safe
def changes(request: HttpRequest, name: str) -> HttpResponse:
    visit = ClusterVisit(request, name)
    finished = request.GET.get("show") == "finished"
    everything = (
        visit.cluster.changes.select_related("author", "revision")
        .defer("edits_json", "undone", "revision__spec_json", "revision__bundle")
        .order_by("-number")
    )
    listed = everything.filter(state__in=FINISHED) if finished else everything.exclude(state__in=FINISHED)
    page = Paginator(listed, 50).get_page(request.GET.get("page"))
    context = {"section": "changes", "visit": visit, "page": page, "finished": finished}
    return render(request, "review/changes/list.html", context)


@require_safe
def change(request: HttpRequest, name: str, number: int) -> HttpResponse:
    scope, change = fetch(request, name, number, Role.VIEWER)
    return change_page(request, scope, change)


def fetch(request: HttpRequest, name: str, number: int, needed: Role) -> tuple[Scope, Change]:
    scope = Scope(request, name, f"changes/{number}", needed)
    assert scope.change
    return scope, scope.change


def seen(request: HttpRequest) -> str:
    return request.POST.get("seen", "")
