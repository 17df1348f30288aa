from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from queueconf.web.apps.accounts.access import signed_in
from queueconf.web.apps.changes.inbox import trays_of, waiting_in


@require_safe
def inbox(request: HttpRequest) -> HttpResponse:
    trays = trays_of(signed_in(request))
    return render(request, "review/inbox/inbox.html", {"trays": trays.items(), "waiting": waiting_in(trays)})
