"""Closes a change without publishing it, and reopens it."""

from django.core.exceptions import PermissionDenied

from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.changes.actions.shared import lock_change, record_change_event, void_approvals
from queueconf.web.apps.changes.models import Change, ChangeState
from queueconf.web.apps.changes.notifications import notify_participants
from queueconf.web.apps.changes.own_draft import confirm_second_draft, find_own_draft
from queueconf.web.apps.clusters.access import has_role
from queueconf.web.apps.clusters.actions import lock_cluster
from queueconf.web.apps.clusters.models import Role
from queueconf.web.common.questions import confirm
from queueconf.web.common.refusals import Refused
from queueconf.web.common.transactions import atomic_action


@atomic_action
def discard(actor: User, change: Change, *, seen: str) -> Change:
    change = lock_change(actor, change, Role.EDITOR, seen=seen)
    _require_may_close(actor, change)
    was_draft = change.state == ChangeState.DRAFT
    why = f"Change {change.number} is closed without being published. It can be reopened as a draft."
    if not void_approvals(change, why):
        verb = "Discard" if was_draft else "Close"
        confirm(f"{verb} this change?", why, button=verb)
    change.state, change.inbox_summary = ChangeState.CLOSED, {}
    change.save()
    record_change_event(change, actor, "discard", "closed it")
    if not was_draft:
        notify_participants(change, actor, "discard", "closed it")
    return change


@atomic_action
def reopen(actor: User, change: Change) -> Change:
    change = lock_cluster(actor, change.cluster, Role.EDITOR).changes.get(pk=change.pk)
    _require_may_close(actor, change)
    if change.state != ChangeState.CLOSED:
        raise Refused(f"Change {change.number} is not closed.")
    if actor == change.author and (draft := find_own_draft(actor, change.cluster)):
        confirm_second_draft(draft, f"Reopening change {change.number} gives you a second one.", button="Reopen it")
    change.state = ChangeState.DRAFT
    change.save()
    record_change_event(change, actor, "reopen", "reopened it as a draft")
    return change


def may_close(user: User, change: Change) -> bool:
    return has_role(user, change.cluster, Role.EDITOR if change.author_id == user.pk else Role.ADMIN)


def _require_may_close(actor: User, change: Change) -> None:
    if not may_close(actor, change):
        raise PermissionDenied("Only the author of a change or an admin of the cluster may close or reopen it.")
