"""The site admins' page for email, the webhook and the worker."""

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST, require_safe

from queueconf.web.apps.accounts.access import current_user, require_site_admin
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.background.health import worker_health
from queueconf.web.apps.notices import actions
from queueconf.web.apps.notices.models import Delivery, NoticeKind
from queueconf.web.common.locations import Location
from queueconf.web.common.refusals import refusal_as_message

PAGE_SIZE = 50


@require_safe
def notices(request: HttpRequest) -> HttpResponse:
    require_site_admin(current_user(request))
    here = Location.from_request(request, "show", "page")
    with_failed_attempts = Delivery.with_failed_attempts()
    shown = with_failed_attempts if here["show"] == "undelivered" else Delivery.objects.all()
    shown = shown.select_related("notice__cluster", "user").defer("notice__comment", "notice__summary", "note")
    page = Paginator(shown.order_by("-notice", "user__username"), PAGE_SIZE).get_page(here["page"])
    context = {
        "here": here,
        "page": page,
        "troubled": with_failed_attempts.count(),
        "can_retry": with_failed_attempts.exclude(notice__kind=NoticeKind.TEST).exists(),
        "is_sending": any(each.is_due and each.notice.kind == NoticeKind.TEST for each in page),
        "health": worker_health(),
        "mail_server": settings.MAIL_SERVER,
        "webhook": settings.WEBHOOK,
        "is_local": not settings.PUBLIC_URL,
        "without_address": User.objects.filter(is_active=True, email="").count(),
        "kept_days": actions.NOTICE_RETENTION.days,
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
