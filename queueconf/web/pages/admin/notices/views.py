"""These views list the deliveries of notices, send test notices, and retry those that failed."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from queueconf.web.apps.accounts.access import current_user, require_site_admin
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.background.health import LONGEST_NORMAL_WAIT, WorkerHealth
from queueconf.web.apps.notices import actions
from queueconf.web.apps.notices.models import Delivery, NoticeKind
from queueconf.web.apps.results import store
from queueconf.web.common.locations import Location, requested_page
from queueconf.web.common.refusals import refusal_as_message


@require_safe
def notices(request: HttpRequest) -> HttpResponse:
    require_site_admin(current_user(request))
    here = Location.from_request(request, "show", "page")
    undelivered = Delivery.with_failed_attempts()
    shown = undelivered if here["show"] == "undelivered" else Delivery.objects.all()
    shown = shown.select_related("notice__cluster", "user").defer("notice__comment", "notice__summary", "note")
    page = requested_page(request, shown.order_by("-notice", "user__username"), per_page=50)
    large_work, long_ago = list(store.unfinished()), timezone.now() - LONGEST_NORMAL_WAIT
    context = {
        "here": here,
        "page": page,
        "undelivered_count": undelivered.count(),
        "can_retry": undelivered.exclude(notice__kind=NoticeKind.TEST).exists(),
        "is_sending_test": any(delivery.is_due and delivery.notice.kind == NoticeKind.TEST for delivery in page),
        "worker": WorkerHealth(),
        "large_work": large_work,
        "is_large_work_behind": any(not row.has_started and row.since < long_ago for row in large_work),
        "mail_server": settings.MAIL_SERVER,
        "webhook": settings.WEBHOOK,
        "has_no_public_url": not settings.PUBLIC_URL,
        "users_without_address": User.objects.filter(is_active=True, email="").count(),
        "retention_days": actions.NOTICE_RETENTION.days,
    }
    return render(request, "admin/notices/notices.html", context)


@require_POST
def send_test_email(request: HttpRequest) -> HttpResponse:
    with refusal_as_message(request):
        actions.send_test_email(require_site_admin(current_user(request)))
        messages.success(request, "The test email is queued. The list shows how it fares.")
    return redirect("notices")


@require_POST
def send_test_webhook(request: HttpRequest) -> HttpResponse:
    with refusal_as_message(request):
        actions.send_test_webhook(require_site_admin(current_user(request)))
        messages.success(request, "The test of the webhook is queued. The list shows how it fares.")
    return redirect("notices")


@require_POST
def retry_deliveries(request: HttpRequest) -> HttpResponse:
    with refusal_as_message(request):
        count = actions.retry_deliveries(require_site_admin(current_user(request)))
        messages.success(request, f"{count} {pluralize(count, 'delivery is,deliveries are')} queued again.")
    return redirect("notices")
