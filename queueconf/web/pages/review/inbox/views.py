"""This view shows the user's inbox."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from queueconf.web.apps.accounts.access import current_user
from queueconf.web.apps.changes.inbox import count_actionable, inbox_sections


@require_safe
def inbox(request: HttpRequest) -> HttpResponse:
    sections = inbox_sections(current_user(request))
    return render(
        request, "review/inbox/inbox.html", {"sections": sections.items(), "waiting_count": count_actionable(sections)}
    )
