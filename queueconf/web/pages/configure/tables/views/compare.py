from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from queueconf.web.common.locations import Location
from queueconf.web.pages.configure.tables.comparison import FILTERS, compare_queues, suggest_paths
from queueconf.web.pages.workbench.scope import Scope

SIDES = ("left", "right")
PER_PAGE = 200


@require_safe
def compare(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at)
    here = Location.from_request(request, *SIDES, "show")
    for side in SIDES:
        if request.headers.get("HX-Target") == f"{side}-paths":
            paths = suggest_paths(scope.content.tree, here[side])
            return render(request, "configure/tables/compare.html#paths", {"paths": paths})

    left, right = sides = [_side(scope, here, side) for side in SIDES]
    context: dict[str, object] = {"section": "table", "visit": scope, "scope": scope, "here": here, "sides": sides}
    if left["queue"] and right["queue"]:
        every = list(compare_queues(scope, left["queue"], right["queue"]))
        shown = here["show"] if here["show"] in FILTERS else ""
        context |= {
            "filters": [
                {"label": label, "url": here.with_query(show=key), "count": sum(map(keeps, every)), "on": key == shown}
                for key, (label, keeps) in FILTERS.items()
            ],
            "page": Paginator(list(filter(FILTERS[shown][1], every)), PER_PAGE).get_page(request.GET.get("page")),
        }
    return render(request, "configure/tables/compare.html", context)


def _side(scope: Scope, here: Location, side: str) -> dict[str, Any]:
    tree, typed = scope.content.tree, here[side].strip()
    queue = tree.find(typed)
    paths = suggest_paths(tree, queue.parent.path if queue and queue.parent else typed)
    presets = scope.content.spec.presets_of(typed)
    before = scope.base.spec.presets_of(scope.moves.before(typed)) if scope.base else presets
    return {
        "name": side,
        "typed": typed,
        "queue": queue,
        "paths": paths,
        "meant": [(path, here.with_query(**{side: path})) for path in paths] if typed and not queue else [],
        "presets": ", ".join(presets) or "none",
        "presets_before": "" if before == presets else ", ".join(before) or "none",
    }
