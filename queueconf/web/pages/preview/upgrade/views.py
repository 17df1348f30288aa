"""Serves the upgrade page. A GET previews the version in the URL, and a POST switches the draft to it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from queueconf.core.edits import SetVersion
from queueconf.evaluation.comparison import impact_between
from queueconf.evaluation.evaluated_spec import EvaluatedSpec, evaluate_spec
from queueconf.web.common.locations import Location, requested_page
from queueconf.web.common.refusals import refusal_as_message
from queueconf.web.pages.preview.upgrade.summary import group_by_property, kind_change_badge
from queueconf.web.pages.workbench import saving
from queueconf.web.pages.workbench.problems import problems_only_in, sample_problems
from queueconf.web.pages.workbench.scope import Scope

PER_PAGE = 50
MAX_LEADING_ERRORS = 4


def upgrade(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope.for_form_page(request, name, at)
    asked, content = Location.from_request(request, "to", "tab", "property"), scope.content
    if request.method == "POST":
        return _save_version(scope, asked["to"])
    versions = [version for version in content.scheduler.versions if version != content.spec.version]
    version = asked["to"] if asked["to"] in versions else _default_version(content)
    tab = asked["tab"] if asked["tab"] in ("new", "gone") else ""
    here = Location(request.path, asked.state | {"to": version, "tab": tab})

    upgraded = evaluate_spec(SetVersion(version=version).apply(content.spec))
    impact = impact_between(content, upgraded)
    new_problems, gone_problems = problems_only_in(upgraded, content), problems_only_in(content, upgraded)
    properties = group_by_property(impact.queues)
    listed: list[object]
    if tab:
        listed = list(new_problems if tab == "new" else gone_problems)
    elif here["property"]:
        listed = [(path, change) for change in properties.get(here["property"], ()) for path in change.paths]
    else:
        listed = list(properties.items())
    context = {
        "here": here,
        "versions": versions,
        "upgraded": upgraded,
        "impact": impact,
        "new_problems": new_problems,
        "new_errors": sample_problems([problem for problem in new_problems if problem.is_error])[:MAX_LEADING_ERRORS],
        "gone_problems": gone_problems,
        "property_count": len(properties),
        "kind_changes": [
            (queue.path, kind_change_badge(queue)) for queue in impact.queues if queue.kind_before != queue.kind_after
        ],
        "page": requested_page(request, listed, per_page=PER_PAGE),
    }
    return scope.render("preview/upgrade/upgrade.html", context, section="settings")


def _save_version(scope: Scope, version: str) -> HttpResponse:
    with refusal_as_message(scope.request):
        change = saving.save(scope, [SetVersion(version=version)])
        messages.success(scope.request, f"The draft is now for {change.content.scheduler_title}.")
        return redirect("findings" if change.content.checks.errors else "queues", scope.cluster.name, change.at)
    return redirect(scope.request.get_full_path())


def _default_version(content: EvaluatedSpec) -> str:
    """Returns the next version or, from the newest, the one before it."""
    versions = content.scheduler.versions
    index = versions.index(content.spec.version)
    return versions[index + 1 if index + 1 < len(versions) else index - 1]
