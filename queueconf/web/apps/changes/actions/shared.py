"""What the actions on a change have in common."""

import re
from collections.abc import Sequence

from queueconf.core.edits import edits_from_json
from queueconf.core.secrets.redaction import refuse_secret_text
from queueconf.core.secrets.secret_search import secrets_in_edits
from queueconf.core.text.words import format_list
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.audit.models import record_event
from queueconf.web.apps.audit.values import HIDDEN, LoggedValue
from queueconf.web.apps.changes.approval_status import ApprovalStatus
from queueconf.web.apps.changes.models import Change, ChangeState
from queueconf.web.apps.clusters.actions import lock_cluster
from queueconf.web.apps.clusters.models import Role
from queueconf.web.common.questions import confirm
from queueconf.web.common.refusals import Refused, Stale


def lock_change(actor: User, change: Change, needed: Role, *, seen: str | None) -> Change:
    """Returns the open change afresh. `seen` is the digest that was on the actor's screen, where that matters."""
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
    """On a page, asks first and says `why`. Returns a clause for the record, or "" if there were none."""
    given = change.approvals.filter(voided=False)
    approvers = list(given.order_by("pk").values_list("user__username", flat=True))
    if not approvers:
        return ""
    noun, pronoun = ("approval", "it") if len(approvers) == 1 else ("approvals", "them")
    confirm(f"Void the {noun} by {format_list(approvers)}?", why, button=f"Void {pronoun} and go on", danger=True)
    given.update(voided=True)
    return f", which voided the {noun}"


def update_approval_state(change: Change) -> ApprovalStatus:
    """Has the state of a change under review say whether it is approved. Publishing does not rely on that."""
    standing = ApprovalStatus(change)
    state = ChangeState.IN_REVIEW if standing.unmet_requirements else ChangeState.APPROVED
    if state != change.state:
        change.state = state
        change.save()
    return standing


def record_change_event(
    change: Change,
    actor: User | None,
    action: str,
    summary: str,
    *,
    comment: str = "",
    edits: str = "",
    values: Sequence[LoggedValue] = (),
) -> None:
    """Every comment and reason passes here, within its action's transaction, so a refusal stores nothing."""
    refuse_secret_text("what you wrote", comment)
    if edits and secrets_in_edits(change.content.scheduler, edits_from_json(edits)):
        # As when a rollback sets an old secret again. The summary quotes values too.
        summary, edits = re.sub("“.*”", HIDDEN, summary, flags=re.DOTALL), ""
    cluster, number = change.cluster, change.number
    record_event(
        actor, action, summary, cluster=cluster, change_number=number, comment=comment, edits=edits, values=values
    )
