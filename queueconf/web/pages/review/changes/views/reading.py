"""These views show the list of changes and one change's page. The other views come back to that page."""

from collections.abc import Mapping
from typing import Any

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
from queueconf.web.apps.changes.discussion import Discussion
from queueconf.web.apps.changes.models import FINISHED, UNDER_REVIEW, Change, ChangeState, Comment
from queueconf.web.apps.clusters.access import ClusterVisit
from queueconf.web.apps.clusters.models import Role
from queueconf.web.common.forms import render_form
from queueconf.web.common.locations import Location, requested_page
from queueconf.web.pages.review.changes.advice import advisory_checks, plan_for_advice
from queueconf.web.pages.review.changes.comparison import comparison_context
from queueconf.web.pages.review.changes.forms import BypassForm, ReviewForm
from queueconf.web.pages.review.rollout.plan import RolloutPage
from queueconf.web.pages.workbench.problems import problems_only_in
from queueconf.web.pages.workbench.scope import Scope

TABS = ("edits", "file", "steps", "rollout")
MOST_ERRORS_SHOWN = 3


@require_safe
def changes(request: HttpRequest, name: str) -> HttpResponse:
    visit = ClusterVisit(request, name)
    shows_finished = request.GET.get("show") == "finished"
    all_changes = (
        visit.cluster.changes.select_related("author", "revision")
        .defer("edits_json", "undone", "revision__spec_json", "revision__bundle")
        .order_by("-number")
    )
    listed = all_changes.filter(state__in=FINISHED) if shows_finished else all_changes.exclude(state__in=FINISHED)
    page = requested_page(request, listed, per_page=50)
    context = {"section": "changes", "visit": visit, "page": page, "shows_finished": shows_finished}
    return render(request, "review/changes/list.html", context)


@require_safe
def change(request: HttpRequest, name: str, number: int) -> HttpResponse:
    return render_change_page(request, *fetch_change(request, name, number, Role.VIEWER))


def render_change_page(
    request: HttpRequest,
    scope: Scope,
    change: Change,
    form: ReviewForm | None = None,
    *,
    bypass_form: BypassForm | None = None,
    choices: Mapping[str, Side] | None = None,
) -> HttpResponse:
    """Renders a change's page. After a refused POST, pass its forms or its rebase choices to show them again."""
    tab = request.GET.get("tab", "")
    here = Location(change.get_absolute_url(), {"tab": tab if tab in TABS else ""})
    context = comparison_context(request, scope, change.base.content, change.edits, here)
    if tab == "steps":
        steps = list(enumerate(map(describe_step, change.steps), 1))[::-1]
        context["page"] = requested_page(request, steps, per_page=200)
    elif tab == "rollout":
        plan_for_advice(change)
        context["rollout"] = RolloutPage(request, scope)
    comments: dict[str, list[Comment]] = {}
    for comment in change.comments.select_related("author").order_by("pk"):
        comments.setdefault(comment.queue, []).append(comment)
    context |= {
        "section": "changes",
        "visit": scope,
        "change": change,
        "compared_with": change.base,
        "form": form or ReviewForm(initial={"title": change.title}),
        "bypass_form": bypass_form or BypassForm(),
        "comments_by_queue": comments,
        "url_after_comment": context["here"].with_query(page=request.GET.get("page", "")),
        "discussion": Discussion(change),
        **(_open_change_context(scope, change) if change.is_open else _finished_change_context(scope, change)),
        **(_rebase_context(change, choices or {}) if change.is_behind else {}),
    }
    return render_form(request, "review/changes/change.html", context)


def _open_change_context(scope: Scope, change: Change) -> dict[str, Any]:
    status, required = ApprovalStatus(change), publish_checks.content_checks(change)
    passes_checks = all(check.passes for check in required)
    can_decide = change.state in UNDER_REVIEW and scope.user in status.approvers
    others = change.cluster.changes.filter(state__in=UNDER_REVIEW, approvals__voided=False).exclude(pk=change.pk)
    # The checks with no URL say that the change is up to date and not empty. They are shown only if they block.
    shown = [check for check in required if check.url or not check.passes]
    new_errors = [problem for problem in problems_only_in(scope.content, change.base.content) if problem.is_error]
    return {
        "approval_status": status,
        "owner_summary": status.owned(scope.user),
        "checks": [*shown, *advisory_checks(change)],
        "new_errors": new_errors[:MOST_ERRORS_SHOWN],
        "passes_checks": passes_checks,
        "can_publish": passes_checks and not status.unmet_requirements,
        "can_bypass": passes_checks and scope.is_admin and bool(status.unmet_requirements),
        "other_approved_changes": list(others.order_by("number").distinct().defer("edits_json", "undone")),
        "can_decide": can_decide,
        "is_own_change": change.editors.contains(scope.user),
        "can_approve": can_decide and scope.user in status.undecided and not change.is_behind,
    }


def _finished_change_context(scope: Scope, change: Change) -> dict[str, Any]:
    return {
        "approvals": change.approvals.filter(voided=False).select_related("user").order_by("pk"),
        "can_reopen": change.state == ChangeState.CLOSED and may_close(scope.user, change),
    }


def _rebase_context(change: Change, choices: Mapping[str, Side]) -> dict[str, Any]:
    revisions = {"from": str(change.base.number), "to": str(change.cluster.latest.number)}
    return {
        "conflicts": [(conflict, choices.get(conflict.id)) for conflict in merge_onto_latest(change, {}).conflicts],
        "published_since_url": Location(reverse("compare-revisions", args=[change.cluster.name]), revisions),
    }


def fetch_change(request: HttpRequest, name: str, number: int, needed: Role) -> tuple[Scope, Change]:
    """Returns a change and its scope, after checking that the user has the role."""
    scope = Scope(request, name, f"changes/{number}", needed)
    assert scope.change
    return scope, scope.change


def seen_digest(request: HttpRequest) -> str:
    """Returns the digest of the content that the user had on screen. Actions refuse if it has changed since."""
    return request.POST.get("seen", "")
