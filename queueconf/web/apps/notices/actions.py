"""Lets site admins send test notices and retry failed deliveries, and prunes old notices."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from queueconf.web.apps.accounts.access import lock_as_site_admin
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.audit.models import record_event
from queueconf.web.apps.notices.models import Delivery, DeliveryOutcome, Notice, NoticeKind
from queueconf.web.apps.notices.tasks import schedule
from queueconf.web.common.refusals import Refused

# Older notices can go, since the audit log keeps what happened.
NOTICE_RETENTION = timedelta(days=30)


@transaction.atomic
def send_test_email(actor: User) -> None:
    """Sends a test to the actor's own address, and never to another."""
    lock_as_site_admin(actor)
    if not settings.MAIL_SERVER:
        raise Refused("Email is off.")
    if not actor.email:
        raise Refused("The test goes to your own address, and you have not given one.")
    schedule(_create_test_notice(actor).deliveries.create(user=actor))
    record_event(actor, "test-email", "sent a test email")


@transaction.atomic
def send_test_webhook(actor: User) -> None:
    lock_as_site_admin(actor)
    if not settings.WEBHOOK:
        raise Refused("The webhook is off.")
    schedule(_create_test_notice(actor).deliveries.create())
    record_event(actor, "test-webhook", "sent a test to the webhook")


@transaction.atomic
def retry_deliveries(actor: User) -> int:
    """Retries the failing deliveries now, as when a server is back. Those that were given up get one more attempt."""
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
    Notice.objects.filter(at__lt=timezone.now() - NOTICE_RETENTION).delete()


def _create_test_notice(actor: User) -> Notice:
    return Notice.objects.create(kind=NoticeKind.TEST, actor=actor.username, summary="sent this test from queueconf")
