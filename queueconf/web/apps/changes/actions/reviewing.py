"""Requests a review of a change, and records what reviewers do: approve, request changes or comment."""

from datetime import timedelta

from django.utils import timezone

from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.changes.actions.drafting import retitle
from queueconf.web.apps.changes.actions.shared import (
    lock_change,
    record_change_event,
    update_approval_state,
    void_approvals,
)
from queueconf.web.apps.changes.approval_status import ApprovalStatus
from queueconf.web.apps.changes.discussion import is_unchanged_since_objection
from queueconf.web.apps.changes.inbox_summary import store_inbox_summary
from queueconf.web.apps.changes.models import Change, ChangeState
from queueconf.web.apps.changes.notifications import notify_everyone, notify_participants
from queueconf.web.apps.changes.publish_checks import check_differs, check_up_to_date, require_passing
from queueconf.web.apps.clusters.actions import lock_cluster
from queueconf.web.apps.clusters.models import Role
from queueconf.web.common.refusals import Refused, Stale
from queueconf.web.common.transactions import atomic_action


@atomic_action
def request_review(actor: User, change: Change, *, seen: str, title: str = "", comment: str = "") -> Change:
    change = lock_change(actor, change, Role.EDITOR, seen=seen)
    if not change.needs_review_request:
        raise Refused("Review has already been requested.")
    require_passing(check_differs(change), check_up_to_date(change))
    change = retitle(actor, change, title or change.title)
    change.state = ChangeState.IN_REVIEW
    change.answered_reviewers = [
        name for name in change.objected_edits if not is_unchanged_since_objection(change, name)
    ]
    store_inbox_summary(change)
    change.save()
    record_change_event(change, actor, "request-review", "requested review", comment=comment)
    notify_everyone(ApprovalStatus(change), actor, "request-review", "requested review", comment)
    return change


@atomic_action
def approve(actor: User, change: Change, *, seen: str, comment: str = "", seen_base: int | None = None) -> Change:
    """Approves the content with the digest `seen`. `seen_base` is the revision that its effects were shown against."""
    change = _lock_for_decision(actor, change, seen)
    require_passing(check_up_to_date(change))
    if seen_base not in (None, change.base.number):
        raise Stale(f"This change was rebased on {change.base} after you loaded the page. Look at its effects again.")
    if actor in ApprovalStatus(change).approval_by_user:
        raise Refused("You have approved this change already.")
    change.approvals.create(user=actor, digest=seen)
    status = update_approval_state(change)
    summary = f"approved content {seen[:12]}"
    if owned := status.paths_owned_by(actor):
        summary += f", as an owner of {', '.join(owned)}"
    record_change_event(change, actor, "approve", summary, comment=comment)
    if not status.unmet_requirements:
        summary += ", so it can be published"
    notify_participants(change, actor, "approve", summary, comment)
    return change


@atomic_action
def request_changes(actor: User, change: Change, *, seen: str, comment: str) -> Change:
    change = _lock_for_decision(actor, change, seen)
    if not comment.strip():
        raise Refused("Say in the comment what should change.")
    change.state = ChangeState.CHANGES_REQUESTED
    change.objected_edits[actor.username] = change.edits_json
    change.answered_reviewers = [name for name in change.answered_reviewers if name != actor.username]
    change.save()
    summary = "requested changes" + void_approvals(change, "Requesting changes sends it back to its author.")
    record_change_event(change, actor, "request-changes", summary, comment=comment)
    notify_participants(change, actor, "request-changes", summary, comment)
    return change


@atomic_action
def comment(actor: User, change: Change, text: str, queue: str = "") -> Change:
    """Adds a comment on the change, or on one of its queues. Viewers may too, and even on a finished change."""
    change = lock_cluster(actor, change.cluster, Role.VIEWER).changes.get(pk=change.pk)
    if not text.strip():
        raise Refused("Write a comment first.")
    if queue and not (change.content.tree.find(queue) or change.base.content.tree.find(queue)):
        raise Refused(f"There is no queue {queue}, before or after this change.")
    # The same comment within five minutes was sent twice, not written twice.
    last = change.comments.filter(at__gt=timezone.now() - timedelta(minutes=5)).order_by("pk").last()
    if last and (last.author_id, last.queue, last.text) == (actor.pk, queue, text):
        return change
    change.comments.create(author=actor, queue=queue, text=text)
    summary = f"commented on {queue}" if queue else "commented"
    record_change_event(change, actor, "comment", summary, comment=text)
    notify_participants(change, actor, "comment", summary, text)
    return change


def _lock_for_decision(actor: User, change: Change, seen: str) -> Change:
    change = lock_change(actor, change, Role.APPROVER, seen=seen)
    if change.editors.contains(actor):
        raise Refused("You wrote or edited this change, so someone else must review it.")
    if change.needs_review_request:
        raise Refused("Review of this change has not been requested.")
    return change
