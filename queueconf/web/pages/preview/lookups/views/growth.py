from django.http import HttpRequest

from queueconf.core.simulation.user_growth import GrowthCurve, ThresholdKind, sample_user_counts, simulate_growth
from queueconf.core.spec.events import Submission
from queueconf.web.common.refusals import refusal_on
from queueconf.web.pages.preview.lookups.forms import GrowthForm
from queueconf.web.pages.preview.lookups.pages import Context, lookup_page
from queueconf.web.pages.preview.lookups.plot import GrowthPlot
from queueconf.web.pages.workbench.scope import Scope


@lookup_page("preview/lookups/growth.html")
def growth(request: HttpRequest, scope: Scope) -> Context:
    form = GrowthForm(request.GET if "count" in request.GET else None, initial=request.GET.dict())
    context: Context = {"form": form}
    if form.is_valid():
        with refusal_on(form):
            context |= _answer(scope, form.submission(), form.cleaned_data["count"])
    return context


def _answer(scope: Scope, like: Submission, count: int) -> Context:
    content, base = scope.content, scope.runnable_base
    now = simulate_growth(content.scheduler, content.spec, like, count)
    before = simulate_growth(base.scheduler, base.spec, like, count) if base else None
    numbers = sample_user_counts(count, [*now.thresholds, *(before.thresholds if before else ())])
    points = [now.points[number - 1] for number in numbers]
    earlier = [before.points[number - 1] for number in numbers] if before else []
    return {
        "count": count,
        "growth": now,
        "before": before,
        "bites_differ": before is not None and _marks(before) != _marks(now),
        "last": now.points[-1],
        "bites": [(bite, scope.setting_url(bite.cause.address)) for bite in now.thresholds],
        "plot": GrowthPlot(points, earlier, now.thresholds)
        if any(each.accepted for each in (*points, *earlier))
        else None,
        "rows": [
            (point, earlier[index] if before else None, [bite for bite in now.thresholds if bite.user == point.users])
            for index, point in enumerate(points)
        ],
        "assumed": content.size_assumed,
    }


def _marks(growth: GrowthCurve) -> list[tuple[int, ThresholdKind]]:
    return [(bite.user, bite.kind) for bite in growth.thresholds]
