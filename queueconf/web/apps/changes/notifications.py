"""Decides who is told what happens to a change, and queues the emails and the webhook call.

It only adds rows to the action's transaction, so it never waits for a server, and rolls back with the action.
"""

from collections.abc import Iterable, Mapping

from django.conf import settings

from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.changes.approval_status import ApprovalStatus
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.notices import tasks
from queueconf.web.apps.notices.mail import mailable_users
from queueconf.web.apps.notices.models import Delivery, Notice, NoticeKind


def notify_participants(change: Change, actor: User | None, action: str, summary: str, comment: str = "") -> None:
    """Notifies everyone but the actor who has edited, approved or commented on the change."""
    announce(change, actor, action, summary, _participants(change) - {actor}, comment=comment)


def notify_everyone(status: ApprovalStatus, actor: User | None, action: str, summary: str, comment: str = "") -> None:
    """Notifies the participants, those whose approval is wanted, and the owners of all that the change touches."""
    owners = {user for entry in status.subtree_approvals for user in entry.subtree.owners}
    candidates, notes = {*status.undecided, *owners}, {}
    for user in candidates:
        why_wanted = status.why_review_is_wanted(user)
        notes[user.pk] = f"{why_wanted} Please review it." if why_wanted else status.owner_note(user)
    recipients = {user for user in candidates if notes[user.pk]} | _participants(status.change)
    announce(status.change, actor, action, summary, recipients - {actor}, comment=comment, notes=notes)


def _participants(change: Change) -> set[User]:
    approvers = User.objects.filter(pk__in=change.approvals.values("user"))
    commenters = User.objects.filter(pk__in=change.comments.values("author"))
    return {*change.editors.all(), *approvers, *commenters}


def announce(
    change: Change,
    actor: User | None,
    action: str,
    summary: str,
    recipients: Iterable[User],
    *,
    comment: str = "",
    notes: Mapping[int, str] = {},
) -> None:
    """Stores a notice, and queues its deliveries.

    `summary` completes a sentence that starts with the actor. `notes` say, by user id, why someone is told.
    """

    wanted = {user.pk for user in recipients} if settings.MAIL_SERVER else set()
    mailable = mailable_users(change.cluster).values_list("pk", flat=True) if wanted else []
    readers = [pk for pk in mailable if pk in wanted]
    if not readers and not settings.WEBHOOK:
        return
    notice = Notice.objects.create(
        kind=NoticeKind(action),
        actor=actor.username if actor else "",
        summary=summary,
        comment=comment.strip(),
        cluster=change.cluster,
        change_number=change.number,
        title=change.title,
        author=change.author.username,
        state=change.state,
        digest=change.digest,
        base_number=change.base.number,
        revision_number=change.revision.number if change.revision else None,
    )
    if settings.WEBHOOK:
        tasks.schedule(notice.deliveries.create())
    if readers:
        Delivery.objects.bulk_create(Delivery(notice=notice, user_id=pk, note=notes.get(pk, "")) for pk in readers)
        tasks.schedule_emails.enqueue(notice.pk)
