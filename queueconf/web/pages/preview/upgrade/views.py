"""Serves the upgrade page. A GET previews the version in the URL, and a POST switches the draft to it."""

from collections.abc import Iterable
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from queueconf.core.changes.impact.model import QueueImpact
from queueconf.core.changes.impact.queue_comparison import QUEUE
from queueconf.core.edits import SetVersion
from queueconf.evaluation.comparison import impact_between
from queueconf.evaluation.evaluated_spec import EvaluatedSpec, evaluate_spec
from queueconf.web.common.locations import Location, requested_page
from queueconf.web.common.refusals import refusal_as_message
from queueconf.web.pages.workbench import saving
from queueconf.web.pages.workbench.badge import Badge
from queueconf.web.pages.workbench.problems import problems_only_in, sample_problems
from queueconf.web.pages.workbench.scope import Scope

PER_PAGE = 50
MAX_LEADING_ERRORS = 4


class ValueChange(NamedTuple):
    """The queues on which a property goes from one value to another."""

    before: str | None
    after: str | None
    paths: list[str]


def group_by_property(queues: Iterable[QueueImpact]) -> dict[str, list[ValueChange]]:
    """Returns the changes of each property, the commonest first. Queues that appear or disappear are left out.

    The page groups by property, since another version tends to do the same thing to every queue.
    """
    paths: dict[str, dict[tuple[str | None, str | None], list[str]]] = {}
    for queue in queues:
        for effect in queue.effects:
            if queue.kind_before and queue.kind_after and effect.name != QUEUE:
                paths.setdefault(effect.name, {}).setdefault((effect.before, effect.after), []).append(queue.path)
    return {
        name: sorted(
            (ValueChange(before, after, affected) for (before, after), affected in by_values.items()),
            key=lambda change: -len(change.paths),
        )
        for name, by_values in paths.items()
    }


def kind_change_badge(queue: QueueImpact) -> Badge:
    """Describes a queue that appears, disappears or changes its kind."""
    if not queue.kind_before:
        return Badge("dynamic queue counted", "purple") if queue.dynamic else Badge("new queue", "green")
    if not queue.kind_after:
        return Badge("dynamic queue left out", "purple") if queue.dynamic else Badge("queue removed", "red")
    return Badge(f"{queue.kind_before} → {queue.kind_after}", "amber")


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
        scope.notify(f"The draft is now for {change.content.scheduler_title}.")
        return redirect("findings" if change.content.checks.errors else "queues", scope.cluster.name, change.at)
    return redirect(scope.request.get_full_path())


def _default_version(content: EvaluatedSpec) -> str:
    """Returns the next version or, from the newest, the one before it."""
    versions = content.scheduler.versions
    index = versions.index(content.spec.version)
    return versions[index + 1 if index + 1 < len(versions) else index - 1]
