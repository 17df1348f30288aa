from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.utils.text import capfirst
from django.views.decorators.http import require_safe

from queueconf.core import bundle
from queueconf.core.bundle.rollout_files import step_files
from queueconf.core.results.rollout import RolloutStep
from queueconf.web.common.locations import parse_whole_number
from queueconf.web.pages.common.downloads import UNAPPROVED_PREFIX, attachment
from queueconf.web.pages.review.rollout.page import Rollout
from queueconf.web.pages.workbench.scope import Scope


@require_safe
def download(request: HttpRequest, name: str, at: str) -> HttpResponseBase:
    """A step's files, its payloads, or with no step the whole plan."""
    scope = Scope(request, name, at)
    rollout = Rollout(request, scope)
    way = rollout.way
    if way is None or request.GET.get("plan", way.mark) != way.mark:
        messages.error(request, "That plan is out of date, so nothing was downloaded. Check this page first.")
        return redirect(str(rollout.here))
    mark, folder = UNAPPROVED_PREFIX * rollout.is_unapproved, "rollback" if way.is_back else "rollout"
    if "step" not in request.GET:
        if not way.plan.steps:
            raise Http404
        carried = rollout.carried.in_words if rollout.carried else ""
        heading = f"{capfirst(rollout.ends)}. {carried}".rstrip()
        members = bundle.rollout_members(scope.content.scheduler, way.plan, mark + folder, heading)
        return attachment(f"{mark}{name}-{str(rollout.target).replace(' ', '-')}-{folder}.zip", bundle.pack(members))

    number = parse_whole_number(request.GET["step"])
    if not 1 <= number <= len(way.plan.steps):
        raise Http404
    kind = "payloads" if request.GET.get("kind") == "payloads" else "files"
    members = _members(scope, way.plan.steps[number - 1], kind)
    prefix = f"{mark}{folder}-step-{number}"
    if len(members) > 1:
        return attachment(f"{prefix}-{kind}.zip", bundle.pack(members))
    for file_name, data in members.items():
        return attachment(f"{prefix}-{file_name}", data)
    raise Http404


def _members(scope: Scope, step: RolloutStep, kind: str) -> dict[str, bytes]:
    if kind == "payloads":
        return dict(step.payloads)
    return step_files(scope.content.scheduler, step)
