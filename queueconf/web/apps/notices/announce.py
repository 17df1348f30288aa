"""What actions call. It only adds rows to their transaction: it never waits for a server, and rolls back with them."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from django.conf import settings

from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.notices import tasks
from queueconf.web.apps.notices.mail import mailable_users
from queueconf.web.apps.notices.models import Delivery, Notice, NoticeKind

if TYPE_CHECKING:
    from queueconf.web.apps.changes.models import Change


def announce(
    change: "Change",
    actor: User | None,
    event: str,
    summary: str,
    recipients: Iterable[User],
    *,
    comment: str = "",
    notes: Mapping[int, str] = {},
) -> None:
    """`summary` completes a sentence that starts with the actor. `notes` say, by user id, why someone is told."""
    kind = NoticeKind(event)
    wanted = {user.pk for user in recipients} if settings.MAIL_SERVER else set()
    readers = (
        [pk for pk in mailable_users(change.cluster).values_list("pk", flat=True) if pk in wanted] if wanted else []
    )
    if not readers and not settings.WEBHOOK:
        return
    notice = Notice.objects.create(
        kind=kind,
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
