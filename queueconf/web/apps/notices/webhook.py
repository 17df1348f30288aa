"""Sends a notice as a signed HTTP request, following the Standard Webhooks 1.0.0 specification."""

import json
import time
import urllib.request
from datetime import UTC, datetime
from http import HTTPStatus
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError, URLError

import standardwebhooks
from django.conf import settings

from queueconf.integrations.tls import system_context
from queueconf.web.apps.notices.environment import Webhook
from queueconf.web.apps.notices.models import Delivery, Notice, NoticeKind
from queueconf.web.apps.notices.sending import DeliveryFailed, absolute_url, describe_error, run_with_deadline

EVENT_TYPES: dict[str, str] = {
    NoticeKind.REQUEST_REVIEW: "change.review_requested",
    NoticeKind.APPROVE: "change.approved",
    NoticeKind.REQUEST_CHANGES: "change.changes_requested",
    NoticeKind.COMMENT: "change.commented",
    NoticeKind.REBASE: "change.rebased",
    NoticeKind.PUBLISH: "change.published",
    NoticeKind.BYPASS: "change.approvals_bypassed",
    NoticeKind.DISCARD: "change.closed",
    NoticeKind.TEST: "webhook.test",
}
# The specification asks for payloads under 20 kB.
LONGEST_TEXT = 1000


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *arguments: Any, **options: Any) -> None:
        return None


def send(delivery: Delivery) -> None:
    webhook: Webhook | None = settings.WEBHOOK
    if webhook is None:
        raise DeliveryFailed("The worker was started without QUEUECONF_WEBHOOK_URL.")
    body = json.dumps(_payload(delivery), ensure_ascii=False, separators=(",", ":")).encode()
    timestamp = int(time.time())
    signed_at = datetime.fromtimestamp(timestamp, UTC)
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "queueconf",
        "webhook-id": str(delivery.pk),
        "webhook-timestamp": str(timestamp),
        "webhook-signature": standardwebhooks.Webhook(webhook.key).sign(str(delivery.pk), signed_at, body),
    }
    request = urllib.request.Request(webhook.url, body, headers)
    opener = urllib.request.build_opener(_NoRedirects, urllib.request.HTTPSHandler(context=system_context()))
    try:
        run_with_deadline(lambda timeout: opener.open(request, timeout=timeout).close())
    except HTTPError as answer:
        answer.close()
        advice = " Redirects are not followed." if 300 <= answer.code < 400 else ""
        raise DeliveryFailed(
            f"The receiver answered {answer.code}.{advice}", final=answer.code == HTTPStatus.GONE
        ) from None
    except (OSError, HTTPException, ValueError) as error:
        cause = describe_error(error.reason if isinstance(error, URLError) else error)
        raise DeliveryFailed(f"The receiver could not be reached: {cause}") from None


def _payload(delivery: Delivery) -> dict[str, Any]:
    notice = delivery.notice
    return {
        "id": str(delivery.pk),
        "type": EVENT_TYPES[notice.kind],
        "timestamp": notice.at.isoformat(timespec="microseconds").replace("+00:00", "Z"),
        "data": {
            "actor": notice.actor or None,
            "text": _shortened(str(notice)),
            "comment": _shortened(notice.comment),
            "cluster": notice.cluster.name if notice.cluster else None,
            "change": _change_payload(notice) if notice.cluster else None,
        },
    }


def _change_payload(notice: Notice) -> dict[str, Any]:
    return {
        "number": notice.change_number,
        "title": notice.title,
        "author": notice.author,
        "state": notice.state,
        "digest": notice.digest,
        "base": notice.base_number,
        "revision": notice.revision_number,
        "url": absolute_url(notice.change_path),
    }


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST_TEXT else f"{text[: LONGEST_TEXT - 1]}…"
