from django.http import HttpRequest, HttpResponse

from queueconf.core.simulation.scenarios import describe_expectation
from queueconf.web.common.forms import post_data, render_form
from queueconf.web.common.locations import Location
from queueconf.web.pages.preview.simulator.draft_forms import RemoveScenarioForm
from queueconf.web.pages.workbench import saving
from queueconf.web.pages.workbench.scope import Scope


def scenarios(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope, form = Scope(request, name, at), RemoveScenarioForm(post_data(request))
    if request.method == "POST" and (
        saved := saving.submit(request, scope, "scenarios", Location.from_request(request), {"": form})
    ):
        return saved
    spec, base = scope.content.spec, scope.base.spec if scope.base else scope.content.spec
    results = {each.scenario.name: each for each in scope.content.scenarios}
    held_before = {each.scenario.name for each in (scope.base.scenarios if scope.base else ()) if each.holds}
    rows = [
        {
            "scenario": each,
            "expected": describe_expectation(each.expect),
            "result": results.get(each.name),
            "held_before": each.name in held_before,
            "change": "" if each in base.scenarios else "edited" if base.scenario(each.name) else "new",
        }
        for each in sorted(spec.scenarios, key=lambda each: each.name not in results or results[each.name].holds)
    ]
    context = {"section": "simulate", "view": "scenarios", "visit": scope, "scope": scope, "form": form, "rows": rows}
    removed = [each.name for each in base.scenarios if not spec.scenario(each.name)]
    return render_form(request, "preview/simulator/scenarios.html", context | {"removed": removed})
