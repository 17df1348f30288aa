"""Serves the Scenarios page, which lists the saved scenarios with their results, the broken ones first."""

from django.http import HttpRequest, HttpResponse

from queueconf.web.pages.preview.simulator.draft_forms import RemoveScenarioForm
from queueconf.web.pages.workbench import saving
from queueconf.web.pages.workbench.scope import Scope


def scenarios(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at)
    form = RemoveScenarioForm(scope)
    if saved := saving.submit(scope, "scenarios", scope.page("scenarios"), [form]):
        return saved
    spec, base_spec = scope.content.spec, (scope.base or scope.content).spec
    results = {result.scenario.name: result for result in scope.content.scenarios}
    broken = {result.scenario.name for result in results.values() if not result.holds}
    held_on_base = {result.scenario.name for result in (scope.base.scenarios if scope.base else ()) if result.holds}
    rows = [
        {
            "scenario": scenario,
            "result": results.get(scenario.name),
            "holds_on_base": scenario.name in held_on_base,
            "is_changed": scenario not in base_spec.scenarios,
            "is_new": not base_spec.scenario(scenario.name),
        }
        for scenario in sorted(spec.scenarios, key=lambda scenario: scenario.name not in broken)
    ]
    removed = [old.name for old in base_spec.scenarios if not spec.scenario(old.name)]
    context = {"form": form, "rows": rows, "removed": removed}
    return scope.render("preview/simulator/scenarios.html", context, section="simulate")
