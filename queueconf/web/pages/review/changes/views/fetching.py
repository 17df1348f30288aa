"""What every view of one change starts with."""

from django.http import HttpRequest

from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.clusters.models import Role
from queueconf.web.pages.workbench.scope import Scope


def fetch(request: HttpRequest, name: str, number: int, needed: Role) -> tuple[Scope, Change]:
    scope = Scope(request, name, f"changes/{number}", needed)
    assert scope.change
    return scope, scope.change


def seen(request: HttpRequest) -> str:
    return request.POST.get("seen", "")
