"""Provides the steps that the actions on a change share: locking it, voiding its approvals and auditing."""

import re
from typing import Any

from queueconf.core.edits import edits_from_json
from queueconf.core.secrets.redaction import refuse_secret_text
from queueconf.core.secrets.secret_search import secrets_in_edits
from queueconf.core.text.words import format_list
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.audit.models import record_event
from queueconf.web.apps.audit.values import HIDDEN
from queueconf.web.apps.changes.approval_status import ApprovalStatus
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.clusters.actions import lock_cluster
from queueconf.web.apps.clusters.models import Role
from queueconf.web.common.questions import confirm
from queueconf.web.common.refusals import Refused, Stale


def lock_change(actor: User, change: Change, needed: Role, *, seen: str | None) -> Change:
    """Locks the cluster, checks the actor's role, and reloads the change, which must be open.

    `seen` is the digest that was on the actor's screen, or None if the action does not depend on the content.
    """
    change = lock_cluster(actor, change.cluster, needed).changes.get(pk=change.pk)
    if not change.is_open:
        raise Refused(f"Change {change.number} has been {change.get_state_display()}, so nothing was done.")
    if seen is not None and seen != change.digest:
        raise Stale(
            "This change was edited elsewhere, or rebased, after you loaded the page, so nothing was done. "
            "You now see it as it stands: look again, and repeat if you still mean it."
        )
    return change


def void_approvals(change: Change, why: str) -> str:
    """Voids all approvals, on a page after asking with `why`. Returns a clause for the audit log, or "" if none."""
    approvals = change.approvals.filter(voided=False)
    approvers = list(approvals.order_by("pk").values_list("user__username", flat=True))
    if not approvers:
        return ""
    noun, pronoun = ("approval", "it") if len(approvers) == 1 else ("approvals", "them")
    confirm(f"Void the {noun} by {format_list(approvers)}?", why, button=f"Void {pronoun} and go on", danger=True)
    approvals.update(voided=True)
    return f", which voided the {noun}"


def update_approval_state(change: Change) -> ApprovalStatus:
    """Stores whether a change under review is approved. Publishing checks for itself, and does not rely on this."""
    status = ApprovalStatus(change)
    if change.state != status.state:
        change.state = status.state
        change.save()
    return status


def record_change_event(
    change: Change, actor: User | None, action: str, summary: str, *, comment: str = "", edits: str = "", **fields: Any
) -> None:
    """Adds an event about a change to the audit log, with no secret in it.

    Every comment and reason passes here within its action's transaction, so one that is refused is stored nowhere.
    """
    refuse_secret_text("what you wrote", comment)
    if edits and secrets_in_edits(change.content.scheduler, edits_from_json(edits)):
        # As when a rollback sets an old secret again. The summary quotes values too.
        summary, edits = re.sub("“.*”", HIDDEN, summary, flags=re.DOTALL), ""
    fields |= {"cluster": change.cluster, "change_number": change.number, "comment": comment, "edits": edits}
    record_event(actor, action, summary, **fields)
