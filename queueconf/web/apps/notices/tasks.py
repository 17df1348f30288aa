"""Delivers notices in the background. Email and the webhook have a queue each, so a hung server holds up only one."""

import logging
import random
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django_tasks import task

from queueconf.web.apps.notices import mail, webhook
from queueconf.web.apps.notices.models import Delivery, DeliveryOutcome, NoticeKind
from queueconf.web.apps.notices.sending import DeliveryFailed, DeliveryUnwanted, printable

logger = logging.getLogger(__name__)

# The pause after each failed attempt. They add up to more than a weekend.
PAUSES = [timedelta(minutes=minutes) for minutes in (0.25, 2, 10, 30, 2 * 60, 6 * 60, 12 * 60, 24 * 60, 24 * 60)]


def schedule(delivery: Delivery) -> None:
    queue = "mail" if delivery.user_id else "webhook"
    deliver.using(queue_name=queue, run_after=delivery.retry_at).enqueue(str(delivery.pk), delivery.attempts)


@task(queue_name="mail")
def schedule_emails(notice_id: int) -> None:
    """Queues a notice's emails. It is a task itself, so that an action queues only one however many it tells."""
    with transaction.atomic():
        for delivery in Delivery.objects.filter(notice=notice_id, user__isnull=False, attempts=0):
            schedule(delivery)


@task()
def deliver(delivery_id: str, attempts: int) -> None:
    """Makes one attempt. `attempts` is how many came before, so that a task which runs a second time does nothing."""
    delivery = Delivery.objects.filter(pk=delivery_id, attempts=attempts).select_related("notice__cluster").first()
    if delivery is None:
        return
    delivery.attempts, delivery.tried_at, delivery.retry_at = attempts + 1, timezone.now(), None
    send = mail.send if delivery.user_id else webhook.send
    try:
        send(delivery)
        delivery.outcome, delivery.problem = DeliveryOutcome.SENT, ""
    except DeliveryUnwanted as reason:
        delivery.outcome, delivery.problem = DeliveryOutcome.DROPPED, str(reason)
    except DeliveryFailed as failure:
        _plan_retry_or_give_up(delivery, failure)
    with transaction.atomic():
        # Not `save`, which would bring the row back if its cluster was deleted meanwhile.
        is_stored = Delivery.objects.filter(pk=delivery.pk).update(
            attempts=delivery.attempts,
            tried_at=delivery.tried_at,
            retry_at=delivery.retry_at,
            outcome=delivery.outcome,
            problem=delivery.problem,
        )
        if is_stored and delivery.retry_at:
            schedule(delivery)


def _plan_retry_or_give_up(delivery: Delivery, failure: DeliveryFailed) -> None:
    delivery.problem = printable(str(failure)[:300])
    if failure.final or delivery.attempts > len(PAUSES) or delivery.notice.kind == NoticeKind.TEST:
        delivery.outcome = DeliveryOutcome.FAILED
        logger.error("%s was given up: %s", delivery, delivery.problem)
    else:
        # Spread out, so that a server which has just come back does not get them all at once.
        delivery.retry_at = timezone.now() + PAUSES[delivery.attempts - 1] * random.uniform(1, 1.1)
        logger.warning("%s will be tried again: %s", delivery, delivery.problem)
