from django.http import HttpRequest, HttpResponse

from queueconf.core.simulation.scenarios import in_words
from queueconf.web.common.addresses import Location
from queueconf.web.common.forms import posted, render_form
from queueconf.web.pages.preview.simulator.keeping import RemoveScenarioForm
from queueconf.web.pages.workbench import editing
from queueconf.web.pages.workbench.scope import Scope


def scenarios(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope, form = Scope(request, name, at), RemoveScenarioForm(posted(request))
    if request.method == "POST" and (
        saved := editing.submit(request, scope, "scenarios", Location.of(request), {"": form})
    ):
        return saved
    spec, base = scope.content.spec, scope.base.spec if scope.base else scope.content.spec
    results = {each.scenario.name: each for each in scope.content.scenarios}
    held_before = {each.scenario.name for each in (scope.base.scenarios if scope.base else ()) if each.holds}
    rows = [
        {
            "scenario": each,
            "expected": in_words(each.expect),
            "result": results.get(each.name),
            "held_before": each.name in held_before,
            "change": "" if each in base.scenarios else "edited" if base.scenario(each.name) else "new",
        }
        for each in sorted(spec.scenarios, key=lambda each: each.name not in results or results[each.name].holds)
    ]
    context = {"section": "simulate", "view": "scenarios", "visit": scope, "scope": scope, "form": form, "rows": rows}
    removed = [each.name for each in base.scenarios if not spec.scenario(each.name)]
    return render_form(request, "preview/simulator/scenarios.html", context | {"removed": removed})
