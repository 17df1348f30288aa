"""What site admins do about notices. Each checks permission, locks, changes and audits in one transaction."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.audit.models import record_event
from queueconf.web.apps.notices.models import Delivery, DeliveryOutcome, Notice, NoticeKind
from queueconf.web.apps.notices.tasks import schedule
from queueconf.web.apps.people.users import lock_as_site_admin
from queueconf.web.common.refusals import Refused

NOTICE_RETENTION = timedelta(days=30)


@transaction.atomic
def send_test_email(actor: User) -> None:
    """Only ever to the actor."""
    lock_as_site_admin(actor)
    if not settings.MAIL_SERVER:
        raise Refused("Email is off.")
    if not actor.email:
        raise Refused("The test goes to your own address, and you have not given one.")
    schedule(_test(actor).deliveries.create(user=actor))
    record_event(actor, "test-email", "sent a test email")


@transaction.atomic
def send_test_webhook(actor: User) -> None:
    lock_as_site_admin(actor)
    if not settings.WEBHOOK:
        raise Refused("The webhook is off.")
    schedule(_test(actor).deliveries.create())
    record_event(actor, "test-webhook", "sent a test to the webhook")


@transaction.atomic
def retry_deliveries(actor: User) -> int:
    """For when a server is back. Those that were given up get one more attempt."""
    lock_as_site_admin(actor)
    deliveries = list(Delivery.with_failed_attempts().exclude(notice__kind=NoticeKind.TEST).order_by("notice"))
    if not deliveries:
        raise Refused("There is nothing to try again.")
    for delivery in deliveries:
        delivery.outcome, delivery.retry_at = DeliveryOutcome.WAITING, None
        # Unless the worker has recorded another attempt since.
        unchanged = Delivery.objects.filter(pk=delivery.pk, attempts=delivery.attempts)
        if unchanged.update(outcome=delivery.outcome, retry_at=None):
            schedule(delivery)
    record_event(actor, "retry-deliveries", f"had undelivered notices tried again, {len(deliveries)} in all")
    return len(deliveries)


def prune_notices() -> None:
    """For the worker. The audit log keeps what happened."""
    Notice.objects.filter(at__lt=timezone.now() - NOTICE_RETENTION).delete()


def _test(actor: User) -> Notice:
    return Notice.objects.create(kind=NoticeKind.TEST, actor=actor.username, summary="sent this test from queueconf")
