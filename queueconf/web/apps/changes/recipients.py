"""Who is told what happens to a change."""

from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.changes.approval_status import ApprovalStatus
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.notices.announce import announce


def tell_participants(change: Change, actor: User | None, event: str, summary: str, comment: str = "") -> None:
    announce(change, actor, event, summary, _participants(change) - {actor}, comment=comment)


def tell_all(standing: ApprovalStatus, actor: User | None, event: str, summary: str, comment: str = "") -> None:
    """Also those whose approval is wanted, and the owners of all that it touches."""
    owners = {user for each in standing.subtree_approvals for user in each.subtree.owners}
    notes = {
        user: f"{wanted} Please review it."
        if (wanted := standing.why_review_is_wanted(user))
        else standing.owner_note(user)
        for user in {*standing.undecided, *owners}
    }
    told = {user for user, note in notes.items() if note} | _participants(standing.change)
    by_id = {user.pk: note for user, note in notes.items()}
    announce(standing.change, actor, event, summary, told - {actor}, comment=comment, notes=by_id)


def _participants(change: Change) -> set[User]:
    approvers = User.objects.filter(pk__in=change.approvals.values("user"))
    commenters = User.objects.filter(pk__in=change.comments.values("author"))
    return {*change.editors.all(), *approvers, *commenters}
